"""What the docs claim is what was measured."""

import csv
import json
import re
import shutil
from pathlib import Path
from statistics import mean

import numpy as np
import pytest

import tcsnb
from tcsnb.data.mctaco import read_candidates, read_predictions
from tcsnb.evaluation.comparison import compare_with_paper
from tcsnb.evaluation.papers import TABLES
from tcsnb.evaluation.recipes import compare_recipes
from tcsnb.evaluation.task_predictions import TaskPredictions
from tcsnb.finetuning.folds import CrossValidation
from tcsnb.project.bundle import PROJECT
from tcsnb.runs.graph import plan_runs
from tcsnb.runs.plan import load_plan
from tcsnb.store.atomic import read_json
from tcsnb.store.rows import look_up
from tcsnb.store.run import HELD_OUT_PREFIX, Run
from tcsnb.tasks.sets import NAMED_SETS, read_examples
from tcsnb.training.checkpoint import TrainingLog

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "papermill_runs" / "results"
EXPORTS = sorted(path.parent for path in RESULTS.glob("*/*/summary.csv"))
KEPT = ["manifest.json", "metrics.json", "predictions.txt", "probabilities.txt", "classes.txt"]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("tcsnb/**/README.md")]


def name_of(path):
    return path.relative_to(RESULTS).as_posix()


@pytest.mark.parametrize("path", sorted(RESULTS.rglob("*.predictions.txt")), ids=name_of)
def test_kept_predictions_score_what_their_metrics_say(public_data, path):
    metrics = json.loads(
        path.with_name(path.name.replace("predictions.txt", "metrics.json")).read_text()
    )
    score = tcsnb.score(public_data("mctaco/test_9442.tsv"), path)
    assert (score.em, score.f1) == pytest.approx((metrics["em"], metrics["f1"]))


@pytest.mark.parametrize("folder", EXPORTS, ids=name_of)
def test_each_table_agrees_with_its_runs_and_stands_in_the_docs(folder):
    rows = [*csv.DictReader((folder / "summary.csv").read_text(encoding="utf-8").splitlines())]
    unlisted = {
        (path, metric): value
        for path in folder.glob("*.metrics.json")
        for metric in {row["metric"] for row in rows}
        if (value := look_up(read_json(path), metric)) is not None
    }
    assert unlisted
    for row in rows:
        cell = re.findall(r", ([\w.]+=[^,]+)", row["setting"])
        seeds = [
            unlisted.pop((path, row["metric"]))
            for path in folder.glob(f"{row['step']}.*metrics.json")
            if (path, row["metric"]) in unlisted and all(f".{part}." in path.name for part in cell)
        ]
        assert (row["mean"], int(row["runs"])) == (str(mean(seeds)) if seeds else "", len(seeds))
    assert not unlisted
    # With a blank line on each side, a page can have neither more rows nor fewer.
    pages = [page.read_text(encoding="utf-8") + "\n" for page in PAGES]
    if fuller := [*folder.glob("*.comparison.md"), *folder.glob("*.recipes.md")]:
        for path in fuller:  # these stand in for the summary
            table, _, notes = path.read_text(encoding="utf-8").partition("\n\n")
            marks = re.findall(r"^- (†.*)", notes, re.MULTILINE)
            assert any(all(part in page for part in [f"\n\n{table}\n\n", *marks]) for page in pages)
    elif folder.parent.name != "tagger":  # its card has more, and a test of its own
        table = (folder / "summary.md").read_text(encoding="utf-8").partition("\n\n")[0].strip()
        assert table and any(re.sub(r" †\d+", "", f"\n\n{table}\n\n") in page for page in pages)


@pytest.mark.parametrize("folder", EXPORTS, ids=name_of)
def test_an_export_has_all_of_its_files_and_no_others(folder):
    listed = {*read_json(folder / "index.json")["files"], "index.json", "summary.csv", "summary.md"}
    assert {path.name for path in folder.iterdir()} == listed


def test_every_table_of_our_results_in_the_docs_is_an_exported_one():
    page = (ROOT / "docs/tables.md").read_text(encoding="utf-8")
    shown = re.findall(r"^\|.* Paper's.* Runs \|\n(?:\|.*\n)+", page, re.MULTILINE)
    kept = (path.read_text(encoding="utf-8") for path in RESULTS.rglob("*.comparison.md"))
    assert sorted(shown) == sorted(text.partition("\n\n")[0] + "\n" for text in kept)


