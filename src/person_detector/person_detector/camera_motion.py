"""How the image moved between two frames, from corners that are not on people."""

import cv2
import numpy as np

from gait_common.records import NO_MOTION
from person_detector.regions import shrink

WORKING_SIDE = 192
FEWEST_CORNERS = 10


class CameraMotion:
    """Follows background corners, so that a pan is not taken for people moving."""

    def __init__(self) -> None:
        self._previous: tuple[np.ndarray, np.ndarray] | None = None

    def update(self, image: np.ndarray, people: np.ndarray) -> np.ndarray:
        """The 2x3 map from the previous image to this one; no motion if it cannot be told."""
        scale = min(WORKING_SIDE / max(image.shape[:2]), 1.0)
        height, width = (max(round(side * scale), 1) for side in image.shape[:2])
        grey = cv2.cvtColor(shrink(image, (width, height)), cv2.COLOR_BGR2GRAY)
        motion = self._since_previous(grey)
        motion[:, 2] /= scale
        background = np.ones_like(grey)
        for left, top, right, bottom in (people * scale).astype(int):
            background[top : bottom + 1, left : right + 1] = 0
        corners = cv2.goodFeaturesToTrack(grey, 60, 0.02, 8, mask=background)
        self._previous = None if corners is None else (grey, corners)
        return motion

    def _since_previous(self, grey: np.ndarray) -> np.ndarray:
        if self._previous is None or self._previous[0].shape != grey.shape:
            return NO_MOTION.copy()
        previous, corners = self._previous
        moved, found, _ = cv2.calcOpticalFlowPyrLK(
            previous, grey, corners, corners.copy(), winSize=(11, 11), maxLevel=3
        )
        found = found.ravel() == 1
        if found.sum() < FEWEST_CORNERS:
            return NO_MOTION.copy()
        motion, inliers = cv2.estimateAffinePartial2D(
            corners[found], moved[found], ransacReprojThreshold=1.0
        )
        if motion is None or inliers.sum() < max(FEWEST_CORNERS, found.sum() / 3):
            return NO_MOTION.copy()
        return motion
