"""The project's shape: its two dependency lists, and its notebooks' form."""

import ast
import json
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
import yaml

from tcsnb.project.bundle import PROJECT
from tcsnb.project.measured import RESULTS
from tcsnb.project.workspace import copy_bundle
from tcsnb.runs.notebooks import read_notebook

ROOT = Path(__file__).parents[1]
CONDA_NAMES = {
    "pytorch": "torch",
    "matplotlib-base": "matplotlib",
    "seaborn-base": "seaborn",
    "nbconvert-core": "nbconvert",
}
CONDA_ONLY = {"python", "pip", "spacy-model-en_core_web_sm"}
NOTEBOOKS = sorted(PROJECT.notebooks.glob("*.ipynb"))


def test_conda_and_pip_install_the_same_packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    *entries, through_pip = conda
    split = (re.match(r"([\w-]+)(.*)", entry).groups() for entry in entries + through_pip["pip"])
    as_pip = {
        CONDA_NAMES.get(name, name) + bound for name, bound in split if name not in CONDA_ONLY
    }
    assert as_pip == {*project["dependencies"], *project["optional-dependencies"]["dev"]}


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_clean_and_has_typed_parameters(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
    (declared,) = [cell for cell in cells if "parameters" in cell["metadata"].get("tags", [])]
    assert all(isinstance(s, ast.AnnAssign) for s in ast.parse("".join(declared["source"])).body)
    assert read_notebook(path, PROJECT.checks).stage in PROJECT.stage_versions


def test_copying_the_bundle_overwrites_nothing(tmp_path):
    mine = tmp_path / "notebooks" / NOTEBOOKS[0].name
    mine.parent.mkdir()
    mine.write_text("edited")
    copy_bundle(tmp_path)
    assert mine.read_text() == "edited"
    assert len([*mine.parent.iterdir()]) == len(NOTEBOOKS) + 1  # and the class
    assert (tmp_path / "papermill_runs/demo.yaml").exists()


def test_the_wheel_carries_notebooks_plans_results_and_models(tmp_path):
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    names = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    bundled = [*NOTEBOOKS, RESULTS / "about.yaml", *PROJECT.plans.glob("*.yaml")]
    bundled += PROJECT.notebooks.glob("*.md")
    bundled += [*RESULTS.glob("*/*/*.json"), *RESULTS.glob("*/*/*.txt")]
    assert {name for name in names if "/bundled/" in name} == {
        f"tcsnb/bundled/{path.relative_to(ROOT).as_posix()}" for path in bundled
    }
    weights = {"tcsnb/shipped/adapter_model.safetensors", "tcsnb/tagger/weights/tagger.safetensors"}
    weights |= {"tcsnb/answerer/adapter_model.safetensors", "tcsnb/data/questions/news.tsv"}
    assert weights | {"tcsnb/data/labelled/ewt.tsv", "tcsnb/evaluation/papers.yaml"} <= names
