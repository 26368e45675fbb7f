"""Hints to glibc's allocator. Elsewhere they do nothing."""

import ctypes
import gc
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def release_freed_memory() -> None:
    """After a model is loaded or dropped, its scraps would otherwise stay resident."""
    gc.collect()
    if GLIBC:
        GLIBC.malloc_trim(0)


def share_one_heap() -> None:
    """Each new thread would otherwise keep freed blocks of its own."""
    if GLIBC:
        GLIBC.mallopt(M_ARENA_MAX, 1)


def keep_freed_memory() -> None:
    """For training, where unmapping the activations at every step costs a fifth of the time."""
    if GLIBC:
        GLIBC.mallopt(M_TRIM_THRESHOLD, 1 << 30)
        GLIBC.mallopt(M_MMAP_THRESHOLD, 1 << 30)
