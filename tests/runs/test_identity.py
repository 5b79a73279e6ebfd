"""A run is done again when its result would differ, and only then."""

import shutil
from pathlib import Path

import pytest

import tcsnb
from tcsnb.project.bundle import PROJECT
from tcsnb.project.workspace import copy_bundle
from tcsnb.runs.code import digest_code
from tcsnb.runs.graph import plan_runs
from tcsnb.runs.plan import load_plan
from tcsnb.runs.stored import OUT_OF_DATE
from tcsnb.store.atomic import read_json, write_json, write_text

RELEASE = Path(__file__).parents[1] / "releases" / "0.1.0"
CODE = """\
import numpy as np
from math import floor
from tcsnb.training.loop import train
def half(x):
    return floor(np.mean(x) / 2)
train(half([1, 2]), "a # b")"""


def edited(*changes):
    code = CODE
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in code
        code = code.replace(old, new)
    return digest_code(code.split("\f"), [])


@pytest.mark.parametrize(
    "changes",
    [
        ("def half", "# Why.\n\ndef half"),
        ('b")', 'b")  # why\n\n'),
        ("(x):", '(x):\n    """Half the mean."""'),
        ('[1, 2]), "a # b"', "[1,2,]),\n  'a # b'"),
        ("import numpy as np", "import numpy", "np.", "numpy."),
        ("import numpy as np", "from numpy import mean as average", "np.mean", "average"),
        ("tcsnb.training.loop", "tcsnb.training"),
        ("import numpy as np\n", "", "def half", "import os, numpy as np\ndef half"),
        ("def half", "\fdef half"),
    ],
)
def test_an_edit_that_changes_no_result(changes):
    assert edited(*changes) == edited()


@pytest.mark.parametrize(
    "changes",
    [
        ("/ 2", "/ 2.0"),
        ("[1, 2]", "[True, 2]"),
        ("a # b", "a # c"),
        ('"a # b"', "half"),
        ("import floor", "import ceil as floor"),
        ("import numpy as", "import cupy as"),
        ("import train", "import other as train"),
        ("def half", "from math import ceil as floor\ndef half"),
        ("def half", "from mine import *\ndef half"),
        ("def half", "import my_patches\ndef half"),
        ("\ntrain(", "\n    train("),
        ("def half", "%env A=1\ndef half"),
        ("def half", "def ("),
    ],
)
def test_an_edit_that_may(changes):
    assert edited(*changes) != edited()


def test_imports_count_where_a_magic_or_another_cell_hides_their_use():
    floor, ceil = (f"from math import {name} as f" for name in ("floor", "ceil"))
    assert digest_code([floor, "%time f(1.5)"], []) != digest_code([ceil, "%time f(1.5)"], [])
    assert digest_code(["f(1.5)"], [floor]) != digest_code(["f(1.5)"], [ceil])
    assert digest_code(["%env A=1\nx = 1"], []) == digest_code(["%env A=1\nx = 1  # why"], [])
    assert digest_code(["import seaborn\nx = 1"], ["seaborn.set()"]) == digest_code(["x = 1"], [])


def test_a_folder_in_plain_text_counts_by_its_contents(planned, tmp_path):
    def step(word):
        return planned("steps: {a: {notebook: add}}", None, {"a.word": word})["a"]

    write_text(tmp_path / "elsewhere/x.txt", "first")
    (tmp_path / "data").mkdir()
    (tmp_path / "data/linked").symlink_to(tmp_path / "elsewhere")
    before = step(str(tmp_path / "data")).id
    write_text(tmp_path / "elsewhere/x.txt", "second")
    assert step(str(tmp_path / "data")).id != before
    assert [step(text).arguments["word"] for text in ("/", ".", "", "tests")] == [
        "/",
        ".",
        "",
        "tests",
    ]


def test_a_step_that_writes_to_its_output_path_is_reused(write_notebook, write_plan, run, tmp_path):
    def outcome(kind, **options):
        write_notebook("save", f"to: {kind} = './cache'", body, first="OutputPath = str")
        result = run(write_plan("steps: {a: {notebook: save}}"), **options)
        return result.runs[0].state, result.report

    body = "import tempfile\ntempfile.mkstemp(dir=to)"
    (tmp_path / "cache").mkdir()
    assert "type OutputPath" in outcome("str")[1].read_text(encoding="utf-8")
    assert outcome("str", dry_run=True)[0] == "pending"
    assert [outcome("OutputPath")[0] for _ in range(2)] == ["finished", "reused"]
    assert len([*(tmp_path / "cache").iterdir()]) == 2


@pytest.mark.parametrize(
    ("config", "key"), [("adapter_config.json", "base_model_name_or_path"), ("tagger.json", "base")]
)
def test_a_model_counts_by_what_is_loaded_with_its_base(planned, tmp_path, config, key):
    def identity():
        return planned("steps: {a: {notebook: 02_tapt, parameters: {model: ./adapter}}}")["a"].id

    write_text(tmp_path / "base/model.safetensors", "first")
    write_json(tmp_path / "adapter" / config, {key: str(tmp_path / "base")})
    seen = {identity()}
    for name in ("base/README.md", "adapter/README.md", "adapter/LICENSE", "adapter/loss.png"):
        write_text(tmp_path / name, "notes")
    assert identity() in seen
    for name in ("base/model.safetensors", "base/vocab.txt", "adapter/adapter_model.safetensors"):
        write_text(tmp_path / name, "second")
        assert identity() not in seen
        seen.add(identity())


