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
from tcsnb.evaluation.comparison import compare_with_first, line_up
from tcsnb.evaluation.layout import as_text
from tcsnb.evaluation.members import as_records
from tcsnb.evaluation.papers import TABLES
from tcsnb.evaluation.tasks import Verdicts
from tcsnb.store.atomic import read_json
from tcsnb.store.rows import look_up
from tcsnb.store.run import Run
from tcsnb.tasks.sets import NAMED_SETS, read_examples

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "papermill_runs" / "results"
EXPORTS = sorted(path.parent for path in RESULTS.glob("*/*/summary.csv"))
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "tcsnb/shipped/README.md"]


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
    for row in csv.DictReader((folder / "summary.csv").read_text(encoding="utf-8").splitlines()):
        if row["mean"]:
            cell = re.findall(r", ([\w.]+=[^,]+)", row["setting"])
            seeds = [
                look_up(read_json(path), row["metric"])
                for path in folder.glob(f"{row['step']}.*metrics.json")
                if all(f".{part}." in path.name for part in cell)
            ]
            assert (float(row["mean"]), int(row["runs"])) == (mean(seeds), len(seeds))
    pages = [page.read_text(encoding="utf-8") for page in PAGES]
    if papers := [*folder.glob("*.comparison.md")]:  # these stand in for the summary
        for path in papers:
            table, _, notes = path.read_text(encoding="utf-8").partition("\n\n")
            marks = re.findall(r"^- (†.*)", notes, re.MULTILINE)
            assert any(all(part in page for part in [table, *marks]) for page in pages)
    else:
        table = (folder / "summary.md").read_text(encoding="utf-8").partition("\n\n")[0]
        assert table and any(re.sub(r" †\d+", "", table) in page for page in pages)


def rebuild_runs(export, out, public_data):
    """Run folders from an export. Their records come from the kept predictions and the data."""
    gold = read_candidates(public_data("mctaco/test_9442.tsv"))
    for path in export.glob("*.manifest.json"):
        manifest, stem = read_json(path), path.name.removesuffix("manifest.json")
        run = Run(out / manifest["id"])
        for name in ("manifest.json", "metrics.json", "predictions.txt", "classes.txt"):
            if (export / (stem + name)).exists():
                shutil.copyfile(export / (stem + name), run.folder / name)
        if (run.folder / "predictions.txt").exists():
            run.save_predictions(as_records(gold, read_predictions(run.folder, len(gold))))
        elif (run.folder / "classes.txt").exists():
            name = manifest["parameters"]["test_data"]
            for file in NAMED_SETS[name].files:
                public_data(file)
            examples, said = read_examples(name), (run.folder / "classes.txt").read_text().split()
            verdicts = Verdicts(examples, np.equal.outer(said, examples.task.classes))
            assert (
                verdicts.metrics["by_class"] == read_json(run.folder / "metrics.json")["by_class"]
            )
            verdicts.save(run)


@pytest.mark.parametrize("path", sorted(RESULTS.rglob("*.comparison.md")), ids=name_of)
def test_a_papers_table_is_what_the_kept_runs_give(public_data, path, tmp_path):
    """Its means from their metrics, and its intervals from their predictions."""
    rebuild_runs(path.parent, tmp_path, public_data)
    given = read_json(path.with_name(path.name.replace("comparison.md", "manifest.json")))
    table, rows = TABLES[given["parameters"]["table"]], given["parameters"]["rows"]
    lines = line_up(table, [r | {"folders": [tmp_path / f for f in r["folders"]]} for r in rows])
    compare_with_first(table, lines)
    shown = [line[2:-2].split(" | ") for line in path.read_text(encoding="utf-8").splitlines()[2:]]
    for again, cells in zip(as_text(table, lines).to_numpy(), shown, strict=False):
        unescaped = [cell.replace("\\", "") for cell in cells]
        if table is TABLES["tacolm_table2"]:  # its results hold no predictions
            unescaped = [cell.partition(" [")[0] for cell in unescaped]
        assert [*again] == unescaped


def test_the_readme_has_the_measured_baseline():
    metrics = json.loads((RESULTS / "mctaco_baseline/full/finetune.metrics.json").read_text())
    claim = f"{100 * metrics['em']:.1f} EM / {100 * metrics['f1']:.1f} F1"
    assert claim in (ROOT / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
