"""A constant-velocity Kalman filter on a box. Noise is in body heights and seconds."""

import numpy as np

from gait_common import boxes

# Each is for the centre's x and y, the width and the height.
MEASUREMENT_SPREAD = np.array([0.03, 0.02, 0.06, 0.04])
WANDER = np.array([0.12, 0.08, 0.1, 0.08])
ACCELERATION = np.array([0.3, 0.08, 0.02, 0.08])
FIRST_SPEED_SPREAD = np.array([0.8, 0.15, 0.05, 0.15])

TAIL = 4.0
"""Student's degrees of freedom: a half-hidden person's box jumps further than a Gaussian allows."""
NEWCOMER_SPREAD = np.array([3.0, 0.5, 0.2, 0.6])
"""How widely the box of some other person could differ."""


def _measure(box: np.ndarray) -> np.ndarray:
    return np.concatenate([boxes.centres(box), boxes.sizes(box)], axis=-1)


class BoxFilter:
    """The four coordinates are independent, so each has a 2x2 covariance of its own."""

    def __init__(self, box: np.ndarray) -> None:
        self.value, self.speed = _measure(box), np.zeros(4)
        self._variance = (MEASUREMENT_SPREAD * self.scale) ** 2
        self._covariance = np.zeros(4)
        self._speed_variance = (FIRST_SPEED_SPREAD * self.scale) ** 2

    @property
    def scale(self) -> float:
        """The body's height; a near person's box shows only part of it."""
        return max(self.value[3], 1.5 * self.value[2], 8.0)

    @property
    def box(self) -> np.ndarray:
        half = np.maximum(self.value[2:], 2) / 2
        return np.concatenate([self.value[:2] - half, self.value[:2] + half])

    def predict(self, seconds: float, camera_motion: np.ndarray) -> None:
        self.value += seconds * self.speed
        centre = camera_motion[:, :2] @ self.value[:2] + camera_motion[:, 2]
        # The background's motion only approximates a near person's.
        self._variance[:2] += (0.2 * (centre - self.value[:2])) ** 2
        self.value[:2] = centre
        self.value[2:] *= np.hypot(*camera_motion[0, :2])
        push = (ACCELERATION * self.scale) ** 2 * seconds
        self._variance += seconds * (
            2 * self._covariance
            + seconds * (self._speed_variance + push / 3)
            + (WANDER * self.scale) ** 2
        )
        self._covariance += seconds * (self._speed_variance + push / 2)
        self._speed_variance += push

    def correct(self, box: np.ndarray, reliability: float) -> None:
        total = self._variance + (MEASUREMENT_SPREAD * self.scale / reliability) ** 2
        gain, speed_gain = self._variance / total, self._covariance / total
        innovation = _measure(box) - self.value
        self.value += gain * innovation
        self.speed += speed_gain * innovation
        self._speed_variance -= speed_gain * self._covariance
        self._covariance *= 1 - gain
        self._variance *= 1 - gain

    @staticmethod
    def log_odds(filters: list["BoxFilter"], detected: np.ndarray) -> np.ndarray:
        """(filters, boxes): that a box is the filter's person and not some other."""
        scales = np.array([f.scale for f in filters]).reshape(-1, 1, 1)
        values = np.array([f.value for f in filters]).reshape(-1, 1, 4)
        variances = np.array([f._variance for f in filters]).reshape(-1, 1, 4)
        spreads = np.sqrt(variances / scales**2 + MEASUREMENT_SPREAD**2)
        surprise = ((_measure(detected) - values) / scales / spreads) ** 2
        closeness = np.log(NEWCOMER_SPREAD / spreads).sum(axis=2)
        return closeness - (TAIL + 1) / 2 * np.log1p(surprise / TAIL).sum(axis=2)
