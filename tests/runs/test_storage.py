import json
import shutil

import pytest
from filelock import FileLock

import tcsnb
from tcsnb.runs.execution import share_machine
from tcsnb.store.model_names import adapter_base

LEARN = """
import json, pathlib
assert not fail
if keep_model:
    pathlib.Path("model").mkdir()
    name = "adapter_config.json" if adapter else "config.json"
    pathlib.Path("model", name).write_text(json.dumps({"base_model_name_or_path": model}))
"""
PLAN = """
    steps:
      first: {notebook: learn}
      final: {notebook: learn, parameters: {model: {run: first}, keep_model: true}}
"""


@pytest.fixture
def plan(write_notebook, write_plan):
    switches = (f"{name}: bool = False" for name in ("keep_model", "fail", "adapter"))
    parameters = "\n".join(["model: Model = 'a/b'", *switches])
    write_notebook("learn", parameters, LEARN, first="Model = str")
    return write_plan(PLAN)


def spare(out):
    return [run.name for run in tcsnb.status(out=out) if run.weights and not run.needed]


def test_weights_go_only_when_no_plan_needs_them(plan, write_plan, run, out, cli, tmp_path):
    def edited(setting):
        return write_plan(PLAN.replace("keep_model: true", f"keep_model: true, {setting}"))

    run(edited("fail: true"))
    assert {r.name: r.state for r in tcsnb.status(out=out)} == {
        "plan/final": "failed",
        "plan/first": "finished",
    }
    assert spare(out) == []  # `final` has yet to start from them

    first, final = (outcome.folder for outcome in run(write_plan(PLAN)).runs)
    assert spare(out) == ["plan/first"]
    declined = cli("clean", "--out", out, input="n\n")
    assert first.name in declined.stdout and (first / "model").exists()
    with FileLock(first / ".lock"):
        assert tcsnb.clean(confirm=bool, out=out) == []
    assert "Freed" in cli("clean", "--out", out, "--yes").stdout
    assert [(folder / "model").exists() for folder in (first, final)] == [False, True]
    assert {outcome.state for outcome in run(plan, dry_run=True).runs} == {"reused"}
    wanted = run(plan, set={"first.keep_model": True}, dry_run=True).runs[0]
    assert "weights are needed" in wanted.message

    first, adapter = (outcome.folder for outcome in run(plan, set={"final.adapter": True}).runs)
    assert spare(out) == []  # trying another setting does not give up the first model
    run(edited("adapter: true"))
    assert spare(out) == ["plan/final (earlier)"]  # the adapter cannot do without its base
    moved = shutil.move(out, tmp_path / "moved")
    assert adapter_base(moved / "runs" / adapter.name / "model") == str(moved / "runs" / first.name)
    assert json.loads((moved / "plans/plan.full.json").read_text())["format_version"] == 1


@pytest.mark.parametrize(
    ("gpus", "jobs", "expected"),
    [("4,5", 2, ["4", "5"]), ("0,1,2,3", 2, ["0,2", "1,3"]), ("0,1", 3, ["0", "1", "0"])],
)
def test_each_job_has_its_own_gpus_and_cores(monkeypatch, gpus, jobs, expected):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", gpus)
    monkeypatch.setattr("tcsnb.runs.execution._cores", lambda: 7)
    shares = share_machine(jobs)
    assert [share["CUDA_VISIBLE_DEVICES"] for share in shares] == expected
    assert sum(int(share["OMP_NUM_THREADS"]) for share in shares) == 7


def test_runs_at_the_same_time_see_different_gpus(write_plan, run, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2,3")
    plan = write_plan("""
        parameters: {act: "word = os.environ['CUDA_VISIBLE_DEVICES']"}
        steps: {a: {notebook: add, sweep: {seed: [1, 2]}}}
    """)
    folders = [outcome.folder for outcome in run(plan, jobs=2).runs]
    seen = [json.loads((folder / "metrics.json").read_text())["given"][2] for folder in folders]
    assert seen == ["2", "3"]
