"""The plans against the papers' rows and settings, written out again from the papers' text."""

import csv
import json
from collections import Counter
from functools import cache
from itertools import product
from pathlib import Path

import pytest

import tcsnb
from tcsnb.evaluation.comparison import compare_with_paper
from tcsnb.evaluation.papers import TABLES
from tcsnb.project.bundle import PROJECT
from tcsnb.runs.estimate import cost_of
from tcsnb.runs.graph import plan_runs
from tcsnb.runs.plan import load_plan
from tcsnb.store.atomic import write_json
from tcsnb.store.results import ResultTable
from tcsnb.tapt.masking import MASKINGS

KIMURA = [f"kimura_table{number}" for number in range(3, 14)]
BASE, LARGE = "google-bert/bert-base-uncased", "google-bert/bert-large-uncased"
RATES, THRESHOLDS = (0.15, 0.3, 0.45, 0.6), (0.35, 0.3, 0.25)
MCTACO, TIMEML, MATRES = "mctaco/dev", "timebank/train", "matres/train"
COSMOSQA, SWAG, TEMPORAL = "cosmosqa/train", "swag/train", ("temporal", 0.8, 0.2)
MASKING_SETTINGS = {
    "random": ["mask_rate"],
    "tfidf_top_half": ["stop_words", "mask_rate"],
    "tfidf_threshold": ["stop_words", "tfidf_threshold", "mask_rate"],
    "temporal": ["time_rate", "mask_rate"],
}
LISTS = ["nltk", "sklearn_less_time"]
SINGLES = [None, TIMEML, COSMOSQA, SWAG, ("random", 0.15), TEMPORAL]
PATTERNS = [{COSMOSQA, SWAG, third} for third in (None, TIMEML, ("random", 0.15), TEMPORAL)]
# What comes before MC-TACO in each row, in the paper's order; a set is a vote.
BEFORE_MCTACO = {
    3: [None, TIMEML, MATRES, "timebank+matres/train", COSMOSQA, SWAG],
    4: [None, TIMEML, COSMOSQA, SWAG, None],
    5: [None, *product(["random"], [0.15, 0.3, 0.6])],
    6: [None, *product(["tfidf_top_half"], ["nltk", "sklearn"], RATES)],
    7: [None, *product(["tfidf_top_half"], ["sklearn_less_time"], RATES)],
    8: [None, *product(["tfidf_threshold"], LISTS, THRESHOLDS, [1.0])],
    9: [None, *product(["tfidf_threshold"], LISTS, THRESHOLDS, RATES)],
    10: [None, ("temporal", 1.0, 0.0), ("temporal", 0.9, 0.1), TEMPORAL, ("temporal", 0.7, 0.3)],
    11: SINGLES + PATTERNS,
    12: [None, None, PATTERNS[3]],
    13: [None, "tacolm", PATTERNS[3]],
}


@cache
def runs_of(plan, profile="full"):
    return plan_runs(load_plan(plan, PROJECT, profile, {}), PROJECT, Path("unused"))


def stage(run):
    return run.step.notebook.stage


def before(run):
    if stage(run) == "ensembles":
        return {before(member) for member in run.upstream}
    if not run.upstream:
        return None
    first = run.upstream[0].shown
    if "masking" in first:
        return (first["masking"], *(first[name] for name in MASKING_SETTINGS[first["masking"]]))
    return first.get("train_data", "tacolm")


def with_a_test(runs):
    return [run for run in runs if run.shown.get("test_data")]


@pytest.mark.parametrize("plan", TABLES)
def test_every_row_of_a_table_finds_its_runs(plan, tmp_path):
    runs = plan_runs(load_plan(plan, PROJECT, None, {}), PROJECT, tmp_path)
    for run in runs:
        write_json(run.folder / "manifest.json", {})
        write_json(run.folder / "metrics.json", {"em": 0.5} if run in with_a_test(runs) else {})
    assert runs[-1].shown["table"] == plan
    table = compare_with_paper(TABLES[plan], runs[-1].arguments["rows"])
    assert [row.label for row in table.rows] == [row.label for row in TABLES[plan].rows]
    rows = [row for row in table.rows if row.step]
    assert all(row.runs >= 3 for row in rows)
    if plan in KIMURA:
        by_folder = {run.folder: run for run in runs}
        found = [before(by_folder[row.folders[0]]) for row in rows]
        assert found == BEFORE_MCTACO[int(plan.removeprefix("kimura_table"))]


