"""Doing runs on this machine, several at a time, each as soon as those before it are finished."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.live import Live
from rich.text import Text

from tcsnb.runs.graph import PlannedRun
from tcsnb.store.atomic import read_json
from tcsnb.store.progress import clock
from tcsnb.store.run import FAILURE, LOG, PROGRESS

_POLL_SECONDS, _LINE_SECONDS = 0.1, 30


@dataclass(frozen=True)
class Outcome:
    name: str
    state: str  # finished, reused, failed, blocked; in a dry run, pending
    folder: Path
    message: str = ""


class _Worker:
    def __init__(self, run: PlannedRun, plan: str, threads: int | None) -> None:
        self.run, self.started = run, time.monotonic()
        self._output = tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace")  # noqa: SIM115
        limits = {} if threads is None else {"OMP_NUM_THREADS": str(threads)}
        self.process = subprocess.Popen(
            # -P: a stray `random.py` in the user's folder must not be imported.
            [sys.executable, "-P", "-m", "tcsnb.runs.worker"],
            stdin=subprocess.PIPE,
            stdout=self._output,
            stderr=subprocess.STDOUT,
            env={**_environment(), **limits},
            start_new_session=True,  # Ctrl-C is the driver's to handle
        )
        assert self.process.stdin is not None
        self.process.stdin.write(json.dumps(_job(run, plan)).encode() + b"\n")
        self.process.stdin.flush()

    def status(self) -> str:
        doing = "running"
        with suppress(OSError):
            doing = (self.run.folder / PROGRESS).read_text(encoding="utf-8") or doing
        return f"{self.run.name}: {doing} [{clock(time.monotonic() - self.started)}]"

    def end(self) -> Outcome:
        """Stop it if it still runs, and say how it went."""
        self.process.communicate()  # closing its input tells it to stop
        with self._output:
            self._output.seek(0)
            output = self._output.read().strip()
        run = self.run
        if self.process.returncode == 0:
            took = clock(time.monotonic() - self.started)
            return Outcome(run.name, "finished", run.folder, f"in {took}")
        if (run.folder / FAILURE).exists():
            failure = read_json(run.folder / FAILURE)
            cause = f"at {failure['place']} of {run.step.notebook.path.name}: {failure['cause']}"
        else:
            last_line = output.rpartition("\n")[2]
            cause = f"with exit status {self.process.returncode}: {last_line}"
        return Outcome(run.name, "failed", run.folder, f"{cause}\n  Log: {run.folder / LOG}")


def execute(plan: str, pending: list[PlannedRun], jobs: int) -> dict[str, Outcome]:
    """The outcome of each run, by its id. A failure stops only the runs that need its result."""
    console = Console(stderr=True, soft_wrap=True, markup=False, highlight=False)
    waiting: dict[str, PlannedRun] = {}
    for run in pending:
        waiting.setdefault(run.id, run)  # two steps may be the same run
    unsettled, total = set(waiting), len(waiting)
    outcomes: dict[str, Outcome] = {}
    workers: list[_Worker] = []
    jobs = min(jobs, max(total, 1))
    threads = max(1, _cores() // jobs) if jobs > 1 else None
    last_line = time.monotonic()

    def settle(run: PlannedRun, outcome: Outcome) -> None:
        outcomes[run.id] = outcome
        unsettled.remove(run.id)
        console.print(f"[{len(outcomes)}/{total}] {run.name} {outcome.state} {outcome.message}")

    with Live(console=console, transient=True, redirect_stdout=False) as live:
        try:
            while unsettled:
                for run in list(waiting.values()):
                    if len(workers) == jobs:
                        break
                    if any(upstream.id in unsettled for upstream in run.upstream):
                        continue
                    del waiting[run.id]
                    ended = [outcomes[u.id] for u in run.upstream if u.id in outcomes]
                    if lost := [outcome.name for outcome in ended if outcome.state != "finished"]:
                        settle(run, Outcome(run.name, "blocked", run.folder, f"by {lost[0]}"))
                    else:
                        console.print(f"{run.name} started in {run.folder}")
                        workers.append(_Worker(run, plan, threads))
                time.sleep(_POLL_SECONDS)
                for worker in [worker for worker in workers if worker.process.poll() is not None]:
                    workers.remove(worker)
                    settle(worker.run, worker.end())
                status = "\n".join(worker.status() for worker in workers)
                live.update(Text(status))
                if not console.is_terminal and time.monotonic() - last_line >= _LINE_SECONDS:
                    console.print(status)
                    last_line = time.monotonic()
        except KeyboardInterrupt:
            console.print("Interrupted. The same command goes on from the last checkpoint.")
            raise
        finally:
            for worker in workers:
                worker.end()
    return outcomes


def _job(run: PlannedRun, plan: str) -> dict[str, object]:
    return {
        "folder": str(run.folder),
        "notebook": str(run.step.notebook.path),
        "arguments": run.arguments,
        "again": run.again,
        "manifest": {
            "id": run.id,
            "plan": plan,
            "step": run.step.name,
            "notebook": run.step.notebook.path.name,
            "parameters": run.shown,
            "seed": run.shown.get("seed"),
            "identity": run.identity,
        },
    }


def _environment() -> dict[str, str]:
    """A run works in its own folder, so the data folder's path must not be relative."""
    data = os.environ.get("TCSNB_DATA")
    return {
        **os.environ,
        **({"TCSNB_DATA": str(Path(data).expanduser().resolve())} if data else {}),
    }


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
