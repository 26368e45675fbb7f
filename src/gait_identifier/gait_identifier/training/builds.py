"""More people from few: everyone in other builds, each of which counts as someone else."""

from functools import lru_cache

import cv2
import numpy as np

from gait_common.silhouette_bits import HEIGHT, WIDTH

JOINTS = (0, 11, 24, 36, 50, HEIGHT - 1)
"""The rows of the crown, neck, chest, hips, knees and soles."""


def rebuilt(
    silhouettes: np.ndarray, person: int, build: int, random: np.random.Generator
) -> np.ndarray:
    """With other lengths and widths, which are the same in every walk. Build 0 is their own."""
    if not build:
        return silhouettes
    stack = np.ascontiguousarray(silhouettes.transpose(1, 2, 0)) * np.uint8(255)
    warped = cv2.remap(stack, *_sources(person, build), cv2.INTER_LINEAR).reshape(stack.shape)
    # At a fixed level, the places where pixels round up would give the build away.
    return (warped > random.integers(70, 186)).view(np.uint8).transpose(2, 0, 1)


@lru_cache(maxsize=1024)
def _sources(person: int, build: int) -> tuple[np.ndarray, np.ndarray]:
    """The column and the row that each pixel comes from. Builds come in opposite pairs."""
    random, sign = np.random.default_rng([person, (build + 1) // 2]), (-1) ** build

    def clearly(least: float, most: float) -> float:
        return float(random.choice((-1, 1)) * random.uniform(least, most))

    shifts = [0, clearly(0.6, 1.2), random.normal(), clearly(1.5, 3), random.normal(), 0]
    log_widths = clearly(0.05, 0.1) + random.normal(0, 0.06, len(JOINTS))
    (rows, columns), middle = np.mgrid[:HEIGHT, :WIDTH], (WIDTH - 1) / 2
    across = middle + (columns - middle) * np.exp(sign * np.interp(rows, JOINTS, log_widths))
    down = rows + sign * np.interp(rows, JOINTS, shifts)
    return across.astype(np.float32), down.astype(np.float32)