@pytest.mark.parametrize("plan", KIMURA)
def test_every_training_has_the_papers_settings(plan):
    for run in runs_of(plan):
        given = run.shown
        if stage(run) not in ("tapt", "finetuning"):
            continue
        multiple_choice = given["train_data"] in (COSMOSQA, SWAG)
        assert given["max_length"] == (256 if multiple_choice else 128)
        assert (given["epochs"], given["batch_size"]) == (3, 32)
        assert given["learning_rate"] == (3e-5 if stage(run) == "tapt" else 2e-5)
        assert not (
            given["max_train_questions"] or given.get("max_test_questions") or run.overrides
        )
        if not run.upstream:
            large = plan == "kimura_table4" and run.step.name != "baseline"
            assert given["model"] == (LARGE if large else BASE)
        if stage(run) == "tapt":
            assert (given["train_data"], given["test_text"]) == (MCTACO, None)
        elif given["test_data"]:
            assert (given["train_data"], given["test_data"]) == (MCTACO, "mctaco/test")
            assert given["folds"] == (5 if given["answer_form"] == "written" else None)
        assert all(
            up.shown["seed"] == given["seed"] for up in run.upstream if "masking" in up.shown
        )


def test_table_12_has_one_row_with_normalized_units():
    forms = {run.step.name: run.shown.get("answer_form") for run in runs_of("kimura_table12")}
    assert [step for step, form in forms.items() if form == "rounded"] == ["normalized"]


@pytest.mark.parametrize("plan", ["kimura_table3", "kimura_table4"])
def test_the_grid_is_table_2s_over_both_stages(plan):
    def cell(run):
        return run.shown["batch_size"], run.shown["epochs"], run.shown["learning_rate"]

    usual = {*product([32, 16], [3, 4, 5], [1e-5, 2e-5])}
    first_grids = {
        COSMOSQA: {*product([32], [1, 3, 5], [1e-5, 2e-5])},
        SWAG: {*product([32], [1, 2, 3], [1e-5, 2e-5])},
        None: {None},
    }
    runs = with_a_test(runs_of(plan, "grid"))
    assert all(run.shown["folds"] == 5 for run in runs)
    for first in set(BEFORE_MCTACO[int(plan[-1])]):
        found = [
            (cell(r.upstream[0]) if first else None, cell(r)) for r in runs if before(r) == first
        ]
        assert len(found) == len(set(found))
        assert set(found) == {*product(first_grids.get(first, usual), usual)}


@pytest.mark.parametrize("profile", ["full", "laptop"])
def test_stages_that_tables_share_have_one_identity(profile):
    def ids(*plans):
        return {
            run.id for plan in plans for run in runs_of(plan, profile) if stage(run) != "tables"
        }

    def new_in(plan, *earlier):
        known = ids(*earlier)
        runs = runs_of(plan, profile)
        return {run.step.name for run in runs if run.id not in known and stage(run) != "tables"}

    baseline = ids("kimura_common")
    assert all(baseline <= ids(plan) for plan in KIMURA[:-1])
    assert new_in("kimura_table11", "kimura_table3", "kimura_table5", "kimura_table10") == {
        f"pattern{number}" for number in (1, 2, 3, 4)
    }
    assert new_in("kimura_table12", "kimura_table11") == {"normalized"}
    assert new_in("kimura_table13", "kimura_table11", "tacolm_table4") == set()


def test_the_laptop_profile_is_the_main_rows_and_fits_a_working_day():
    runs = {run.id: run for plan in KIMURA[:-1] for run in runs_of(plan, "laptop")}
    rows = [before(run) for run in with_a_test(runs.values()) if stage(run) == "finetuning"]
    once = [("tfidf_top_half", "nltk", 0.45), TIMEML, MATRES]
    thrice = [None, None, ("random", 0.15), TEMPORAL]  # the second with normalized units
    thrice += ["cosmosqa/valid", "swag/val"]
    assert Counter(rows) == Counter(once + 3 * thrice)
    assert runs_of("mctaco_baseline")[0].id in runs
    assert 6 < sum(cost_of(PROJECT, run).seconds for run in runs.values()) / 3600 < 8


