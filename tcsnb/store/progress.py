"""Progress of long work: occasional lines for a reader, and a file for whoever watches a run."""

import sys
import time
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import TextIO

Progress = Callable[[str, int, int], None]  # what is being done, units done, units in all (or 0)


def no_progress(activity: str, done: int, total: int) -> None:
    """The default of functions that can report progress."""


def in_notebook() -> bool:
    """There, standard error shows in red, and the cursor cannot be moved."""
    return type(sys.stderr).__module__.startswith("ipykernel")


class ProgressLines:
    """Prints a line every `interval` seconds, and keeps the latest in `file` every second."""

    def __init__(
        self, file: Path | None = None, stream: TextIO | None = None, interval: float = 30
    ) -> None:
        self._file, self._stream, self._interval = file, stream, interval
        self._activity, self._first_done, self._done = "", 0, 0
        self._started = self._printed = self._written = 0.0

    def __call__(self, activity: str, done: int, total: int) -> None:
        now = time.monotonic()
        if activity != self._activity or done < self._done:
            # The rate counts from here, as resumed work does not start at zero.
            self._activity, self._first_done = activity, done
            self._started = self._printed = now
        self._done = done
        line = f"{activity} {done:,}/{total:,}" if total else f"{activity} {done:,}"
        if self._first_done < done < total:
            left = (now - self._started) / (done - self._first_done) * (total - done)
            line += f", {clock(left)} left"
        if now - self._printed >= self._interval:
            print(line, file=self._stream or sys.stdout, flush=True)
            self._printed = now
        if self._file and now - self._written >= 1:
            self._file.write_text(line, encoding="utf-8")
            self._written = now


def clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
