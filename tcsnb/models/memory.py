"""Settings of the whole process for batches that each have a new shape."""

import ctypes
import itertools
import os
import platform
from typing import Any

# oneDNN keeps a kernel for each new batch shape, and they splinter the heap. One layer's suffice.
TRAINING_KERNELS, PREDICTING_KERNELS = 64, 4
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from glibc's malloc.h
_KEPT_SHAPES, _batches_on_mps = 16, itertools.count(1)


def limit_kept_kernels(count: int) -> None:
    """The first call holds for the life of the process."""
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, str(count))


def keep_freed_memory() -> None:
    """Have glibc reuse large blocks; by default each step faults its tensors in page by page."""
    limit_kept_kernels(TRAINING_KERNELS)
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)


def expect_new_shape(device: Any) -> None:
    """Call before each batch. A GPU's libraries compile something for every shape that they see."""
    import torch  # the settings above come before its import

    if device.type == "cuda":
        torch.backends.cuda.enable_cudnn_sdp(False)  # the other fused kernels need no plan
    elif device.type == "mps" and next(_batches_on_mps) % _KEPT_SHAPES == 0:
        torch.mps.empty_cache()  # nothing else drops its compiled graphs
