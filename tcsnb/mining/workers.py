"""An ordered map over worker processes that reads only a little ahead of its results."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from itertools import chain, islice
from typing import TypeVar

# Unlike multiprocessing, loky does not import the caller's script again in each worker, so it
# works from a notebook and from a script with no `__main__` guard.
from joblib.externals.loky import ProcessPoolExecutor

Job = TypeVar("Job")
Result = TypeVar("Result")

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def map_in_order(
    function: Callable[[Job], Result], jobs: Iterable[Job], workers: int
) -> Generator[Result, None, None]:
    """Yield `function(job)` for each job. One worker, or one job, stays in this process."""
    jobs = iter(jobs)
    first = list(islice(jobs, workers))
    if len(first) < 2:
        yield from map(function, chain(first, jobs))
        return
    pool = ProcessPoolExecutor(
        len(first), initializer=_start, initargs=(os.getpid(),), env=_ONE_THREAD
    )
    pending = deque(pool.submit(function, job) for job in first)
    try:
        for job in jobs:
            pending.append(pool.submit(function, job))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(kill_workers=bool(pending))


def _start(parent: int) -> None:
    def end_as_an_orphan() -> None:  # a killed parent cannot tell its pool to stop
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":  # on Windows, a launcher may stand between the two
        threading.Thread(target=end_as_an_orphan, daemon=True).start()
    # spaCy imports torch if it can, which costs each worker seconds and hundreds of megabytes.
    sys.modules.setdefault("torch", None)  # type: ignore[arg-type]
