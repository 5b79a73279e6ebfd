"""Doing runs on a cluster. All are submitted at once, and Slurm keeps their order.

The queue is the only record of what was submitted: a job is named after its run's folder, so a
driver that starts again finds it there, whenever the last one was stopped.
"""

import getpass
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import submitit
from filelock import FileLock

from tcsnb.errors import UserError
from tcsnb.runs.plan import Plan
from tcsnb.runs.planned_run import PlannedRun
from tcsnb.runs.process import Outcome, activity, failed, finished, order_for
from tcsnb.runs.resources import Resources
from tcsnb.runs.slurm_job import NOTICE_SECONDS, Job
from tcsnb.runs.tracker import RunTracker
from tcsnb.store.digest import digest_of
from tcsnb.store.manifest import reset_run
from tcsnb.store.run import FAILURE, LOCK, MANIFEST, SLURM

_LONGEST_POLL = 30  # seconds
_PATIENCE = 10  # seconds for a job's last file to show on a shared file system


class _Queued(NamedTuple):
    id: str
    state: str
    reason: str


def require_slurm(out: Path) -> None:
    if not all(map(shutil.which, ("sbatch", "squeue", "srun"))):
        raise UserError("--executor slurm needs sbatch, squeue and srun. Run it on a login node.")
    if marks := {*"%\\\"'\n"} & {*str(out.resolve())}:
        raise UserError(f"Slurm cannot write its logs under a path with {min(marks)!r}: {out}.")


def execute_on_slurm(
    plan: Plan, pending: list[PlannedRun], site: Resources, out: Path
) -> dict[str, Outcome]:
    tracker, logs = RunTracker(pending), out.resolve() / SLURM
    logs.mkdir(parents=True, exist_ok=True)
    jobs: dict[str, str] = {}  # Slurm's id, by the run's
    advice = f"Submitted jobs go on, and the same command finds them. To end them: {_cancel(out)}"
    with tracker.shown(advice):
        with FileLock(logs / LOCK):  # or two drivers could both find a run missing from the queue
            queue = _queue()
            for run in list(tracker.unsettled.values()):
                if queued := queue.get(_job_name(run)):
                    jobs[run.id] = queued.id
                    tracker.say(f"{run.name} is in the queue already, as job {queued.id}")
                elif run.again or not (run.folder / MANIFEST).exists():
                    after = [jobs[upstream.id] for upstream in run.upstream if upstream.id in jobs]
                    jobs[run.id] = _submit(run, plan, site, after, logs)
                    tracker.say(f"{run.name} submitted as job {jobs[run.id]}")
                else:
                    tracker.settle(run, Outcome(run.name, "finished", run.folder, "meanwhile"))
        _watch(tracker, jobs, logs)
    return tracker.outcomes


def _submit(run: PlannedRun, plan: Plan, site: Resources, after: list[str], logs: Path) -> str:
    asked = plan.resources(run.step, site)
    executor = submitit.SlurmExecutor(
        logs, max_num_timeout=asked.timeouts, python=f"{shlex.quote(sys.executable)} -P"
    )
    executor.update_parameters(
        job_name=_job_name(run),
        comment=f"{plan.name}.{run.name}",
        partition=asked.partition,
        account=asked.account,
        time=asked.time,
        mem=asked.memory,
        cpus_per_task=asked.cpus,
        gres=f"gpu:{asked.gpus}" if asked.gpus else None,
        dependency=":".join(["afterok", *dict.fromkeys(after)]) if after else None,
        signal_delay_s=NOTICE_SECONDS,
        stderr_to_stdout=True,
        srun_args=[f"--cpus-per-task={asked.cpus}"],  # some versions do not pass it on
        additional_parameters={"requeue": True, "kill-on-invalid-dep": "yes"}
        | {flag: value == "true" or value for flag, value in asked.options.items()},
    )
    variables = dict.fromkeys(("OMP_NUM_THREADS", "LOKY_MAX_CPU_COUNT"), str(asked.cpus))
    if asked.offline and not any(found.streamed for _, found in run.inputs):
        variables["HF_HUB_OFFLINE"] = "1"  # what it needs was fetched; do not wait for the hub
    run.folder.mkdir(parents=True, exist_ok=True)
    (run.folder / FAILURE).unlink(missing_ok=True)
    if run.again:  # here and not in the job, which would lose its checkpoint at each requeue
        with FileLock(run.folder / LOCK):
            reset_run(run.folder)
    try:
        return executor.submit(Job(order_for(run, plan.name) | {"again": False}, variables)).job_id
    except submitit.core.utils.FailedJobError as error:
        raise UserError(f"Slurm refused {run.name}: {' '.join(str(error).split())}") from None


def _watch(tracker: RunTracker, jobs: dict[str, str], logs: Path) -> None:
    started = time.monotonic()
    gone_since: dict[PlannedRun, float] = {}
    while tracker.unsettled:
        time.sleep(min(_LONGEST_POLL, 1 + (time.monotonic() - started) / 60))
        try:
            queue = _queue()
        except UserError as error:  # a busy controller is no reason to give up
            tracker.update([str(error)])
            continue
        lines, waiting = [], []
        for run in list(tracker.unsettled.values()):
            job = jobs[run.id]
            if (queued := queue.get(_job_name(run))) and queued.state == "RUNNING":
                lines.append(f"{run.name}: {activity(run.folder)} [job {job}]")
            elif queued:
                waiting.append(queued.reason if queued.state == "PENDING" else queued.state)
            elif (run.folder / MANIFEST).exists():
                tracker.settle(run, finished(run, f"as job {job}"))
            elif outcome := tracker.blocked(run):
                tracker.settle(run, outcome)
            elif not tracker.must_wait(run):
                gone_for = time.monotonic() - gone_since.setdefault(run, time.monotonic())
                if gone_for > _PATIENCE or (run.folder / FAILURE).exists():
                    unknown = f"as job {job} ended early; see {logs / f'{job}_0_log.out'}"
                    tracker.settle(run, failed(run, unknown))
        if waiting:
            lines.append(f"{len(waiting)} waiting ({', '.join(sorted(set(waiting)))})")
        tracker.update(lines)


def _queue() -> dict[str, _Queued]:
    """This user's jobs that have not ended, by name."""
    command = ["squeue", "--all", "--noheader", "--user", getpass.getuser(), "-o", "%i|%T|%r|%j"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise UserError(f"Slurm does not answer: {' '.join(done.stderr.split())}")
    rows = (line.split("|", 3) for line in done.stdout.splitlines() if line.count("|") >= 3)
    return {name: _Queued(*job) for *job, name in rows}


def _job_name(run: PlannedRun) -> str:
    return f"{_prefix(run.folder.parents[1])}-{run.id}"


def _prefix(out: Path) -> str:
    return f"tcsnb-{digest_of(str(out.resolve()))[:8]}"


def _cancel(out: Path) -> str:
    return f"scancel $(squeue --me -h -o '%i %j' | awk '/{_prefix(out)}/ {{print $1}}')"
