"""What the docs claim is what was measured."""

import csv
import json
import re
from pathlib import Path

import pytest

import tcsnb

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
            value = json.loads((folder / f"{row['step']}.metrics.json").read_text(encoding="utf-8"))
            for key in row["metric"].split("."):
                value = value[key]
            assert float(row["mean"]) == value
    table = re.sub(r" †\d", "", (folder / "summary.md").read_text(encoding="utf-8"))
    assert any(table in page.read_text(encoding="utf-8") for page in PAGES)


def test_the_readme_has_the_measured_baseline():
    metrics = json.loads((RESULTS / "mctaco_baseline/full/finetune.metrics.json").read_text())
    claim = f"{100 * metrics['em']:.1f} EM / {100 * metrics['f1']:.1f} F1"
    assert claim in (ROOT / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
