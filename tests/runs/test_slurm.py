"""A real Slurm of one node, on loopback. `make test-slurm` runs these."""

import getpass
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

import tcsnb

pytestmark = pytest.mark.slurm
SETTINGS = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={home}/munge.socket,cred_expire=10
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=2,batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=3
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=main Nodes=ALL Default=YES State=UP
"""


def ask(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture(scope="module", autouse=True)
def cluster():
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", f"{os.environ['PATH']}:/usr/sbin")
        if not all(map(shutil.which, ("munged", "slurmctld", "slurmd", "sbatch"))):
            pytest.fail("Install Slurm: apt-get install slurmctld slurmd slurm-client munge")
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        home.chmod(0o755)  # munge insists
        (home / "munge.key").touch(0o600)
        (home / "munge.key").write_bytes(os.urandom(64))
        host, ports = socket.gethostname().partition(".")[0], [free_port(), free_port()]
        settings = SETTINGS.format(host=host, ports=ports, user=getpass.getuser(), home=home)
        (home / "slurm.conf").write_text(settings)
        (home / "site.yaml").write_text("{partition: main, time: 20, memory: 2G, cpus: 1}")
        patch.setenv("SLURM_CONF", str(home / "slurm.conf"))
        patch.setenv("TCSNB_SLURM", str(home / "site.yaml"))
        for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS"):  # local runs get what the jobs get
            patch.setenv(name, "1")

        def serve(*command):
            daemon = stack.enter_context(subprocess.Popen(command))
            stack.callback(daemon.terminate)

        munge = {"socket": "socket", "key-file": "key", "pid-file": "pid", "seed-file": "seed"}
        serve("munged", "-F", *(f"--{flag}={home}/munge.{end}" for flag, end in munge.items()))
        wait_until((home / "munge.socket").exists, 20)
        serve("slurmctld", "-D")
        serve("slurmd", "-D")
        wait_until(lambda: "idle" in ask("sinfo"), 60)
        yield
        ask("scancel", "--partition=main")
        wait_until(lambda: not ask("squeue", "-h"), 60)


def start(plan, out):
    command = [sys.executable, "-m", "tcsnb", "run", plan, "--out", out, "--executor", "slurm"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def results(folder):
    metrics = json.loads((folder / "metrics.json").read_text())
    return {name: value for name, value in metrics.items() if "seconds" not in name}


def test_the_demo_gives_the_local_runs_metrics(out, tmp_path):
    there = tcsnb.run("demo", out=out, executor="slurm")
    assert there.ok, there.runs
    here = tcsnb.run("demo", out=tmp_path / "local", jobs=2)
    assert [results(run.folder) for run in there.runs] == [results(run.folder) for run in here.runs]
    assert len([*out.glob("slurm/*_submission.sh")]) == len(there.runs)


@pytest.mark.parametrize("how", ["requeue", "notice"])
def test_a_job_that_is_stopped_in_mid_training_goes_on(write_plan, out, tmp_path, how):
    """Pre-emption falls back on the last checkpoint. The time limit's notice gets a new one."""
    minutes = {"requeue": 0.02, "notice": 10}[how]
    plan = write_plan(f"""
        parameters: {{epochs: 40, checkpoint_minutes: {minutes}}}
        steps: {{tune: {{notebook: 04_finetuning}}}}
    """)
    driver = start(plan, out)
    sign = "checkpoint.pt" if how == "requeue" else "progress.txt"
    folder = wait_until(lambda: [*out.glob(f"runs/*/{sign}")])[0].parent
    job = ask("squeue", "-h", "-o", "%i").strip()
    ask("scontrol", "requeue", job) if how == "requeue" else ask("scancel", "--signal=USR2", job)
    said = driver.communicate()[0]
    assert driver.returncode == 0, said
    assert "Resuming from the checkpoint" in (folder / "log.txt").read_text()
    (here,) = tcsnb.run(plan, out=tmp_path / "local").runs
    name = "probabilities.txt"
    assert (folder / name).read_text() == (here.folder / name).read_text()


def test_a_driver_that_starts_again_submits_nothing_twice(write_plan, out, tmp_path):
    gate = tmp_path / "gate"
    plan = write_plan(f"""
        steps:
          a:
            notebook: add
            parameters: {{act: "while not os.path.exists('{gate}'): __import__('time').sleep(0.1)"}}
          b: {{notebook: add, parameters: {{from_run: {{run: a}}}}}}
    """)
    with start(plan, out) as driver:
        wait_until(lambda: len(ask("squeue", "-h").splitlines()) == 2)
        time.sleep(1)
        driver.kill()
    with start(plan, out) as driver:
        assert all("in the queue already" in driver.stdout.readline() for _ in range(2))
        gate.touch()
        said = driver.communicate()[0]
    assert driver.returncode == 0, said
    assert len([*out.glob("slurm/*_submission.sh")]) == 2
    assert [results(run.folder)["total"] for run in tcsnb.run(plan, out=out).runs] == [1, 2]


def test_a_failure_stops_only_what_needs_it_and_a_refusal_is_passed_on(write_plan, run):
    plan = write_plan("""
        steps:
          bad: {notebook: add, parameters: {act: 1 / 0}}
          after: {notebook: add, parameters: {from_run: {run: bad}}}
          apart: {notebook: add, parameters: {act: "assert os.environ['HF_HUB_OFFLINE']"}}
    """)
    bad, after, apart = run(plan, executor="slurm").runs
    assert (bad.state, after.state, apart.state) == ("failed", "blocked", "finished")
    assert "ZeroDivisionError" in bad.message and not ask("squeue", "-h")
    assert run(plan, executor="slurm", only=["apart"], force=True).runs[0].state == "finished"
    with pytest.raises(tcsnb.UserError, match=r"Slurm refused bad.*partition"):
        run(write_plan("extend: plan.yaml\nslurm: {partition: no}", "other"), executor="slurm")
