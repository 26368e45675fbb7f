"""Notices that nothing has moved since a scan that found nobody."""

import cv2
import numpy as np

from gait_common.rotation import turned_image
from person_detector.regions import shrink

CELLS = (80, 80)
"""The smallest person whom a scan finds still covers several."""
NOISE = 20
"""Levels by which a cell may differ. Chosen on the KTH clips, which are noisy."""
SURELY_EMPTY = 4
"""Scans in a row. One or two may have missed someone."""


class EmptyView:
    """A robot that waits in an empty room need not search it in every frame."""

    def __init__(self, is_patient: bool = False) -> None:
        """A patient one overlooks motion too, once the view is surely empty."""
        self._is_patient, self._empty_scans = is_patient, 0
        self._cells: np.ndarray | None = None

    def update(self, image: np.ndarray, is_empty: bool) -> None:
        """`image` is upright."""
        self._empty_scans = self._empty_scans + 1 if is_empty else 0
        if not (is_empty and self.is_still(image)):
            self._cells = shrink(image, CELLS) if is_empty else None

    def is_still(self, image: np.ndarray, rotation: int = 0) -> bool:
        if self._cells is None:
            return False
        if self._is_patient and self._empty_scans >= SURELY_EMPTY:
            return True
        cells = turned_image(shrink(image, CELLS), rotation)
        return cv2.norm(cells, self._cells, cv2.NORM_INF) <= NOISE
