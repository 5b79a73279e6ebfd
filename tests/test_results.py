"""The stored results hold together, and what the docs claim is what was measured."""

import json
import re
import shutil
import subprocess
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

import tcsnb
from docs.update_results import MARKED, PAGE, updated
from tcsnb.data.mctaco import read_candidates, read_predictions
from tcsnb.evaluation.comparison import compare_with_paper
from tcsnb.evaluation.papers import TABLES
from tcsnb.evaluation.recipes import compare_recipes
from tcsnb.project import measured
from tcsnb.project.bundle import PROJECT
from tcsnb.runs.graph import plan_runs, with_upstream
from tcsnb.runs.plan import load_plan
from tcsnb.store.atomic import read_json
from tcsnb.store.index import read_index
from tcsnb.store.results import Result, ResultTable
from tcsnb.store.rows import look_up
from tcsnb.store.tables import Table
from tcsnb.tasks.sets import NAMED_SETS

ROOT = Path(__file__).parents[1]
RESULTS = measured.RESULTS
EXPORTS = sorted(path.parent for path in RESULTS.glob("*/*/index.json"))
COMPARED = [folder for folder in EXPORTS if any(folder.glob("table*.manifest.json"))]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("tcsnb/**/README.md")]
ACL = r"""\documentclass[11pt,twocolumn]{article}
\usepackage[a4paper,margin=2.5cm]{geometry}\setlength{\columnsep}{0.6cm}
\usepackage[T1]{fontenc}\usepackage{times,booktabs}
\begin{document}
"""


def name_of(path):
    return path.relative_to(RESULTS).as_posix()


@pytest.fixture
def mctaco(public_data):
    public_data("mctaco/dev_3783.tsv")
    return public_data("mctaco/test_9442.tsv")


def test_kept_predictions_score_what_their_metrics_say(mctaco):
    paths = {path.read_bytes(): path for path in RESULTS.rglob("*.predictions.txt")}
    scores = {content: tcsnb.score(mctaco, path) for content, path in paths.items()}
    assert len(scores) > 10
    for path in RESULTS.rglob("*.predictions.txt"):
        metrics = read_json(Path(str(path).replace("predictions.txt", "metrics.json")))
        score = scores[path.read_bytes()]
        assert (score.em, score.f1) == pytest.approx((metrics["em"], metrics["f1"]))
        for name, interval in metrics["intervals"].items():
            assert score.intervals[name] == pytest.approx(interval)


@pytest.mark.parametrize("folder", EXPORTS, ids=name_of)
def test_an_export_is_listed_and_unedited(folder):
    assert measured.export_of(*folder.parts[-2:]) == folder
    index = read_index(folder / "index.json")
    kept = {name for name in index.files if name.endswith((".json", ".txt"))}
    assert {path.name for path in folder.iterdir()} - {*index.files} == {"index.json"}
    assert all(index.wrote(folder / name) for name in kept)


@pytest.mark.parametrize("folder", sorted({*EXPORTS} - {*COMPARED}), ids=name_of)
def test_a_summary_has_its_runs_scores(folder):
    for row in measured.measured_table(*folder.parts[-2:]).rows:
        metrics = read_json(folder / f"{row.step}.metrics.json")
        assert row.scored and {*metrics.get("caveats", [])} <= {*row.notes}
        for name, result in row.results.items():
            assert result.mean == look_up(metrics, name)
            interval = metrics.get("intervals", {}).get(name, [None, None])
            assert [result.low, result.high] == interval


@pytest.mark.parametrize("folder", COMPARED, ids=name_of)
def test_a_comparison_is_what_the_kept_predictions_give(public_data, mctaco, folder, tmp_path):
    plan = folder.parent.name
    test_set = {"tacolm_table2": "timebank/test", "tacolm_table3": "hieve/test"}.get(plan)
    for file in NAMED_SETS[test_set].files if test_set else ():
        public_data(file)
    given = measured.restore_parameters(plan, tmp_path)
    if "table" in given:
        table = compare_with_paper(TABLES[given["table"]], given["rows"])
    else:
        table = compare_recipes(given["rows"], given["against"])
    table.notes += given["notes"]
    kept = ResultTable.read(folder / "results.json")
    for ours, theirs in zip(table.records(), kept.records(), strict=True):
        assert ours == pytest.approx(theirs)


