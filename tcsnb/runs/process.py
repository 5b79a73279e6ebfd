"""A run's own process, as whoever started it sees it."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tcsnb.runs.planned_run import PlannedRun
from tcsnb.store.atomic import read_json
from tcsnb.store.manifest import read_manifest
from tcsnb.store.run import FAILURE, LOG, PROGRESS

Order = dict[str, Any]  # all that the worker needs to know, as JSON


@dataclass(frozen=True)
class Outcome:
    name: str
    state: str  # finished, reused, failed, blocked; in a dry run, pending
    folder: Path
    message: str = ""


class WorkerProcess:
    def __init__(self, order: Order, variables: Mapping[str, str]) -> None:
        self.started = time.monotonic()
        self._output = tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace")  # noqa: SIM115
        environment = {**os.environ, **variables}
        if data := environment.get("TCSNB_DATA"):  # a run works in its own folder
            environment["TCSNB_DATA"] = str(Path(data).expanduser().resolve())
        self.process = subprocess.Popen(
            # -P: a stray `random.py` in the user's folder must not be imported.
            [sys.executable, "-P", "-m", "tcsnb.runs.worker"],
            stdin=subprocess.PIPE,
            stdout=self._output,
            stderr=subprocess.STDOUT,
            env=environment,
            start_new_session=True,  # Ctrl-C is the driver's to handle
        )
        assert self.process.stdin is not None
        with suppress(BrokenPipeError):  # it died at once, and `end` says why
            self.process.stdin.write(json.dumps(order).encode() + b"\n")
            self.process.stdin.flush()

    def end(self) -> str | None:
        """Stop it if it still runs. Unless it succeeded, give its exit status and last words."""
        self.process.communicate()  # closing its input tells it to stop
        with self._output:
            self._output.seek(0)
            last_line = self._output.read().strip().rpartition("\n")[2]
        status = self.process.returncode
        return f"with exit status {status}: {last_line}" if status else None


def order_for(run: PlannedRun, plan: str) -> Order:
    return {
        "folder": str(run.folder),
        "notebook": run.step.notebook.content,
        "inputs": [
            {"declared": found.declared, "snapshot": asdict(found.snapshot)}
            for _, found in run.inputs
            if found.snapshot
        ],
        "upstream": [str(upstream.folder) for upstream in run.upstream],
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


def activity(folder: Path) -> str:
    with suppress(OSError):
        return (folder / PROGRESS).read_text(encoding="utf-8") or "running"
    return "running"


def finished(run: PlannedRun, message: str) -> Outcome:
    if not (read_manifest(run.folder) or {}).get("reusable", True):
        message += ", but an input changed meanwhile. Run the plan again."
    return Outcome(run.name, "finished", run.folder, message)


def failed(run: PlannedRun, otherwise: str) -> Outcome:
    """With the cause that its worker wrote down, if that got so far."""
    cause = otherwise
    if (run.folder / FAILURE).exists():
        failure = read_json(run.folder / FAILURE)
        cause = f"at {failure['place']} of {run.step.notebook.path.name}: {failure['cause']}"
    return Outcome(run.name, "failed", run.folder, f"{cause}\n  Log: {run.folder / LOG}")
