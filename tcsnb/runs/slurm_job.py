"""What runs on a compute node."""

import signal
import time
from collections.abc import Mapping
from pathlib import Path

from submitit.helpers import DelayedSubmission

from tcsnb.runs.process import Order, WorkerProcess
from tcsnb.store.run import SAVE_NOW

NOTICE_SECONDS = 90  # Slurm signals so long before the time limit
_SAVING_SECONDS = 60


class Job:
    def __init__(self, order: Order, variables: Mapping[str, str]) -> None:
        self._order, self._variables = order, variables

    def __call__(self) -> None:
        # Slurm's notice reaches all of a job's processes. Ours inherit a deaf ear, and so can save.
        handler = signal.signal(signal.SIGUSR2, signal.SIG_IGN)
        worker = WorkerProcess(self._order, self._variables)
        signal.signal(signal.SIGUSR2, handler)
        worker.process.wait()
        if why := worker.end():
            raise RuntimeError(f"The run failed {why}")

    def checkpoint(self) -> DelayedSubmission:
        """submitit calls this on that notice, and then requeues the job."""
        request, deadline = (
            Path(self._order["folder"], SAVE_NOW),
            time.monotonic() + _SAVING_SECONDS,
        )
        request.touch()
        while request.exists() and time.monotonic() < deadline:
            time.sleep(0.5)
        return DelayedSubmission(self)
