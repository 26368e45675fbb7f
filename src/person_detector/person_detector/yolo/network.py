"""What both ways of running YOLO have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from gait_common import boxes as box_geometry
from gait_common.limits import MAX_PEOPLE

PROTOTYPE_STRIDE = 4


@dataclass(frozen=True)
class MaskLogits:
    values: np.ndarray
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

    def canvas_size(self, image_size: tuple[int, int]) -> tuple[int, int]: ...

    def find(self, canvas: np.ndarray, min_score: float) -> Candidates: ...


def suppress_duplicates(boxes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """NMS. Even an NMS-free model now and then gives one person twice."""
    kept = cv2.dnn.NMSBoxes(box_geometry.to_xywh(boxes).tolist(), scores.tolist(), 0.0, 0.7)
    return np.array(kept, int).ravel()[:MAX_PEOPLE]
