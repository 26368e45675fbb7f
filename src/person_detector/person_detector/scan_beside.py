"""Detection for a live camera, in which a scan does not hold up the target's frames."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from gait_common import boxes
from gait_common.limits import MAX_PEOPLE
from gait_common.records import NO_MOTION, Detection, FrameDetections
from person_detector.detector import PersonDetector


@dataclass(frozen=True)
class BesideNumbers:
    """Chosen."""

    memory: float = 10.0
    """Seconds for which scans run beside the frames, once one has kept a frame waiting."""
    oldest: float = 0.5
    """Seconds. A scan that takes longer no longer says where anyone is."""
    same_person_iou: float = 0.3
    """Between a scan's box and a window's, which is a few frames newer."""


BESIDE = BesideNumbers()


@dataclass
class _LateScan:
    people: Future[list[Detection]]
    stamp: float
    motion: np.ndarray
    """Of the background, since the scan's image."""
    is_overtaken: bool = False
    """A newer frame has been looked at whole."""


class ScanBeside:
    """While the camera is faster than a scan, a held target's frames get their window alone.

    The scan runs on another thread, and its people join the frame in which it is done: a few
    frames late, moved with the background. Whoever the window shows comes from the window.
    """

    def __init__(self, detector: PersonDetector) -> None:
        self._detector, self._thread = detector, ThreadPoolExecutor(1)
        self._late: _LateScan | None = None
        self._waited_at = -np.inf
        self._scanned_at: float | None = None

    def note_waiting_frame(self) -> None:
        """Says that the next frame came while the last one was being worked on."""
        if self._scanned_at is not None:
            self._waited_at = self._scanned_at

    def detect(self, image: np.ndarray, stamp: float, mask_everyone: bool) -> FrameDetections:
        detector = self._detector
        is_due = detector.is_scan_due(stamp)
        is_beside = 0 <= stamp - self._waited_at < BESIDE.memory and detector.settings.scan_rate > 0
        plan = detector.plan(image, stamp, is_due and not is_beside)
        frame = detector.describe(detector.sight(image, plan), stamp, mask_everyone)
        self._scanned_at = stamp if frame.examined is None else None
        frame = self._with_late_scan(frame)
        if is_due and self._scanned_at is None and not self._late:
            self._late = _LateScan(
                self._thread.submit(detector.everyone_in, image), stamp, NO_MOTION
            )
        return frame

    def _with_late_scan(self, frame: FrameDetections) -> FrameDetections:
        if not (late := self._late):
            return frame
        late.motion = frame.camera_motion @ np.vstack([late.motion, (0, 0, 1)])
        late.is_overtaken |= frame.examined is None
        if not late.people.done():
            return frame
        self._late = None
        if not 0 <= frame.stamp - late.stamp <= BESIDE.oldest:
            self._waited_at = -np.inf  # The next runs in its frame, or nobody else would be seen.
            return frame
        return frame if late.is_overtaken else _joined(frame, late.people.result(), late.motion)

    def close(self) -> None:
        self._thread.shutdown()


def _joined(frame: FrameDetections, late: list[Detection], motion: np.ndarray) -> FrameDetections:
    moved = boxes.stack([boxes.moved(person.box, motion) for person in late])
    moved = boxes.clipped(moved, frame.image_size)
    shown = boxes.stack([person.box for person in frame.people])
    is_new = boxes.iou(moved, shown).max(axis=1, initial=0) < BESIDE.same_person_iou
    is_new &= boxes.sizes(moved).min(axis=1) >= 2
    others = [replace(late[index], box=moved[index]) for index in np.flatnonzero(is_new)]
    people = sorted((frame.people + others)[:MAX_PEOPLE], key=lambda person: -person.score)
    return replace(frame, people=people, examined=None)
