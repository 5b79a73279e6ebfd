"""Doing runs on this machine, several at a time, each as soon as those before it are finished."""

import os
import shutil
import subprocess
import time

from tcsnb.runs.planned_run import PlannedRun
from tcsnb.runs.process import Outcome, WorkerProcess, activity, failed, finished, order_for
from tcsnb.runs.tracker import RunTracker
from tcsnb.store.progress import clock

_POLL_SECONDS = 0.1
_GPUS = "CUDA_VISIBLE_DEVICES"


def execute(plan: str, pending: list[PlannedRun], jobs: int) -> dict[str, Outcome]:
    """The outcome of each run, by its id. A failure stops only the runs that need its result."""
    tracker = RunTracker(pending)
    waiting = list(tracker.unsettled.values())
    free = share_machine(min(jobs, max(len(waiting), 1)))
    busy: dict[PlannedRun, tuple[WorkerProcess, dict[str, str]]] = {}

    def start(run: PlannedRun) -> None:
        tracker.say(f"{run.name} started in {run.folder}")
        share = free.pop(0)
        names_its_gpu = str(run.arguments.get("device")).startswith("cuda:")
        variables = {k: v for k, v in share.items() if not (k == _GPUS and names_its_gpu)}
        busy[run] = WorkerProcess(order_for(run, plan), variables), share

    with tracker.shown("The same command goes on from the last checkpoint."):
        try:
            while tracker.unsettled:
                while free and (
                    run := next((r for r in waiting if not tracker.must_wait(r)), None)
                ):
                    waiting.remove(run)
                    if outcome := tracker.blocked(run):
                        tracker.settle(run, outcome)
                    else:
                        start(run)
                time.sleep(_POLL_SECONDS)
                lines = []
                for run, (worker, share) in list(busy.items()):
                    took = clock(time.monotonic() - worker.started)
                    if worker.process.poll() is None:
                        lines.append(f"{run.name}: {activity(run.folder)} [{took}]")
                        continue
                    del busy[run]
                    free.append(share)
                    why = worker.end()
                    tracker.settle(run, failed(run, why) if why else finished(run, f"in {took}"))
                tracker.update(lines)
        finally:
            for worker, _ in busy.values():
                worker.end()
    return tracker.outcomes


def share_machine(jobs: int) -> list[dict[str, str]]:
    """For each job, the environment variables that keep it to its own cores and GPUs."""
    if jobs == 1:
        return [{}]
    cores, gpus = _cores(), _gpus()
    shares = []
    for job in range(jobs):
        threads = str(max(1, len(range(job, cores, jobs))))
        share = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "LOKY_MAX_CPU_COUNT"), threads)
        if gpus:  # with more jobs than GPUs, they take turns
            share[_GPUS] = ",".join(gpus[job % len(gpus) :: jobs])
        shares.append(share)
    return shares


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _gpus() -> list[str]:
    if _GPUS in os.environ:
        return [name for name in os.environ[_GPUS].split(",") if name.strip()]
    if not shutil.which("nvidia-smi"):  # asking torch would take seconds
        return []
    listed = subprocess.run(["nvidia-smi", "--list-gpus"], capture_output=True, text=True).stdout
    return [str(n) for n in range(sum(line.startswith("GPU ") for line in listed.splitlines()))]
