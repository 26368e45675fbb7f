"""Coats, bags, cameras and damage, put on clean silhouettes.

Each is drawn once for a set, and whoever is walking, so that none can be learned as identity.
"""

import cv2
import numpy as np

from gait_common.silhouette_bits import HEIGHT, WIDTH
from gait_identifier.silhouettes.alignment import align, centred
from gait_identifier.silhouettes.cuts import SLACK, below

HIP = 36
SIZE_ERROR = 0.035
"""Of a body's estimated height when its top is hidden: for the walk, and again for each frame."""


def _recentred(stack: np.ndarray) -> np.ndarray:
    return centred(stack.transpose(2, 0, 1)).transpose(1, 2, 0)


def _in_a_coat(stack: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Widens the body from hood or collar to hem, and fills the gaps that cloth would hang over."""
    collar, hem = random.integers(5, 13), random.integers(32, 54)
    left, right = random.integers(0, 3, 2)
    kernel = np.ones((1, left + right + 1), np.uint8)
    coat = cv2.dilate(stack, kernel, anchor=(int(left), 0))
    coat = cv2.morphologyEx(coat, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)).reshape(stack.shape)
    legs = coat[HIP:]
    legs[:] = np.maximum.accumulate(legs, 1) & np.maximum.accumulate(legs[:, ::-1], 1)[:, ::-1]
    dressed = stack.copy()
    dressed[collar:hem] = coat[collar:hem]
    return dressed


def _with_a_bag(stack: np.ndarray, random: np.random.Generator) -> np.ndarray:
    row = int(random.integers(16, 42))
    reach = stack[row].sum() / stack.shape[2] / 2 + random.uniform(-2, 2)
    centre = int(WIDTH / 2 + random.choice((-1, 1)) * reach), row
    axes = int(random.integers(2, 6)), int(random.integers(4, 9))
    bag = np.zeros((HEIGHT, WIDTH), np.uint8)
    cv2.ellipse(bag, centre, axes, random.uniform(-20, 20), 0, 360, 1, -1)
    return _recentred(stack | bag[..., None])


def _from_a_tilted_camera(stack: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """From below the body tapers upwards, from above downwards, and off centre it leans."""
    taper, lean = random.uniform(-1.6, 1.6), random.normal(0, 0.9)
    corners = np.array([[0, 0], [WIDTH, 0], [WIDTH, HEIGHT], [0, HEIGHT]], np.float32)
    moved = corners.copy()
    moved[:, 0] += taper * np.array([1, -1, 1, -1]) + lean * np.array([1, 1, -1, -1])
    matrix = cv2.getPerspectiveTransform(corners, moved)
    return (cv2.warpPerspective(stack * np.uint8(255), matrix, (WIDTH, HEIGHT)) > 127).view(
        np.uint8
    )


def _partly_erased(stack: np.ndarray, random: np.random.Generator) -> np.ndarray:
    height, width = random.integers(3, 12), random.integers(3, 14)
    top, left = random.integers(4, HEIGHT - height), random.integers(10, 34) - width // 2
    frames = random.random(stack.shape[2]) < random.uniform(0.3, 1)
    erased = stack.copy()
    erased[top : top + height, left : left + width, frames] = 0
    return erased


def _blotches(stack: np.ndarray, random: np.random.Generator, cell: int) -> np.ndarray:
    """Smooth noise from 0 to 1."""
    coarse = random.random((len(stack) // cell, WIDTH // cell, stack.shape[2]), np.float32)
    return cv2.resize(coarse, (WIDTH, len(stack))).reshape(stack.shape)


def _with_holes(stack: np.ndarray, random: np.random.Generator) -> np.ndarray:
    top = random.integers(0, 50)
    band, holed = slice(top, top + random.integers(10, 40)), stack.copy()
    holed[band] &= _blotches(stack, random, 4)[band] > random.uniform(0.15, 0.35)
    return holed


def _with_a_detectors_edges(stack: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """YOLO's masks come from a coarse grid: rounder, thick at the neck, fatter on small people."""
    padded = np.pad(stack, ((4, 4), (0, 0), (0, 0)))
    gap = np.ones((random.integers(0, 4) * 2 + 1, 1), np.uint8)
    filled = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, gap).astype(np.float32)
    blurred = cv2.GaussianBlur(filled, (0, 0), random.uniform(0.7, 1.5)).reshape(padded.shape)
    level = random.uniform(0.25, 0.55) + 0.4 * (_blotches(padded, random, 8) - 0.5)
    masks = (blurred > level).astype(np.uint8).transpose(2, 0, 1)
    aligned = [align(np.ascontiguousarray(mask)) for mask in masks]
    return np.dstack([stack[..., i] if s is None else s for i, s in enumerate(aligned)])


AUGMENTATIONS = (
    (_in_a_coat, 0.2),
    (_with_a_bag, 0.15),
    (_from_a_tilted_camera, 0.15),
    (_partly_erased, 0.15),
    (_with_holes, 0.1),
    (_with_a_detectors_edges, 0.25),
)


def augment(silhouettes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    # With frames as channels, OpenCV treats the whole set in one call.
    stack = silhouettes.transpose(1, 2, 0)
    for change, probability in AUGMENTATIONS:
        if random.random() < probability:
            stack = change(np.ascontiguousarray(stack), random).reshape(stack.shape)
    return stack.transpose(2, 0, 1)


def as_detected(silhouettes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    stack = np.ascontiguousarray(silhouettes.transpose(1, 2, 0))
    return _with_a_detectors_edges(stack, random).transpose(2, 0, 1)


def without_top(silhouettes: np.ndarray, cut: int, random: np.random.Generator) -> np.ndarray:
    """As the run time has them: of a size that is a little off, and at times cut a little lower."""
    if not cut:
        return silhouettes
    zooms = np.exp(random.normal(random.normal(0, SIZE_ERROR), SIZE_ERROR, len(silhouettes)))
    resized = [
        cv2.warpAffine(
            silhouette * np.uint8(255),
            np.array([[zoom, 0, WIDTH / 2 * (1 - zoom)], [0, zoom, (HEIGHT - 0.5) * (1 - zoom)]]),
            (WIDTH, HEIGHT),
        )
        for silhouette, zoom in zip(silhouettes, zooms, strict=True)
    ]
    lower = max(int(random.integers(-SLACK, SLACK)), 0)
    return below((np.stack(resized) > 127).view(np.uint8), cut + lower)