def test_predictions_that_do_not_fit_their_rows_are_refused(mctaco, tmp_path, monkeypatch):
    shutil.copytree(RESULTS, tmp_path / "results")
    monkeypatch.setattr(measured, "RESULTS", tmp_path / "results")
    path = tmp_path / "results/mctaco_baseline/full/finetune.predictions.txt"
    path.write_text("\n".join(sorted(path.read_text().split())))
    with pytest.raises(tcsnb.UserError, match="does not give its recorded score"):
        measured.restore_runs(["mctaco_baseline/finetune"], tmp_path)


def test_no_question_of_mctaco_is_stored(mctaco):
    stored = " ".join(path.read_text("utf-8") for path in RESULTS.rglob("*.json"))
    assert not [row for row in read_candidates(mctaco)[::50] if row.question in stored]
    lines = {line for path in RESULTS.rglob("*.txt") for line in path.read_text().splitlines()}
    assert all(re.fullmatch(r"[\w.]+", line) for line in lines)


def test_results_stand_beside_the_papers_without_the_rows_not_run(cli):
    frame = tcsnb.results("kimura_table10").query("metric == 'em'")
    assert [*frame.step] == ["baseline", "temporal80"] and [*frame.published] == [0.409, 0.451]
    assert frame["mean"].round(3).tolist() == [0.404, 0.412]
    assert frame.notes.str.contains("Profile laptop").all()
    assert [*tcsnb.results().plan] == [*measured.exports()]
    assert {*tcsnb.results(profile="laptop").profile} == {"laptop"}
    assert "train" not in {*tcsnb.results("tagger").step}
    text = cli("results", "tacolm_table3").stdout
    assert "On a subset" in text and "Profile laptop" in text and "49.4" in text
    assert "$-$0.3" in cli("results", "kimura_table10", "--latex").stdout


@pytest.mark.parametrize(
    ("plan", "profile", "message"),
    [
        ("kimura_tabel10", None, "Did you mean 'kimura_table10'"),
        ("kimura_table4", None, "has no stored results"),
        ("kimura_table10", "full", "profile laptop only"),
        (None, "smoke", "Nothing was measured"),
    ],
)
def test_results_that_do_not_exist_are_refused(plan, profile, message):
    with pytest.raises(tcsnb.UserError, match=message):
        tcsnb.results(plan, profile=profile)


def test_a_score_against_stored_seeds_has_the_tables_interval(mctaco, cli):
    mine = next(RESULTS.glob("kimura_table6/laptop/adapted.*.predictions.txt"))
    done = cli("score", mctaco, mine, "--against", "kimura_table6/baseline", "--json")
    against = json.loads(done.stdout)["against"]
    baseline, adapted = measured.measured_table("kimura_table6").rows
    assert against["runs"] == 3
    for name, result in adapted.results.items():
        assert against[name]["baseline"] == pytest.approx(baseline.results[name].mean)
        assert [against[name]["difference"], *against[name]["interval"]] == pytest.approx(
            [result.difference, result.difference_low, result.difference_high]
        )
    assert asdict(tcsnb.score(mctaco, mine, against=mine))["against"]["em"]["interval"] == [0, 0]


@pytest.mark.parametrize(
    ("against", "message"),
    [
        ("nowhere.txt", "no such file, and not a stored run"),
        ("mctaco_best/finl", "Did you mean 'mctaco_best/final'"),
        ("mctaco_best/final", "sample/test has other rows"),
        ("mctaco_starts/roberta", "did not answer mctaco/test"),
    ],
)
def test_a_baseline_that_does_not_fit_is_refused(mctaco, tmp_path, against, message):
    (tmp_path / "mine.txt").write_text("no\n" * len(read_candidates("sample/test")))
    with pytest.raises(tcsnb.UserError, match=message):
        tcsnb.score("sample/test", tmp_path / "mine.txt", against=against)


