"""Contenders timed in turns, so that a change in the machine's speed meets all of them alike.

Each has its own process, and so its own allocator and its own peak memory.
"""

import multiprocessing
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from multiprocessing.connection import Connection

import torch

Lap = Callable[[], None]  # a contender calls it before its first step and after every step


@dataclass
class Timing:
    seconds: list[float] = field(default_factory=list)  # one a step
    peak_gb: float = 0.0


def race(contenders: dict[str, Callable[[Lap], None]], device: torch.device) -> dict[str, Timing]:
    context = multiprocessing.get_context("spawn")
    waiting = {}
    for name, contender in contenders.items():
        waiting[name], theirs = context.Pipe()
        context.Process(target=_compete, args=(contender, theirs, device), daemon=True).start()
        theirs.close()
    for pipe in waiting.values():
        pipe.recv()
    timings = {name: Timing() for name in contenders}
    while waiting:
        for name, pipe in list(waiting.items()):
            if device.type == "cpu":
                time.sleep(0.25)  # the last contender's OpenMP threads spin for 0.2 s
            pipe.send(None)
            seconds, timings[name].peak_gb = pipe.recv()
            if seconds is None:
                del waiting[name]
            else:
                timings[name].seconds.append(seconds)
    return timings


def _compete(contender: Callable[[Lap], None], pipe: Connection, device: torch.device) -> None:
    started = 0.0

    def lap() -> None:
        nonlocal started
        if device.type != "cpu":
            torch.get_device_module(device).synchronize()
        pipe.send((time.perf_counter() - started, _peak_gb(device)))
        pipe.recv()
        started = time.perf_counter()

    contender(lap)
    pipe.send((None, _peak_gb(device)))


def _peak_gb(device: torch.device) -> float:
    if device.type == "cuda":
        return torch.cuda.max_memory_allocated(device) / 1e9
    if sys.platform == "win32":
        return float("nan")
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