def test_files_edited_while_the_plan_runs(write_notebook, write_plan, run, tmp_path):
    """The first step plays a user who edits its input, a later step's input and the notebook."""
    body = """
import pathlib
pathlib.Path("read").write_text(pathlib.Path(data).read_text() + " as planned")
for path in pathlib.Path(data).parent.glob("*.txt") if edit else ():
    path.write_text("saved" if path.stem == "saved" else "new")
    notebook = path.with_name("read.ipynb")
    notebook.write_text(notebook.read_text().replace(" as " + "planned", " as edited"))
"""
    parameters = "data: File = 'saved.txt'\nedit: bool = False\nafter: str = ''"
    notebook = write_notebook("read", parameters, body, first="File = str")
    for name in ("own", "later", "saved"):
        write_text(tmp_path / f"{name}.txt", name)
    plan = write_plan("""
        steps:
          during: {notebook: read, parameters: {data: own.txt, edit: true}}
          before: {notebook: read, parameters: {data: later.txt}}
          untouched: {notebook: read}
          follows: {notebook: read, parameters: {after: {run: during}}}
    """)
    originals = {path: path.read_bytes() for path in [notebook, *tmp_path.glob("*.txt")]}
    result = run(plan)
    during, before, untouched, follows = result.runs
    assert before.state == "failed" and "later.txt has changed since the plan" in before.message
    assert (untouched.folder / "read").read_text() == "saved as planned"
    assert all("an input changed" in outcome.message for outcome in (during, follows))
    assert "own.txt changed while the plan ran" in result.report.read_text(encoding="utf-8")
    for path, content in originals.items():
        path.write_bytes(content)
    again = run(plan, dry_run=True).runs
    assert [outcome.folder for outcome in again] == [outcome.folder for outcome in result.runs]
    assert [outcome.state for outcome in again] == ["pending", "pending", "reused", "pending"]


def test_a_file_added_to_a_corpus_is_a_change(planned, tmp_path):
    write_text(tmp_path / "news/a.txt", "It rained for two days.")
    step = planned("steps: {a: {notebook: 01_extraction, parameters: {corpus: news}}}")["a"]
    ((_, corpus),) = step.inputs
    write_text(tmp_path / "news/README.md", "About these.")
    assert corpus.snapshot.changed_file() is None
    write_text(tmp_path / "news/b.txt", "It snowed for a week.")
    assert Path(corpus.snapshot.changed_file()) == tmp_path / "news/b.txt"


def test_a_labs_plans_run_its_own_notebooks_and_plans(tmp_path, monkeypatch, caplog):
    copy_bundle(tmp_path)
    notebook, common = (
        tmp_path / "notebooks/04_finetuning.ipynb",
        tmp_path / "papermill_runs/kimura_common.yaml",
    )
    for path in (notebook, common):
        path.write_text(
            path.read_text(encoding="utf-8").replace("epochs: 8", "epochs: 5") + "\n",
            encoding="utf-8",
        )
    write_text(tmp_path / "mine.yaml", "extend: kimura_table5")
    for folder, name in [
        (".", "papermill_runs/kimura_table5.yaml"),
        (".", "kimura_table5"),
        (".", "mine.yaml"),
        ("notebooks", "kimura_table5"),
    ]:
        monkeypatch.chdir(tmp_path / folder)
        step = load_plan(name, PROJECT, "smoke", {}).steps["baseline"]
        assert (step.notebook.path, step.settings["epochs"].values) == (notebook, (5,))
    tcsnb.run("kimura_table5", profile="smoke", dry_run=True)
    assert {record.args[0] for record in caplog.records} == {notebook, common}
    write_text(tmp_path / "papermill_runs/demo.yaml", "extend: demo\ntitle: Mine")
    assert load_plan("demo", PROJECT, None, {}).title == "Mine"


def test_a_run_stored_by_the_text_of_its_cells_outlives_a_comment(tmp_path):
    release = shutil.copytree(RELEASE, tmp_path / "release")
    (folder,) = (release / "out/runs").iterdir()
    notebook = shutil.copyfile(release / "count.ipynb", folder / "notebook.ipynb").read_text()
    for ending, state in [("  # counted", "reused"), ("; print()", "pending")]:
        (release / "count.ipynb").write_text(notebook.replace("split()))", f"split())){ending}"))
        options = {"profile": "small", "only": ["count"], "out": release / "out", "dry_run": True}
        assert [run.state for run in tcsnb.run(release / "plan.yaml", **options).runs] == [state]


def test_a_run_of_an_earlier_stage_version_is_reported_as_such_and_never_reused(
    write_plan, out, monkeypatch
):
    plan = write_plan("""
        steps:
          first: {notebook: 04_finetuning}
          second: {notebook: 04_finetuning, parameters: {model: {run: first}}}
    """)
    for run, em in zip(
        plan_runs(load_plan(plan, PROJECT, None, {}), PROJECT, out), (0.111, 0.222), strict=True
    ):
        manifest = read_json(RELEASE / "finetuning_run/manifest.json")
        manifest |= {"identity": run.identity, "parameters": run.shown}
        del manifest["identity"]["parameters"]["adversarial_noise"]  # as if it were added since
        write_json(run.folder / "manifest.json", manifest)
        write_json(run.folder / "metrics.json", {"em": em})
    monkeypatch.setitem(PROJECT.stage_versions, "finetuning", 99)
    page = tcsnb.report(plan, out=out).read_text(encoding="utf-8")
    assert "0.111" in page and "0.222" in page and OUT_OF_DATE in page
    for other in ({"second.epochs": 1}, {"second.adversarial_noise": 0.1}, {"first.seed": 1}):
        assert "0.222" not in tcsnb.report(plan, out=out, set=other).read_text(encoding="utf-8")
    assert {run.state for run in tcsnb.run(plan, out=out, dry_run=True).runs} == {"pending"}
