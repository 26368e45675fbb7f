"""One thread budget: only the networks get a pool. Idle pools spin, and starve the other nodes."""

import os

import cv2
from threadpoolctl import threadpool_limits


def limit_library_threads() -> None:
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threadpool_limits(1)
    cv2.setNumThreads(1)
