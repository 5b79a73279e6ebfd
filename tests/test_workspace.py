"""`tcsnb lab` and plans, among copies that another version of tcsnb made."""

import shutil
from dataclasses import replace

import nbformat
import pytest

import tcsnb
from tcsnb.project import workspace
from tcsnb.project.bundle import PROJECT
from tcsnb.runs.notebooks import read_notebook

TOUR, MINING, TAPT = "00_tour.ipynb", "01_extraction.ipynb", "02_tapt.ipynb"


def change(path, text=""):
    """Save it as JupyterLab would after running it, with `text` added to a cell."""
    notebook = nbformat.read(path, 4)
    notebook.cells[1].update(source=notebook.cells[1].source + text, execution_count=1)
    notebook.cells.append(nbformat.v4.new_code_cell(""))
    nbformat.write(notebook, path)


@pytest.fixture
def bundled(tmp_path, monkeypatch):
    """The notebooks of an installed tcsnb, which a test can upgrade."""
    notebooks = shutil.copytree(PROJECT.notebooks, tmp_path / "tcsnb/notebooks")
    project = replace(PROJECT, notebooks=notebooks, plans=tmp_path / "tcsnb/papermill_runs")
    monkeypatch.setattr(workspace, "ROOT", notebooks.parent)
    monkeypatch.setattr(workspace, "PROJECT", project)
    return notebooks


def test_lab_tells_an_edited_copy_from_a_stale_one(bundled, tmp_path, caplog):
    workspace.copy_bundle(tmp_path)
    mine = tmp_path / "notebooks"
    assert "(class.md)" in (mine / TOUR).read_text("utf-8") and (mine / "class.md").exists()
    for name, text in {TOUR: "", MINING: "\nmine = 1", TAPT: "\nmine = 2"}.items():
        change(mine / name, text)
    workspace.copy_bundle(tmp_path)
    assert not caplog.messages

    for name in (TOUR, MINING):
        change(bundled / name, "\nnewer = True")
    before = {path: path.read_bytes() for path in mine.iterdir()}
    workspace.copy_bundle(tmp_path)
    unedited, edited = caplog.messages
    assert TOUR in unedited and "delete them" in unedited
    assert MINING in edited and "You have edited" in edited
    assert TAPT not in caplog.text
    assert before == {path: path.read_bytes() for path in mine.iterdir()}

    caplog.clear()
    for name in (TOUR, MINING):
        (mine / name).unlink()
    workspace.copy_bundle(tmp_path)
    assert not caplog.messages


@pytest.mark.parametrize("record", [None, "{", "[1]"])
def test_lab_names_the_differing_copies_that_have_no_record(bundled, tmp_path, caplog, record):
    change(shutil.copytree(bundled, tmp_path / "notebooks") / TOUR, "\nimport tcsnb.viz.masking")
    if record:
        (tmp_path / workspace.ORIGINS).write_text(record)
    workspace.copy_bundle(tmp_path)
    (message,) = caplog.messages
    assert "another version" in message and TOUR in message and MINING not in message


@pytest.mark.parametrize(
    ("line", "missing"),
    [
        ("from tcsnb.viz.masking import marked_text", "tcsnb.viz.masking"),
        ("from tcsnb.data.tuples import Spool", "tcsnb.data.tuples.Spool"),
        ("import os, tcsnb.models.tacolm", "tcsnb.models.tacolm"),
        ("from tcsnb import data, predict\nfrom tcsnb.mining import rules", None),
        ("from tcsnb.notebook import *", None),
        ("try:\n    import tcsnb.gone\nexcept ImportError:\n    pass", None),
    ],
)
def test_an_import_that_tcsnb_lacks_is_named(write_notebook, line, missing):
    content = read_notebook(write_notebook("old", "run_dir = ''", line), ()).content
    assert f"imports {missing}, which" in content if missing else "UserError" not in content


def test_a_plan_says_what_to_do_about_a_stale_copy(write_notebook, tmp_path):
    path = write_notebook("old", "run_dir = ''", first="from tcsnb.viz.masking import marked_text")
    (tmp_path / "plan.yaml").write_text("format_version: 1\nsteps: {old: {notebook: old}}")
    (run,) = tcsnb.run(tmp_path / "plan.yaml", out=tmp_path / "out").runs
    assert f"{path} imports tcsnb.viz.masking" in run.message and "`tcsnb lab`" in run.message
