"""One training over several processes. The caller is rank 0, so a notebook needs no launcher.

The others run this module: `python -m tcsnb.training.distributed FOLDER RANK`.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import patch_environment
from torch import distributed

from tcsnb.errors import UserError
from tcsnb.models.hardware import Hardware
from tcsnb.store.parent_watch import end_with_parent

_JOB, _STORE = "job.pt", "store"


@contextmanager
def process_group(size: int, hardware: Hardware, work: Callable[..., Any]) -> Iterator[None]:
    """Have `size - 1` more processes call `work(hardware=their own)` while the block runs."""
    if size == 1:
        yield
        return
    _check_devices(size, hardware.device)
    threads = max(1, torch.get_num_threads() // size)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        torch.save((size, hardware, threads, work), folder / _JOB)
        workers = []
        for rank in range(1, size):
            command = [sys.executable, "-P", "-m", __name__, str(folder), str(rank)]
            workers.append(stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE)))
        # Joining the group would wait half an hour for a worker that failed to start.
        while len([*folder.glob("*.ready")]) < len(workers):
            _check_alive(workers)
            time.sleep(0.1)
        stack.enter_context(_joined(folder, 0, size, hardware.device, threads))
        try:
            yield
        except RuntimeError:
            time.sleep(1)  # a lost connection shows before the exit does
            _check_alive(workers)
            raise


def _check_devices(size: int, device: torch.device) -> None:
    if device.type not in ("cpu", "cuda"):
        raise UserError(f"Several processes need CUDA or the CPU, not {device}. Set processes=1.")
    if device.type == "cuda" and (device.index or size > torch.cuda.device_count()):
        raise UserError(
            f"processes={size} takes the first {size} GPUs, with device=auto or cuda. "
            f"This run sees {torch.cuda.device_count()}."
        )


def _check_alive(workers: list[subprocess.Popen]) -> None:
    for rank, worker in enumerate(workers, 1):
        if worker.poll():
            raise UserError(
                f"Process {rank} of the training ended with status {worker.returncode}. If it ran "
                "out of memory, raise gradient_accumulation or lower processes."
            )


@contextmanager
def _joined(
    folder: Path, rank: int, size: int, device: torch.device, threads: int
) -> Iterator[None]:
    """Join the group. Accelerate then finds it by the variables that its own launcher sets."""
    settings: dict[str, Any] = {"RANK": rank, "LOCAL_RANK": rank, "OMP_NUM_THREADS": threads}
    settings |= {"WORLD_SIZE": size, "LOCAL_WORLD_SIZE": size, "MASTER_ADDR": "127.0.0.1"}
    if sys.platform == "linux":  # all are on one machine, so nothing listens to the network
        settings |= {"GLOO_SOCKET_IFNAME": "lo", "NCCL_SOCKET_IFNAME": "lo"}
    threads_before = torch.get_num_threads()
    with patch_environment(**settings):
        torch.set_num_threads(threads)
        if device.type == "cuda":
            torch.cuda.set_device(device)
        distributed.init_process_group(
            "nccl" if device.type == "cuda" and distributed.is_nccl_available() else "gloo",
            store=distributed.FileStore(str(folder / _STORE), size),
            rank=rank,
            world_size=size,
        )
        try:
            yield
        finally:
            distributed.destroy_process_group()
            torch.set_num_threads(threads_before)


def _work(folder: Path, rank: int) -> None:
    # A pickle, as rank 0 has just written it to a folder that only this user can enter.
    size, hardware, threads, work = torch.load(folder / _JOB, "cpu", weights_only=False)
    if hardware.device.type == "cuda":
        hardware = replace(hardware, device=torch.device("cuda", rank))
    (folder / f"{rank}.ready").touch()
    with _joined(folder, rank, size, hardware.device, threads):
        work(hardware=hardware)


if __name__ == "__main__":
    end_with_parent()
    _work(Path(sys.argv[1]), int(sys.argv[2]))
