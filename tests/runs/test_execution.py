"""Plans run for real, through papermill, on tiny notebooks."""

import csv
import json
import shutil
import subprocess
import sys
import time

import psutil
import pytest

import tcsnb

CHAIN = """
    steps:
      a: {notebook: add, sweep: {seed: [1, 3]}}
      b: {notebook: add, parameters: {members: {run: a}}}
"""


def states(result):
    return {outcome.name: outcome.state for outcome in result.runs}


def metrics(outcome):
    return json.loads((outcome.folder / "metrics.json").read_text())


def test_a_plan_runs_once_and_is_reused_anywhere(write_plan, run, out, tmp_path):
    plan = write_plan(CHAIN)
    result = run(plan, jobs=2)
    assert [metrics(outcome)["total"] for outcome in result.runs] == [2, 4, 7]
    folder = result.runs[0].folder
    assert {"notebook.ipynb", "log.txt"} < {path.name for path in folder.iterdir()}
    manifest = json.loads((folder / "manifest.json").read_text())
    assert (manifest["format_version"], manifest["seed"]) == (1, 1)
    assert "3 ± 1.414" in result.report.read_text()

    assert set(states(run(plan)).values()) == {"reused"}
    other = write_plan("steps: {x: {notebook: add, parameters: {seed: 3}}}", "other")
    assert states(run(other)) == {"x": "reused"}
    changed = run(plan, set={"b.amount": 5}, dry_run=True).runs
    assert [(o.name, o.message) for o in changed if o.state == "pending"] == [
        ("b", "changed: amount")
    ]
    assert states(run(plan, only=["b"], force=True)) == {
        "a.seed=1": "reused",
        "a.seed=3": "reused",
        "b": "finished",
    }

    moved, export = shutil.move(out, tmp_path / "moved"), tmp_path / "export"
    assert set(states(tcsnb.run(plan, out=moved)).values()) == {"reused"}
    export.mkdir()
    (export / "mine.txt").write_text("kept")
    tcsnb.report(plan, out=moved, export=export)
    assert json.loads((export / "b.metrics.json").read_text())["total"] == 7
    assert not any(str(tmp_path) in path.read_text() for path in export.iterdir())
    tcsnb.report(plan, out=moved, export=export, set={"b.amount": 5})
    assert not (export / "b.metrics.json").exists() and (export / "mine.txt").exists()


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("os.kill(os.getpid(), 9)", "the kernel died"),
        ("sys.exit(0)", "called exit"),
    ],
)
def test_a_failure_names_cell_and_log_and_stops_only_what_needs_it(
    write_plan, cli, out, act, cause
):
    plan = write_plan(f"""
        steps:
          bad: {{notebook: add, parameters: {{act: "{act}"}}}}
          after: {{notebook: add, parameters: {{from_run: {{run: bad}}}}}}
          apart: {{notebook: add}}
    """)
    done = cli("run", plan, "--out", out, "--jobs", 2)
    assert done.returncode == 1
    assert [line.split()[1] for line in done.stdout.splitlines()[:3]] == [
        "failed",
        "blocked",
        "finished",
    ]
    assert "cell In [3] (`import json, os, pathlib, sys`)" in done.stderr
    assert cause in done.stderr and "Traceback" not in done.stderr
    failed = tcsnb.run(plan, out=out, dry_run=True).runs[0]
    assert failed.message == "failed last time"
    assert str(failed.folder / "log.txt") in done.stderr
    assert cause in (failed.folder / "log.txt").read_text()


def test_a_killed_driver_leaves_no_process_and_the_checkpoint_is_kept(write_plan, run, out):
    act = (
        "c = pathlib.Path('checkpoint.pt'); c.exists() or (c.touch(), __import__('time').sleep(99))"
    )
    plan = write_plan(f'steps: {{a: {{notebook: add, parameters: {{act: "{act}"}}}}}}')
    driver = subprocess.Popen([sys.executable, "-m", "tcsnb", "run", plan, "--out", out])
    deadline = time.monotonic() + 90
    while not any(out.glob("runs/*/checkpoint.pt")) and time.monotonic() < deadline:
        time.sleep(0.1)
    children = psutil.Process(driver.pid).children(recursive=True)
    driver.kill()
    driver.wait()
    _, alive = psutil.wait_procs(children, timeout=20)
    assert len(children) == 2
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    assert "resumes from its checkpoint" in run(plan, dry_run=True).runs[0].message
    (outcome,) = run(plan).runs
    assert outcome.state == "finished" and not (outcome.folder / "checkpoint.pt").exists()


def test_weights_are_kept_when_a_later_step_needs_them(write_notebook, write_plan, run):
    parameters = 'model: Model = "hub/name"\nkeep_model: bool = False'
    write_notebook(
        "learn", parameters, "import os\nif keep_model: os.mkdir('model')", first="Model = str"
    )
    assert not (run(write_plan("steps: {a: {notebook: learn}}")).runs[0].folder / "model").exists()
    plan = write_plan(
        "steps: {a: {notebook: learn}, b: {notebook: learn, parameters: {model: {run: a}}}}"
    )
    assert "weights" in run(plan, dry_run=True).runs[0].message
    assert [(outcome.folder / "model").exists() for outcome in run(plan).runs] == [True, False]


def test_text_stays_text_from_the_plan_to_the_report(write_plan, run):
    text = '=1+1 <script>alert(1)</script> 100% $x_2$ {a} "q" \\n é 🙂'
    plan = write_plan(f"title: '{text}'\nsteps: {{a: {{notebook: add, label: '{text}'}}}}")
    result = run(plan, set={"a.word": text, "a.rate": "2e-5", "a.flag": "false"})
    assert metrics(result.runs[0])["given"] == [2e-5, False, text]
    page = result.report.read_text(encoding="utf-8")
    assert "<script>" not in page and "&lt;script&gt;" in page and "Overridden" in page
    with result.report.with_name("summary.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["setting"], row["mean"]) == (f"'{text}", "1") and "a.rate=2e-05" in row["notes"]
    latex = result.report.with_name("summary.tex").read_text(encoding="utf-8")
    assert r"100\% \$x\_2\$ \{a\}" in latex and r"\dag{}1" in latex
