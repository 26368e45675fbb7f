"""The detector over a run of frames, ahead of whoever takes its results."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from gait_common.records import Frame, FrameDetections
from person_detector.detector import PersonDetector
from person_detector.gaze import Plan
from person_detector.glances import Glance, Sighting

SCANS_AHEAD = 6
"""Frames. A scan takes as long as about that many windows."""

Item = TypeVar("Item")
Scan = Future[tuple[Glance, float]] | None
"""With the seconds that it took. None where none is due."""


@dataclass(frozen=True)
class Detected:
    frame: Frame
    detections: FrameDetections
    started_at: float
    seconds: float


def _held_back(items: Iterable[Item], count: int) -> Iterator[Item]:
    waiting: deque[Item] = deque()
    for item in items:
        waiting.append(item)
        if len(waiting) > count:
            yield waiting.popleft()
    yield from waiting


def _read_ahead(frames: Iterator[Frame]) -> Iterator[Frame]:
    """Decodes on a thread of its own, since the tracker's is the busiest."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, frames, None)
        while frame := coming.result():
            coming = reader.submit(next, frames, None)
            yield frame


def detect_ahead(frames: Iterable[Frame], detector: PersonDetector) -> Iterator[Detected]:
    """The network runs on the next frames while the caller tracks in this one.

    A window needs the tracker's recent word, but a scan does not, and so starts sooner.
    """

    def scan(frame: Frame) -> tuple[Glance, float]:
        started_at = time.perf_counter()
        return detector.scan(frame.image), time.perf_counter() - started_at

    def sight(frame: Frame, plan: Plan, early: Scan) -> tuple[Frame, Sighting, float, float]:
        scanned, seconds = early.result() if early else (None, 0.0)
        started_at = time.perf_counter() - seconds
        sighting = detector.sight(frame.image, plan, scanned)
        return frame, sighting, started_at, time.perf_counter() - started_at

    is_shared = detector.frames_at_once > 1
    with ThreadPoolExecutor(detector.frames_at_once) as workers:
        with_scans = (
            (frame, workers.submit(scan, frame) if detector.is_scan_due(frame.stamp) else None)
            for frame in (_read_ahead(iter(frames)) if is_shared else frames)
        )
        # Planned always the same number of frames ahead, so that runs are repeatable.
        sightings = (
            workers.submit(sight, frame, detector.plan(frame.image, frame.stamp, bool(due)), due)
            for frame, due in _held_back(with_scans, SCANS_AHEAD * is_shared)
        )
        # One more ahead would be a little faster, but its window is placed by an older word.
        for sighted in _held_back(sightings, max(detector.frames_at_once - 1, 1)):
            frame, sighting, started_at, seconds = sighted.result()
            resumed_at = time.perf_counter()
            detections = detector.describe(sighting, frame.stamp)
            yield Detected(
                frame, detections, started_at, seconds + time.perf_counter() - resumed_at
            )
