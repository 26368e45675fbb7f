"""Who gets a mask for gait, and when."""

import numpy as np

from gait_common import boxes as box_geometry
from gait_common.records import Attention
from person_detector.settings import DetectorSettings

SAME_PERSON_IOU = 0.3


class MaskBudget:
    """Spends `masks_per_second`, so that gait costs the same at any frame rate."""

    def __init__(self) -> None:
        self._saved = np.inf
        self._stamp = 0.0

    def choose(
        self,
        boxes: np.ndarray,
        image_size: tuple[int, int],
        stamp: float,
        settings: DetectorSettings,
        attention: Attention | None,
    ) -> list[int]:
        """Of those whose walk is in clear view: those who are asked for, and then the tallest.

        While the target is held, none is made unasked, and a place that stays empty costs as much.
        """
        if settings.masks_per_second == 0:
            return []
        earned = settings.masks_per_second * abs(stamp - self._stamp)
        self._saved, self._stamp = min(self._saved + earned, 2 * settings.mask_people), stamp
        is_clear = box_geometry.overlaps(boxes) <= box_geometry.CLEAR_OVERLAP
        order = np.argsort(-box_geometry.sizes(boxes)[:, 1]).tolist()
        is_held = attention is not None and attention.is_held
        if order and attention:
            fits = box_geometry.iou(attention.masks, boxes)
            asked = fits.argmax(axis=1)[fits.max(axis=1) >= SAME_PERSON_IOU].tolist()
            order = asked if is_held else asked + order
        walkers = [
            index
            for index in dict.fromkeys(order)
            if is_clear[index] and box_geometry.shows_walk(boxes[index], image_size)
        ][: settings.mask_people]
        cost = settings.mask_people if is_held else len(walkers)
        if not walkers or cost > self._saved:
            return []
        self._saved -= cost
        return walkers
