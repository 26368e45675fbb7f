"""What both ways of running YOLO have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from gait_common import boxes as box_geometry
from gait_common.limits import MAX_PEOPLE

PROTOTYPE_STRIDE = 4
END_TO_END_IOU, DENSE_IOU = 0.7, 0.55


@dataclass(frozen=True)
class MaskLogits:
    values: np.ndarray
    spill: float
    """Cells by which the mask reaches beyond the body on every side."""
    origin: tuple[int, int] = (0, 0)
    """Where the grid's top left corner lies on the canvas."""


@dataclass(frozen=True)
class Candidates:
    """People on the network's canvas, best first."""

    boxes: np.ndarray
    scores: np.ndarray
    feature_map: np.ndarray | None
    """Shaped (channels, rows, columns), at stride 8."""
    masks: Callable[[list[int]], list[MaskLogits]]
    """Computes the masks of the people with these indices."""


class YoloNetwork(Protocol):
    device: str
    has_masks: bool
    window_size: tuple[int, int]
    """The canvas for a look around one person."""

    def canvas_size(self, image_size: tuple[int, int]) -> tuple[int, int]: ...

    def find(self, canvas: np.ndarray, min_score: float) -> Candidates: ...


def merge_duplicates(
    boxes: np.ndarray, scores: np.ndarray, end_to_end: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The indices to keep, best first, and their boxes.

    Even an NMS-free model now and then gives a person twice. Any other gives them many times, and
    the mean of those boxes is steadier than the best one.
    """
    same = END_TO_END_IOU if end_to_end else DENSE_IOU
    found = cv2.dnn.NMSBoxes(box_geometry.to_xywh(boxes).tolist(), scores.tolist(), 0.0, same)
    kept = np.array(found, int).ravel()[:MAX_PEOPLE]
    kept = kept[~_is_upper_half_of_another(boxes[kept], scores[kept])]
    if end_to_end:
        return kept, boxes[kept]
    votes = (box_geometry.iou(boxes[kept], boxes) > same) * scores**2
    votes[range(len(kept)), kept] = scores[kept] ** 2  # An empty box does not overlap itself.
    return kept, votes @ boxes / votes.sum(axis=1, keepdims=True)


def _is_upper_half_of_another(boxes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    heights, areas = box_geometry.sizes(boxes)[:, 1], box_geometry.areas(boxes)
    is_inside = (box_geometry.intersections(boxes, boxes) > 0.9 * areas[:, None]) & (
        areas[:, None] < areas
    )
    has_same_head = np.abs(boxes[:, None, 1] - boxes[:, 1]) < 0.08 * heights
    is_half_or_more = heights[:, None] > 0.45 * heights
    is_doubtful = scores[:, None] < np.minimum(2 * scores, 0.7)
    return (is_inside & has_same_head & is_half_or_more & is_doubtful).any(axis=1)
