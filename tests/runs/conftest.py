import textwrap

import pytest

import tcsnb
from tcsnb.project.bundle import PROJECT
from tcsnb.runs.graph import plan_runs
from tcsnb.runs.plan import load_plan

PARAMETERS = """
from_run: str = ""
members: list[str] = []
amount: int = 1
rate: float = 0.5  # a comment with = and # in it
flag: bool = True
word: str = "a # b"
seed: int = 0
act: str = ""
device: str = "auto"
run_dir: str = ""
"""
BODY = """
import json, os, pathlib, sys
exec(act)
folders = [folder for folder in [from_run, *members] if folder]
earlier = sum(json.loads(pathlib.Path(f, "metrics.json").read_text())["total"] for f in folders)
"""
SAVE = """
from tcsnb.store.run import Run
Run(run_dir).save_metrics(total=amount + seed + earlier, given=[rate, flag, word])
"""


@pytest.fixture
def adder(write_notebook):
    """Write a user's notebook that adds its amount to the totals of earlier runs."""
    return lambda *more: write_notebook("add", PARAMETERS, BODY, SAVE, *more)


@pytest.fixture
def write_plan(tmp_path, adder):
    adder()

    def write(text, name="plan"):
        path = tmp_path / f"{name}.yaml"
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out {é} x"


@pytest.fixture
def planned(write_plan, out):
    def expand(text, profile=None, overrides=None):
        plan = load_plan(write_plan(text), PROJECT, profile, overrides or {})
        return {run.name: run for run in plan_runs(plan, PROJECT, out)}

    return expand


@pytest.fixture
def run(out):
    return lambda plan, **options: tcsnb.run(plan, out=out, **options)
