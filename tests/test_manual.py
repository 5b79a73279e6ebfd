"""The manual's commands, plans and programs work as they stand."""

import re
import runpy
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

import tcsnb
from tcsnb.cli import app
from tcsnb.data.catalog import OPERATIONS, SAMPLE_NAMES
from tcsnb.data.corpus import SAMPLE_FILE
from tcsnb.data.tuples import read_tuples
from tcsnb.finetuning.answerer import Answerer
from tcsnb.store.atomic import read_json
from tcsnb.tasks.labelled_sets import read_labelled_events

ROOT = Path(__file__).parents[1]


def blocks(page, language=""):
    text = (ROOT / page).read_text(encoding="utf-8")
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    return [block for kind, block in fenced if kind == language]


def commands(program):
    lines = (line for block in blocks("README.md") for line in block.splitlines())
    return [shlex.split(line, comments=True) for line in lines if line.startswith(f"{program} ")]


@pytest.mark.parametrize("command", commands("tcsnb"), ids=" ".join)
def test_a_command_of_the_readme(command, tmp_path, monkeypatch, tiny_bert):
    """Plans as dry runs. The demo and JupyterLab have tests of their own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tcsnb.project.workspace.open_lab", lambda folder: print(*folder.iterdir()))
    Path("FOLDER").mkdir()
    Path("FOLDER/text.marked").write_bytes(SAMPLE_FILE.read_bytes())
    Path("questions.csv").write_bytes(SAMPLE_NAMES["sample/test"].read_bytes())
    Path("events.csv").write_bytes(OPERATIONS.read_bytes())
    Path("article.txt").write_text("She sneezed.")
    if "RUN_FOLDER" in command:
        Answerer.start(tiny_bert, 128, seed=0).save(Path("RUN_FOLDER"))
    result = CliRunner().invoke(app, [*command[1:], *["--dry-run"] * (command[1] == "run")])
    assert result.exit_code == 0, result.exception
    expected = {"run": "runs to do", "predict": "duration", "answer": "yes|no", "lab": "notebooks"}
    expected |= {"ask": "Plausible: .* minutes"}
    expected |= {"annotate": "sneezed", "results": "mctaco_best", "evaluate": "distilgpt2"}
    assert re.search(expected[command[1]], result.stdout)


def test_the_readmes_make_targets_exist():
    targets = re.findall(r"(?:^|`)make ([a-z-]+)", (ROOT / "README.md").read_text("utf-8"), re.M)
    planned = subprocess.check_output(["make", "--dry-run", *targets], cwd=ROOT, text=True)
    assert "tcsnb run demo" in planned and "pytest" in planned


@pytest.mark.parametrize("page", ["papers", "plans", "training"])
def test_the_plans_of_a_page_pass_their_checks(page, tmp_path):
    plans = [text for text in blocks(f"docs/{page}.md", "yaml") if "RUN_FOLDER" not in text]
    plans = [text for text in plans if {"steps", "extend"} & {*yaml.safe_load(text)}]
    assert plans
    for text in plans:
        (tmp_path / "plan.yaml").write_text(text.replace("FOLDER", "sample"), encoding="utf-8")
        assert tcsnb.run(tmp_path / "plan.yaml", out=tmp_path, dry_run=True).runs


def test_the_solutions_of_the_class_say_what_the_model_says(capsys):
    names = {}
    for program in blocks("notebooks/class.md", "python"):
        exec(program, names)
    objects, *winters, longer, shorter, slept, not_slept = capsys.readouterr().out.splitlines()
    units = [*names["shower"]["duration"]]
    short, long = map(units.index, objects.split())
    assert long - short >= 2
    ours_ski, ours_swim, bert_ski, bert_swim = (int(line.split()[-1][:-1]) for line in winters)
    assert 0 < ours_ski - ours_swim < bert_ski - bert_swim
    assert (longer, shorter) == ("for 45 minutes hours", "for 20 minutes minutes")
    assert units.index(not_slept.split()[-1]) > units.index(slept.split()[-1])


def test_every_error_in_the_manual_is_one_that_the_code_gives():
    source = " ".join(path.read_text(encoding="utf-8") for path in ROOT.glob("tcsnb/**/*.py"))
    source = re.sub(r'"\s+f?"', "", source)
    page = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    page = page.partition("## Errors")[2]
    parts = [p.strip() for m in re.findall(r"^\| `(.+?)` \|", page, re.M) for p in m.split("…")]
    assert len(parts) > 20 and [part for part in parts if part not in source] == []


def test_the_programs_of_the_page_on_predicting(capsys):
    for program in blocks("docs/predicting.md", "python"):
        exec(program, {})
    assert capsys.readouterr().out.startswith("slept hours {'duration': 'hours'")


def test_the_table_of_events_in_the_manual(tmp_path):
    (table,) = blocks("docs/evaluating.md", "csv")
    (tmp_path / "events.csv").write_text(table)
    items = read_labelled_events(tmp_path / "events.csv")
    assert [item.labels for item in items] == [
        ("minutes",), ("weeks", "months"), (), ("minutes", "hours"), ("days",), ("night",)
    ]  # fmt: skip


def test_the_rule_in_the_manual_adds_its_tuple(spacy_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("recipes.txt").write_text("We soaked the beans overnight. We boiled them for 20 minutes.")
    (program,) = [text for text in blocks("docs/extraction.md", "python") if "rules=" in text]
    Path("program.py").write_text(program)
    runpy.run_path("program.py", run_name="__main__")
    rows = read_tuples("tuples.jsonl").query("dimension == 'duration'")
    assert {*zip(rows.event, rows.value, strict=True)} == {
        ("We soaked the beans.", "hours"),
        ("We boiled them.", "minutes"),
    }
    assert len([*filter(None, program.splitlines())]) <= 10


def test_the_masking_strategy_in_the_manual_is_what_trains(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (program,) = blocks("docs/training.md", "python")
    Path("program.py").write_text(program)
    runpy.run_path("program.py", run_name="__main__")
    (metrics,) = [read_json(path) for path in tmp_path.glob("*/out/runs/*/metrics.json")]
    assert 0.11 < metrics["masked_share"] < 0.2  # a tenth of all words, and most past tenses
    assert len([*filter(None, program.splitlines())]) <= 10
