"""Does one run, in a process of its own: `python -m tcsnb.runs.worker`, with the job on stdin."""

import json
import logging
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TextIO

import papermill
from filelock import FileLock, Timeout
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError

from tcsnb.errors import UserError
from tcsnb.store import run as files
from tcsnb.store.atomic import full_disk, read_json, remove, saving, write_json
from tcsnb.store.manifest import (
    added_files,
    read_manifest,
    reset_run,
    result_files,
    source_commit,
    write_manifest,
)
from tcsnb.store.parent_watch import end_with_parent
from tcsnb.store.snapshot import Snapshot


class _OwnKernel(AsyncKernelManager):
    """This very Python, whatever kernels the user has registered, and no TCP port if possible."""

    sockets = ""
    latest: Any = None

    def __init__(self, **options: Any) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)
        if os.name == "posix":
            self.transport, self.ip = "ipc", str(Path(self.sockets, "k"))
        _OwnKernel.latest = self

    @classmethod
    def abandon(cls) -> None:
        """End the kernel before our lock goes, or it could write into the next attempt's folder."""
        if cls.latest and cls.latest.provisioner and (process := cls.latest.provisioner.process):
            process.kill()
        if cls.sockets:
            shutil.rmtree(cls.sockets, ignore_errors=True)


class _Watcher:
    """Knows which cell is running; the notebook saved after a kernel dies does not."""

    def __init__(self, between_cells: Callable[[], object]) -> None:
        self.number, self.source = 0, ""
        self.error: dict[str, Any] | None = None
        self._between_cells = between_cells

    def started(self, cell: Any, **_: Any) -> None:
        self.number, self.source = self.number + 1, cell.source
        self._between_cells()

    def failed(self, execute_reply: dict[str, Any], **_: Any) -> None:
        self.error = execute_reply["content"]

    def place(self) -> str:
        first_line = self.source.strip().partition("\n")[0][:60]
        return f"cell In [{self.number}] (`{first_line}`)" if self.number else "the start"


class _Inputs:
    """Notes which of a run's inputs are no longer what its identity says."""

    def __init__(self, job: dict[str, Any]) -> None:
        self.changed: set[str] = set()
        self._snapshots = [(Snapshot(**e["snapshot"]), e["declared"]) for e in job["inputs"]]
        self._mark = Path(job["folder"], files.INPUT_CHANGED)
        upstream = (read_manifest(Path(folder)) or {} for folder in job["upstream"])
        if not all(manifest.get("reusable", True) for manifest in upstream):
            self.changed.add("An earlier step's input")

    def look(self, declared_only: bool = False) -> set[str]:
        chosen = (each for each, declared in self._snapshots if declared or not declared_only)
        return {file for snapshot in chosen if (file := snapshot.changed_file())}

    def check(self) -> None:
        self.changed |= self.look()
        if self.changed:
            self._mark.touch()


def do_run(job: dict[str, Any]) -> bool:
    folder = Path(job["folder"])
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / files.LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print("waiting for another process that is doing this run", flush=True)
        lock.acquire()
    try:
        if (folder / files.MANIFEST).exists() and not job["again"]:
            return True
        afresh = job["again"] or (folder / files.INPUT_CHANGED).exists()
        reset_run(folder, keep=[] if afresh else [files.LOG, *files.RESUMED_FROM])
        with (folder / files.LOG).open("a", encoding="utf-8") as log:
            return _execute(job, folder, log)
    finally:
        lock.release()


def _execute(job: dict[str, Any], folder: Path, log: TextIO) -> bool:
    started, clock, commit = _now(), time.monotonic(), source_commit()
    print(f"--- {job['manifest']['notebook']}, started {started}", file=log, flush=True)
    inputs, added = _Inputs(job), added_files(folder)
    watcher = _Watcher(inputs.check)
    if edited := inputs.look(declared_only=True):
        cause: str | None = f"{min(edited)} has changed since the plan started. Run the plan again."
    else:
        cause = _run_notebook(job, folder, log, watcher)
        inputs.check()
    (folder / files.PROGRESS).unlink(missing_ok=True)
    if cause:
        print(*(watcher.error or {}).get("traceback", []), sep="\n", file=log)
        print(f"Failed at {watcher.place()}: {cause}", file=log)
        write_json(folder / files.FAILURE, {"place": watcher.place(), "cause": cause})
        return False
    metrics = read_json(folder / files.METRICS) if (folder / files.METRICS).exists() else {}
    if inputs.changed:  # it may have taken hours, so it is kept, but for this report only
        names = ", ".join(sorted(Path(path).name for path in inputs.changed))
        caveat = f"{names} changed while the plan ran, so the next run of it does this step again."
        if inputs.look() - inputs.look(declared_only=True):
            caveat += " If a step writes there, give its parameter the type OutputPath."
        metrics["caveats"] = [*metrics.get("caveats", []), caveat]
    write_json(folder / files.METRICS, metrics)
    facts = read_json(folder / files.FACTS) if (folder / files.FACTS).exists() else {}
    times = {"started": started, "finished": _now(), "seconds": round(time.monotonic() - clock, 1)}
    written = sorted(result_files(folder) - added)
    outcome = {"commit": commit, **times, "files": written, "reusable": not inputs.changed}
    write_manifest(folder, {"device": None, **facts, **job["manifest"], **outcome})
    for name in files.SPENT:
        remove(folder / name)
    return True


def _run_notebook(job: dict[str, Any], folder: Path, log: TextIO, watcher: _Watcher) -> str | None:
    """Why the notebook did not reach its end, or None if it did."""
    os.chdir(folder)  # files that a notebook writes land in its run
    try:
        with tempfile.TemporaryDirectory() as _OwnKernel.sockets:
            notebook = Path(_OwnKernel.sockets, files.NOTEBOOK)
            notebook.write_text(job["notebook"], encoding="utf-8")
            papermill.execute_notebook(
                str(notebook).replace("{", "{{").replace("}", "}}"),  # a template, to papermill
                files.NOTEBOOK,
                job["arguments"],
                kernel_name="python3",
                language="python",
                progress_bar=False,
                stdout_file=log,
                stderr_file=log,
                start_timeout=300,
                kernel_manager_class=_OwnKernel,
                on_cell_execute=watcher.started,
                on_cell_error=watcher.failed,
                store_widget_state=False,
            )
    except DeadKernelError:
        advice = " If so, double gradient_accumulation." * (
            "gradient_accumulation" in job["arguments"]
        )
        return f"the kernel died. It may have been killed for want of memory.{advice}"
    except papermill.PapermillExecutionError as error:
        # After an error in displaying, the later cells have run too.
        watcher.number, watcher.source = error.exec_count, error.source
        if error.ename == "UserError":
            return error.evalue
        return full_disk(folder, error.evalue) or f"{error.ename}: {error.evalue}"
    if watcher.error and watcher.error["ename"] == "SystemExit":  # a success, to papermill
        return "the notebook called exit before its end."
    return None


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


if __name__ == "__main__":
    logging.getLogger("papermill").setLevel(logging.ERROR)
    order = json.loads(sys.stdin.readline())
    end_with_parent(_OwnKernel.abandon)
    try:
        with saving(Path(order["folder"])):
            sys.exit(0 if do_run(order) else 1)
    except UserError as error:
        sys.exit(str(error))
