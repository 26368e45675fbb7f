"""Where in an image the network looks, and how closely."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from gait_common import boxes
from gait_common.records import Attention
from person_detector.yolo.interface import YoloNetwork


@dataclass(frozen=True)
class GazeNumbers:
    """Chosen on the street and drone sequences."""

    person_share: float = 0.58
    """Of a window's height. YOLO26n-seg is surest of a person there."""
    enlargement: float = 1.5
    """The most for a window. More only blurs a far person, and then finds half of them."""
    cheap_window: float = 0.6
    """A window stands in for a scan only if it has less than this share of its pixels."""
    small_person: float = 64.0
    """Pixels high in a scan. Someone smaller is missed too often, and gets a window as well."""
    searched_height: float = 72.0
    """Pixels high that a small person is made, where a larger part of the image is searched."""
    quiet_period: float = 0.1
    """Seconds between scans for a lost target, while nobody in view could be them."""
    empty_period: float = 0.5
    """The same at most, while nobody is in view and nothing moves."""
    attention_lifetime: float = 1.5
    """Seconds after which the tracker's word is stale."""


GAZE = GazeNumbers()


@dataclass(frozen=True)
class Region:
    """A part of an image, and the network's canvas that it is scaled onto."""

    box: np.ndarray
    canvas: tuple[int, int]
    scale: float

    @staticmethod
    def around(
        centre: np.ndarray, canvas: tuple[int, int], scale: float, image_size: tuple[int, int]
    ) -> "Region":
        size = np.minimum(np.floor(np.divide(canvas, scale)), image_size)
        corner = np.round(centre - size / 2).clip(0, image_size - size)
        return Region(np.r_[corner, corner + size].astype(int), canvas, scale)


@dataclass(frozen=True)
class Plan:
    """The window comes first. A scan that is not due is left out, unless that misses `target`."""

    scan: Region
    is_scan_due: bool = True
    window: Region | None = None
    target: np.ndarray | None = None
    wider: Region | None = None
    """For someone too small for the scan, and then only if the window does not show them."""


class Gaze:
    """Plans a window on a held target, scans now and then, and enlarges someone small."""

    def __init__(self, yolo: YoloNetwork) -> None:
        self._yolo = yolo
        self._scan_due = self._searched_at = -np.inf
        self._tile_turns = itertools.count()

    def is_scan_due(self, stamp: float, scan_rate: float) -> bool:
        """Asked once for each frame. It depends on the stamps alone, so it can be asked early."""
        period = 1 / scan_rate if scan_rate else 0.0
        is_due = not 1e-6 < self._scan_due - stamp <= period
        if is_due:
            # Counted from when it was due, so that the rate holds at any frame rate.
            is_on_time = 0 <= stamp - self._scan_due < period
            self._scan_due = (self._scan_due if is_on_time else stamp) + period
        return is_due

    def plan(
        self,
        size: tuple[int, int],
        stamp: float,
        attention: Attention | None,
        is_due: bool,
        is_still: bool = False,
    ) -> Plan:
        """`is_still` says that the image looks as it did when a scan found nobody."""
        scan, waited = whole_image(size, self._yolo), stamp - self._searched_at
        is_awaiting = attention is not None and not attention.is_held
        may_rest = is_awaiting and is_still and not is_due and 0 < waited < GAZE.empty_period
        if attention is None or attention.target is None:
            return self._search(scan, stamp, may_rest)
        target, canvas = attention.target, self._yolo.window_size
        height = boxes.body_size(boxes.sizes(target))
        # Around someone near, the window is the whole image, made small.
        scale = max(GAZE.person_share * canvas[1] / height, min(*np.divide(canvas, size), 1))
        scale = min(scale, max(GAZE.enlargement, scan.scale))
        window = Region.around(boxes.centres(target), canvas, scale, size)
        is_cheap = math.prod(canvas) < GAZE.cheap_window * math.prod(scan.canvas)
        may_wait = attention.is_quiet and 0 < waited < GAZE.quiet_period - 1e-3
        is_due = is_due or not ((attention.is_held or may_wait) and is_cheap)
        if height * scan.scale >= GAZE.small_person or scale < 1.2 * scan.scale:
            if may_rest or is_due:
                return self._search(scan, stamp, may_rest)
            return Plan(scan, False, window, target if attention.is_held else None)
        scale = min(max(GAZE.searched_height / height, 1.2 * scan.scale), scale)
        if attention.is_held:
            wider = Region.around(boxes.centres(target), scan.canvas, scale, size)
            return Plan(scan, is_due, window, target, wider)
        return Plan(scan, True, window, None, self._next_tile(scan, scale))

    def _search(self, scan: Region, stamp: float, may_rest: bool) -> Plan:
        if not may_rest:
            self._searched_at = stamp
        return Plan(scan, not may_rest)

    def _next_tile(self, scan: Region, scale: float) -> Region:
        size = scan.box[2:]
        # Tiles overlap by a person's height, so that one of them shows everyone whole.
        tile, overlap = np.divide(scan.canvas, scale), GAZE.searched_height / scale
        counts = np.ceil((size - overlap) / (tile - overlap).clip(1)).clip(1).astype(int)
        place = np.unravel_index(next(self._tile_turns) % counts.prod(), counts)
        centre = tile / 2 + (size - tile) * place / (counts - 1).clip(1)
        return Region.around(centre, scan.canvas, scale, tuple(size))


def whole_image(size: tuple[int, int], yolo: YoloNetwork) -> Region:
    canvas = yolo.canvas_size(size)
    return Region(np.array([0, 0, *size]), canvas, float(np.divide(canvas, size).min()))


def fresh(attention: Attention | None, stamp: float) -> Attention | None:
    """Over a broken link the tracker's last word must not stand for ever."""
    if attention and attention.stamp is not None:
        return attention if abs(stamp - attention.stamp) <= GAZE.attention_lifetime else None
    return attention
