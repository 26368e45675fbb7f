"""Only the networks get a pool of threads. Other pools spin when idle, and starve them."""

import os

import cv2
from threadpoolctl import threadpool_limits


def limit_library_threads() -> None:
    """For a process of our own: the libraries that are loaded, and those still to come."""
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threadpool_limits(1)
    cv2.setNumThreads(1)