def test_an_estimate_is_near_the_measured_time_and_follows_a_model_down_its_chain():
    measured = PROJECT.plans / "results/mctaco_baseline/full/finetune.manifest.json"
    estimated = cost_of(PROJECT, runs_of("mctaco_baseline")[0])
    assert estimated.seconds == pytest.approx(json.loads(measured.read_text())["seconds"], rel=0.5)
    assert estimated.disk == pytest.approx(438e6, rel=0.05)  # BERT-base's weights on the hub
    base, large = (
        next(cost_of(PROJECT, run) for run in runs_of(plan) if run.step.name == "swag")
        for plan in ("kimura_table3", "kimura_table4")
    )
    assert 3 < large.seconds / base.seconds < 4


def test_a_dry_run_counts_and_estimates(cli, tmp_path):
    done = cli("run", "kimura_table5", "--dry-run", "--out", tmp_path)
    count, estimate = done.stdout.splitlines()[-2:]
    assert count == "22 of 22 runs to do."  # (1 + 3 x 2) x 3 seeds, and the table
    assert estimate.startswith("Estimate: about") and "hours" in estimate and "GB" in estimate


@pytest.mark.parametrize("plan", KIMURA)
def test_smoke_needs_only_the_sample_and_a_tiny_model(plan):
    runs = runs_of(plan, "smoke")
    named = {found.shown for run in runs for _, found in run.inputs} - set(MASKINGS)
    assert not {name for name in named if not name.startswith(("sample", "sklearn", "google/"))}
    assert len(runs) <= 12 and stage(runs[-1]) == "tables"


@pytest.mark.slow
def test_smoke_takes_every_kind_of_step_to_a_table_with_a_users_row(tmp_path):
    plan = tmp_path / "mine.yaml"
    plan.write_text(
        "extend: kimura_table11\n"
        "steps:\n"
        "  mine:\n"
        "    notebook: 05_ensembles\n"
        "    label: Mine & <b>$x$\n"
        "    parameters: {members: [{run: baseline}, {run: pattern4}], ties: yes}\n"
    )
    result = tcsnb.run(plan, profile="smoke", out=tmp_path / "out", jobs=2)
    assert result.ok, result.runs
    tcsnb.report(plan, profile="smoke", out=tmp_path / "out", export=tmp_path / "kept")

    def kept(name):
        return (tmp_path / "kept" / name).read_text(encoding="utf-8")

    members = [
        kept(f"{n}.seed=42.predictions.txt").split() for n in ("cosmosqa", "swag", "temporal80")
    ]
    voted = [max(votes, key=votes.count) for votes in zip(*members, strict=True)]
    assert kept("pattern4.seed=42.predictions.txt").split() == voted
    probabilities = map(float, kept("swag.seed=42.probabilities.txt").split())
    assert ["yes" if chance > 0.5 else "no" for chance in probabilities] == members[1]

    rows = csv.DictReader(kept("table11.comparison.csv").splitlines())
    em = {row["step"]: row for row in rows if row["metric"] == "em"}
    baseline = json.loads(kept("baseline.seed=42.metrics.json"))
    assert float(em["baseline"]["cross_validation"]) == baseline["cross_validation"]["em"]
    assert em["pattern4"]["published"] == "0.465"
    assert em["pattern4"]["difference_low"] and em["mine"]["difference_low"]
    assert "not run" in em["pattern1"]["notes"] and "sample" in em["mine"]["notes"]
    page = result.report.read_text(encoding="utf-8")
    assert "Mine &amp; &lt;b&gt;" in page and r"Mine \& " in kept("table11.comparison.tex")
    for text in (page, kept("table11.comparison.md"), kept("table11.comparison.tex")):
        assert "Left out, as not run" in text and "model-written sample" in text
        assert "Pattern 4: CosmosQA" not in text
        assert "Step baseline, bert" in text


@pytest.mark.slow
@pytest.mark.parametrize("plan", TABLES)
def test_every_smoke_profile_runs(plan, tmp_path_factory):
    result = tcsnb.run(plan, profile="smoke", out=tmp_path_factory.getbasetemp() / "smoke", jobs=2)
    assert result.ok, result.runs
    table = ResultTable.read(result.runs[-1].folder / "tables/comparison.json")
    assert any(each["difference_low"] is not None for each in table.records())