def test_a_marked_table_is_rewritten_and_nothing_else():
    page = "Text.\n\n<!-- results mctaco_best -->\n| old |\n|---|\n\n- Old.\n\nMore.\n\n| mine |\n"
    table = measured.measured_table("mctaco_best").formatted().markdown()
    expected = f"Text.\n\n<!-- results mctaco_best -->\n{table}\nMore.\n\n| mine |\n"
    assert updated(page) == updated(expected) == expected
    assert updated("<!-- results mctaco_best full -->").endswith(table)


def test_the_results_page_has_the_measured_tables():
    page = PAGE.read_text(encoding="utf-8")
    assert 0 < len(MARKED.findall(page)) == page.count("<!-- results")
    assert page == updated(page), "Run `python -m docs.update_results`."


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_table_fits_an_acl_page(tmp_path):
    tables = [measured.measured_table(plan).formatted(plan) for plan in measured.exports()]
    longest = compare_with_paper(TABLES["kimura_table9"], [])
    for row in longest.rows:  # as the full plan would fill it
        row.runs, row.status, row.baseline = 3, "", "No TAPT"
        row.results = dict.fromkeys(row.results, Result(0.4, 0.01, *[0.4] * 5, *[-0.1] * 3))
    text = "[a] 100% $x_2$ & {b} ~^\\ <c> | é " * 4
    awkward = Table("awkward", text, ["Setting", "WWW", text], [[text, "-1", "*"]], [text])
    tables += [
        measured.overview(),
        measured.results_table("verdicts"),
        longest.formatted("long"),
        awkward,
    ]
    body = "\\mbox{}\\clearpage\n".join(table.latex() for table in tables)
    (tmp_path / "paper.tex").write_text(ACL + body + r"\end{document}", encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert not re.findall("Overfull.*|Float too large.*", done.stdout)
    assert "& not run" not in body and not re.search(r"tiny|scriptsize|[ \[]-\d", body)


@pytest.mark.parametrize(
    ("plan", "step"),
    [
        ("kimura_table10", "baseline"),
        ("mctaco_best", "final"),
        ("mctaco_best", "both"),
        ("answerer", "answerer"),
    ],
)
def test_the_readme_has_the_measured_scores(plan, step):
    means = 100 * tcsnb.results(plan).query("step == @step").set_index("metric")["mean"]
    assert f"{means.em:.1f} EM / {means.f1:.1f} F1" in (ROOT / "README.md").read_text("utf-8")


@pytest.mark.parametrize("step", ["both", "final"])
def test_the_best_answers_are_the_mean_of_what_the_plan_trains(step):
    kept = RESULTS / "mctaco_best/full"
    runs = plan_runs(load_plan("mctaco_best", PROJECT, None, {}), PROJECT, kept)
    *trainings, ensemble = with_upstream(runs, [step])
    for run in trainings:
        trained = read_json(kept / f"{run.step.name}.manifest.json")["parameters"]
        if run.upstream:  # a run's id changes with the notebook's code
            earlier = read_json(kept / f"{run.upstream[0].step.name}.manifest.json")
            assert trained.pop("model") == {"run": earlier["id"]}
        if run not in ensemble.upstream:  # the runner keeps a first stage's weights unasked
            del trained["keep_model"]
        assert trained.items() <= run.shown.items()
    probabilities = [
        np.loadtxt(kept / f"{run.step.name}.probabilities.txt") for run in ensemble.upstream
    ]
    said = read_predictions(kept / f"{step}.predictions.txt", len(probabilities[0]))
    assert [*said] == [*(np.mean(probabilities, axis=0) > 0.5)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
