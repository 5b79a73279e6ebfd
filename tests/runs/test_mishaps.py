"""Kills, Ctrl-C, a full disk and a second driver, each on a real fine-tuning or a tiny notebook."""

import os
import random
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

import tcsnb

TRAINING = """
    parameters: {checkpoint_minutes: 0.01, device: cpu}
    steps:
      tune: {notebook: 04_finetuning, parameters: {epochs: 10}}
      vote:
        notebook: 05_ensembles
        parameters: {members: [{run: tune}, {run: tune}], method: mean_probability}
"""
MARK = "MISHAP"  # in the environment of all that a driver starts, however far removed


def start(plan, out, **options):
    command = [sys.executable, "-m", "tcsnb", "run", plan, "--out", out]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(command, env=os.environ | {MARK: str(out)}, **streams, **options)


def processes(out):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            found += [process] * (process.environ().get(MARK) == str(out))
    return found


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The plan, how long it takes, and its runs when nothing disturbs them."""
    folder, started = tmp_path_factory.mktemp("whole"), time.monotonic()
    (folder / "plan.yaml").write_text(TRAINING)
    result = tcsnb.run(folder / "plan.yaml", out=folder)
    assert result.ok, result.runs
    return folder / "plan.yaml", time.monotonic() - started, result.runs


def assert_a_rerun_ends_as_if_undisturbed(whole, out):
    plan, _, expected = whole
    wait_until(lambda: not processes(out), 15)
    result = tcsnb.run(plan, out=out)
    assert result.ok, result.runs
    for again, first in zip(result.runs, expected, strict=True):
        for name in ("predictions.txt", "probabilities.txt"):
            assert (again.folder / name).read_text() == (first.folder / name).read_text()
    assert result.runs[-1].state == "finished"  # by this rerun, so the mishap did happen
    return result.runs


def kill_kernels(out):
    for process in processes(out):
        with suppress(psutil.NoSuchProcess):
            if "ipykernel_launcher" in process.cmdline():
                process.kill()


@pytest.mark.parametrize(
    "seed", [pytest.param(n, marks=[pytest.mark.slow] * (n >= 2)) for n in range(20)]
)
def test_a_kill_at_a_random_moment(whole, out, seed):
    plan, seconds, (_, last) = whole
    driver = start(plan, out)
    if in_training := seed < 2:  # once for the driver, and once for the kernel
        wait_until(lambda: any(out.glob("runs/*/checkpoint.pt")))
    else:  # as the last run begins at the latest, however fast the machine is this time
        moment = time.monotonic() + random.Random(seed).uniform(0.02, 0.9) * seconds
        wait_until(lambda: time.monotonic() > moment or (out / "runs" / last.folder.name).exists())
    if seed % 2:  # until one dies that had work left
        wait_until(lambda: kill_kernels(out) or driver.poll() is not None)
    else:
        driver.kill()
    said = driver.communicate()[0]
    assert driver.returncode and "Traceback" not in said
    assert not seed % 2 or "kernel died" in said.lower()
    assert not (out / "runs" / last.folder.name / "manifest.json").exists()
    tune, _ = assert_a_rerun_ends_as_if_undisturbed(whole, out)
    assert (
        not in_training or "Resuming from the checkpoint" in (tune.folder / "log.txt").read_text()
    )


@pytest.mark.skipif(os.name != "posix", reason="sends a Unix signal")
def test_ctrl_c(write_plan, out):
    act = "pathlib.Path('begun').touch(); __import__('time').sleep(99)"
    driver = start(
        write_plan(f'steps: {{a: {{notebook: add, parameters: {{act: "{act}"}}}}}}'),
        out,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # as in a terminal
    )
    wait_until(lambda: any(out.glob("runs/*/begun")))
    assert [run.state for run in tcsnb.status(out=out)] == ["running"]
    driver.send_signal(signal.SIGINT)
    said = driver.communicate()[0]
    assert driver.returncode and "Interrupted" in said and "Traceback" not in said
    wait_until(lambda: not processes(out), 5)
    assert [run.state for run in tcsnb.status(out=out)] == ["unfinished"]


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
def test_a_disk_that_cannot_take_the_checkpoint(whole, out):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**22, 2**22))

    driver = start(whole[0], out, preexec_fn=limit)
    said = driver.communicate()[0]
    assert driver.returncode and "Is the disk full?" in said and "Traceback" not in said
    assert [run.state for run in tcsnb.status(out=out)] == ["failed"]
    assert not any(out.rglob("*.partial"))


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
def test_a_disk_that_cannot_take_the_model(tiny_bert, tmp_path):
    import resource

    from tcsnb.finetuning.answerer import Answerer

    answerer, limits = (
        Answerer.start(tiny_bert, 128, seed=0),
        resource.getrlimit(resource.RLIMIT_FSIZE),
    )
    answerer.save(tmp_path / "model")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**22, limits[1]))
    try:
        with pytest.raises(tcsnb.UserError, match=r"model could not be written\. Is the disk full"):
            answerer.save(tmp_path / "model")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_two_drivers_on_one_folder_do_each_run_once(write_plan, out, tmp_path):
    tally = tmp_path / "tally"
    act = f"open(r'{tally}', 'a').write('x'); __import__('time').sleep(1)"
    plan = write_plan(f"""
        parameters: {{act: "{act}"}}
        steps: {{a: {{notebook: add}}, b: {{notebook: add, parameters: {{from_run: {{run: a}}}}}}}}
    """)
    drivers = [start(plan, out) for _ in range(2)]
    said = [driver.communicate()[0] for driver in drivers]
    assert [driver.returncode for driver in drivers] == [0, 0], said
    assert tally.read_text() == "xx" and (out / "reports/plan/full/report.html").exists()


def test_mining_workers_end_with_a_killed_parent(out):
    program = (
        "import time; from tcsnb.mining.workers import map_in_order\n"
        "for _ in map_in_order(time.sleep, [0, 0, 99, 99], 2): print(flush=True)"
    )
    options = {"env": os.environ | {MARK: str(out)}, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **options) as parent:
        parent.stdout.readline()
        assert len(processes(out)) >= 3
        parent.kill()
    wait_until(lambda: not processes(out), 15)
