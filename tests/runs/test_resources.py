import pytest

from tcsnb.errors import UserError
from tcsnb.project.bundle import PROJECT
from tcsnb.runs.plan import load_plan
from tcsnb.runs.schema import read_site_file


def test_the_step_has_the_last_word_and_mining_gets_no_gpu(write_plan):
    site = write_plan("{partition: a, memory: 8G, gpus: 1, options: {qos: low}}", "site")
    path = write_plan("""
        slurm: {partition: b, time: 1-02:30:00}
        steps:
          mine: {notebook: 01_extraction}
          learn: {notebook: add, slurm: {time: 90, options: {constraint: a100}}}
    """)
    plan = load_plan(path, PROJECT, None, {})
    mine, learn = (plan.resources(step, read_site_file(site)) for step in plan.steps.values())
    assert (mine.partition, mine.memory, mine.time, mine.gpus) == ("b", "8G", 1590, 0)
    assert (learn.time, learn.gpus, learn.options) == (90, 1, {"qos": "low", "constraint": "a100"})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("{memroy: 1G}", "Did you mean 'memory'"),
        ("{memory: lots}", "such as 16G"),
        ("{time: 2h}", r"line 1 \(slurm.time\): write minutes"),
        ('{partition: "a\\nb"}', "on one line"),
        ("{options: {job_name: x}}", "sets --job-name itself"),
    ],
)
def test_a_mistake_is_named(write_plan, run, settings, message):
    with pytest.raises(UserError, match=message):
        run(write_plan(f"slurm: {settings}\nsteps: {{a: {{notebook: add}}}}"), dry_run=True)


def test_a_dry_run_says_what_each_job_would_ask_for(write_plan, run, monkeypatch):
    monkeypatch.setenv("TCSNB_SLURM", str(write_plan("{partition: big, gpus: 2}", "site")))
    (outcome,) = run(write_plan("steps: {a: {notebook: add}}"), executor="slurm", dry_run=True).runs
    assert outcome.message == "never run (partition big, time 240 min, cpus 2, gpus 2)"


def test_without_slurm_nothing_starts(write_plan, run, out, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UserError, match="login node"):
        run(write_plan("steps: {a: {notebook: add}}"), executor="slurm")
    assert not out.exists()
