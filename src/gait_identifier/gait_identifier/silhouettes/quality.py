"""Which views of a person are fit for gait. Damage that two walks share is read as identity."""

from collections import deque
from enum import Enum

import cv2
import numpy as np

from gait_common import boxes
from gait_common.records import TrackView
from gait_identifier.settings import AccumulatorSettings
from gait_identifier.silhouettes.alignment import align
from gait_identifier.silhouettes.body_share import BodyShare, SteadyShare
from gait_identifier.silhouettes.cuts import LEAST_SHARE, MOST_SHARE, blank_rows

STRIDE_TIME = 0.6
"""About one step: within it a walker's legs take a clearly different shape."""
KNEES = 42
TRUNK, FEET = slice(12, 42), slice(-5, None)
MOST_FLICKER = 0.1
"""The share of the trunk that may be missing in a mean mask. CASIA-B's worst 5% have more."""
WIDEST_FEET = 22
"""Pixels. In CASIA-B's training walks the feet are 13 at most."""


class Rejection(Enum):
    OCCLUDED = "occluded"
    CUT_OFF = "cut off by the image's edge"
    TOO_NEAR = "seen only below the hips"
    TINY = "too small"
    MALFORMED = "blank or not a whole upright body"
    STANDING = "standing still"


def judge_box(
    track: TrackView, image_size: tuple[int, int], settings: AccumulatorSettings
) -> Rejection | None:
    """A body may lack its top, but neither its feet nor a side."""
    if track.overlap > settings.max_overlap:
        return Rejection.OCCLUDED
    if not boxes.shows_walk(track.box, image_size):
        return Rejection.CUT_OFF
    return Rejection.TINY if boxes.sizes(track.box)[1] < settings.min_height else None


def without_specks(mask: np.ndarray, lacks_top: bool) -> np.ndarray | None:
    """None if it is blank or in pieces."""
    count, labels, statistics, _ = cv2.connectedComponentsWithStats((mask > 0).astype(np.uint8))
    if count < 2:
        return None
    areas = statistics[:, cv2.CC_STAT_AREA] * (np.arange(count) > 0)
    # The image's edge parts the arms, and a leg, from the rest.
    joined = statistics[:, cv2.CC_STAT_TOP] <= statistics[areas.argmax(), cv2.CC_STAT_TOP]
    if (areas[joined].sum() if lacks_top else areas.max()) < 0.85 * areas.sum():
        return None
    return (areas > 0.02 * areas.max())[labels]


def as_silhouette(body: np.ndarray, share: float = 1.0) -> np.ndarray | None:
    """Aligned; None unless it is shaped like an upright person."""
    silhouette = align(body, share)
    return silhouette if silhouette is not None and 0.1 < silhouette.mean() / share < 0.48 else None


class MaskGate:
    """One walker's masks, in their order, to silhouettes."""

    def __init__(self, body_share: BodyShare) -> None:
        self._body_share, self._steady = body_share, SteadyShare()

    def judge(self, mask: np.ndarray, stamp: float, lacks_top: bool) -> np.ndarray | Rejection:
        if (body := without_specks(mask, lacks_top)) is None:
            return Rejection.MALFORMED
        share = 1.0
        if lacks_top:
            share = min(self._steady.update(stamp, self._body_share.of(body)), MOST_SHARE)
        if share < LEAST_SHARE:
            return Rejection.TOO_NEAR
        return Rejection.MALFORMED if (one := as_silhouette(body, share)) is None else one


def flaw(silhouettes: np.ndarray) -> str:
    """What damage a set shows as a whole; empty for none."""
    usual = (silhouettes.mean(axis=0) > 0.5).view(np.uint8)
    rows = slice(max(TRUNK.start, int(blank_rows(silhouettes).max()) + 2), TRUNK.stop)
    trunk = cv2.erode(usual, np.ones((3, 3), np.uint8))[rows] > 0
    if not trunk.any() or silhouettes[:, rows][:, trunk].mean() < 1 - MOST_FLICKER:
        return "holes in the body"
    if np.percentile(silhouettes[:, FEET].sum(axis=2).max(axis=1), 25) > WIDEST_FEET:
        return "a shadow or a thing at the feet"
    return ""


def _pixels(mask: np.ndarray) -> int:
    return int(np.count_nonzero(mask))


class LegMotion:
    """A followed person stands still in the image, so walking is told from the legs' shape."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, np.ndarray, np.ndarray]] = deque(maxlen=30)

    def update(self, stamp: float, silhouette: np.ndarray) -> float:
        """The largest share of the legs that has changed within one step."""
        legs = silhouette[KNEES:] > 0
        # A mask's outline flickers by a pixel even on someone who stands.
        apart = cv2.dilate(legs.view(np.uint8), np.ones((3, 3), np.uint8)) == 0
        changes = [
            _pixels((legs & apart_then) | (then & apart)) / max(min(map(_pixels, (then, legs))), 1)
            for seen_at, then, apart_then in self._recent
            if 0 < stamp - seen_at <= STRIDE_TIME
        ]
        self._recent.append((stamp, legs, apart))
        return max(changes, default=0.0)
