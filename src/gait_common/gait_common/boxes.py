"""Box geometry. A box is (left, top, right, bottom) in source pixels; many are shaped (n, 4)."""

from collections.abc import Sequence

import numpy as np

CLEAR_OVERLAP = 0.15
"""Someone with no more than this share of their box covered is in clear view."""
LEAST_WALKER_HEIGHT = 60
"""Pixels. By default, a smaller person gives no silhouette."""


def stack(boxes: Sequence[np.ndarray]) -> np.ndarray:
    return np.array(boxes, float).reshape(-1, 4)


def from_xywh(xywh: Sequence[float] | np.ndarray) -> np.ndarray:
    values = np.asarray(xywh, float)
    return np.concatenate([values[..., :2], values[..., :2] + values[..., 2:]], axis=-1)


def to_xywh(boxes: np.ndarray) -> np.ndarray:
    return np.concatenate([boxes[..., :2], sizes(boxes)], axis=-1)


def as_tuple(box: np.ndarray) -> tuple[float, float, float, float]:
    """x, y, width and height, for users."""
    left, top, right, bottom = box.tolist()
    return left, top, right - left, bottom - top


def sizes(boxes: np.ndarray) -> np.ndarray:
    return boxes[..., 2:] - boxes[..., :2]


def body_size(size: np.ndarray) -> float:
    """The body's height in pixels; a near person's box shows only part of it."""
    return max(size[1], 1.5 * size[0], 8.0)


def centres(boxes: np.ndarray) -> np.ndarray:
    return (boxes[..., 2:] + boxes[..., :2]) / 2


def areas(boxes: np.ndarray) -> np.ndarray:
    sides = np.maximum(sizes(boxes), 0)
    return sides[..., 0] * sides[..., 1]


def clipped(boxes: np.ndarray, image_size: tuple[int, int]) -> np.ndarray:
    return np.minimum(np.maximum(boxes, 0), (*image_size, *image_size))


def moved(box: np.ndarray, camera_motion: np.ndarray) -> np.ndarray:
    """Where the background carries a box."""
    return (box.reshape(2, 2) @ camera_motion[:, :2].T + camera_motion[:, 2]).ravel()


def intersections(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    low = np.maximum(first[:, None, :2], second[None, :, :2])
    high = np.minimum(first[:, None, 2:], second[None, :, 2:])
    sides = np.maximum(high - low, 0)
    return sides[..., 0] * sides[..., 1]


def iou(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    shared = intersections(first, second)
    return shared / np.maximum(areas(first)[:, None] + areas(second)[None] - shared, 1e-9)


def overlaps(boxes: np.ndarray) -> np.ndarray:
    """Per box, the largest share of it that is covered by someone who is not clearly behind."""
    covered = intersections(boxes, boxes) / np.maximum(areas(boxes)[:, None], 1e-9)
    np.fill_diagonal(covered, 0)
    # On the same ground, someone whose feet are higher in the image stands further away.
    behind = boxes[None, :, 3] < (boxes[:, 3] - 0.15 * sizes(boxes)[:, 1])[:, None]
    return np.where(behind, 0, covered).max(axis=1, initial=0)


def cut_edges(box: np.ndarray, image_size: tuple[int, int], slack: float = 0.0) -> np.ndarray:
    """Whether the image ends at the box's left, top, right and bottom, or within `slack` of its
    width or height of them."""
    margin = np.maximum(np.maximum(0.006 * np.array(image_size), 1.5), slack * sizes(box))
    return np.concatenate([box[..., :2] <= margin, box[..., 2:] >= image_size - margin], axis=-1)


def shows_walk(box: np.ndarray, image_size: tuple[int, int]) -> bool:
    """Gait does without the head, but not without the feet or a side."""
    left, _, right, bottom = cut_edges(box, image_size)
    return not (left or right or bottom)


def prominence(boxes: np.ndarray, image_size: tuple[int, int]) -> np.ndarray:
    """Large and central: where someone stands who presents themselves to a robot."""
    off_centre = np.abs(centres(boxes)[:, 0] / image_size[0] - 0.5)
    return np.sqrt(areas(boxes)) * (1 - off_centre)