def rebuild_runs(export, out, public_data):
    """Run folders from an export. Their records come from the kept predictions and the data."""
    gold = read_candidates(public_data("mctaco/test_9442.tsv"))
    manifests = {path: read_json(path) for path in export.glob("*.manifest.json")}
    parameters = {manifest["id"]: manifest["parameters"] for manifest in manifests.values()}
    for path, manifest in manifests.items():
        stem = path.name.removesuffix("manifest.json")
        run = Run(out / manifest["id"])
        for name in KEPT:
            if (export / (stem + name)).exists():
                shutil.copyfile(export / (stem + name), run.folder / name)
        if (run.folder / "predictions.txt").exists():
            said = TaskPredictions.of_candidates(gold, read_predictions(run.folder, len(gold)))
            run.save_predictions(said.records())
        elif (run.folder / "classes.txt").exists():
            name = manifest["parameters"]["test_data"]
            for file in NAMED_SETS[name].files:
                public_data(file)
            examples, said = read_examples(name), (run.folder / "classes.txt").read_text().split()
            verdicts = TaskPredictions(examples, np.equal.outer(said, examples.task.classes))
            assert (
                verdicts.metrics["by_class"] == read_json(run.folder / "metrics.json")["by_class"]
            )
            verdicts.save(run)
        if (held_out := export / f"{stem}{HELD_OUT_PREFIX}probabilities.txt").exists():
            public_data("mctaco/dev_3783.tsv")
            given = manifest["parameters"]
            while "members" in given:  # an ensemble has its members' folds
                given = parameters[given["members"][0]["run"]]
            rebuild_folds(run, given, np.loadtxt(held_out))


def rebuild_folds(run, given, probabilities):
    examples = read_examples(given["train_data"])
    folds = CrossValidation(examples, given["folds"], run, given["max_folds"])
    for fold in folds.remaining():
        folds.keep(fold, np.zeros((len(fold.held_out.rows), 2)), TrainingLog())
    verdicts = TaskPredictions(
        folds.results()[0], np.column_stack([1 - probabilities, probabilities])
    )
    measured = read_json(run.folder / "metrics.json")["cross_validation"]
    for name in ("em", "f1", "log_loss"):
        assert verdicts.metrics[name] == pytest.approx(measured[name], abs=1e-4)
    verdicts.save(run, HELD_OUT_PREFIX)


def rebuild_parameters(table, out, public_data):
    """Those of the step that made an exported table, with its rows' runs rebuilt in `out`."""
    rebuild_runs(table.parent, out, public_data)
    step = table.name.rsplit(".", 2)[0]
    given = read_json(table.with_name(f"{step}.manifest.json"))["parameters"]
    rows = [row | {"folders": [out / name for name in row["folders"]]} for row in given["rows"]]
    return given | {"rows": rows}


@pytest.mark.parametrize("path", sorted(RESULTS.rglob("table*.csv")), ids=name_of)
def test_the_kept_intervals_are_what_the_kept_predictions_give(public_data, path, tmp_path):
    given = rebuild_parameters(path, tmp_path, public_data)
    if "table" in given:
        table, scale = compare_with_paper(TABLES[given["table"]], given["rows"]), 100
    else:
        table, scale = compare_recipes(given["rows"], given["against"]), 1
    kept = csv.DictReader(path.read_text(encoding="utf-8").splitlines())
    for ours, theirs in zip(table.records(), kept, strict=True):
        names = {"mean": "mean", "difference_low": "low", "difference_high": "high"}
        for name in ["mean"] if "tacolm_table2" in path.parts else names:  # it kept no predictions
            expected = float(theirs[names[name]]) / scale if theirs[names[name]] else None
            assert ours[name] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("step", ["mctaco_baseline/full/finetune", "mctaco_best/full/final"])
def test_the_readme_has_the_measured_scores(step):
    metrics = read_json(RESULTS / f"{step}.metrics.json")
    claim = f"{100 * metrics['em']:.1f} EM / {100 * metrics['f1']:.1f} F1"
    assert claim in (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_best_answers_are_the_mean_of_what_the_plan_trains():
    kept = RESULTS / "mctaco_best/full"
    *members, final = plan_runs(load_plan("mctaco_best", PROJECT, None, {}), PROJECT, kept)
    for member in members:
        trained = read_json(kept / f"{member.step.name}.manifest.json")["parameters"]
        assert trained.items() <= member.shown.items()
    probabilities = [
        np.loadtxt(kept / f"{run.step.name}.probabilities.txt") for run in final.upstream
    ]
    said = read_predictions(kept / "final.predictions.txt", len(probabilities[0]))
    assert [*said] == [*(np.mean(probabilities, axis=0) > 0.5)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
