"""Settings of the whole process that keep a CPU's memory in use, and in few pieces."""

import ctypes
import os
import platform

# oneDNN keeps a kernel for each new batch shape, and they splinter the heap. One layer's suffice.
TRAINING_KERNELS, PREDICTING_KERNELS = 64, 4
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from glibc's malloc.h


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
