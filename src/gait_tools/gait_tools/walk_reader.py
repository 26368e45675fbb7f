"""Sources to walks, for `gait enroll` and `gait identify`."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from gait_common.errors import GaitError
from gait_common.limits import MAX_PEOPLE
from gait_common.progress import with_progress
from gait_common.records import FrameDetections
from gait_identifier.embedder import GaitEmbedder
from gait_identifier.identifier import GaitIdentifier
from gait_identifier.roster import Answer
from gait_tools.configuration import Configuration
from gait_tools.detection import detect_ahead
from gait_tools.pipeline import Pipeline
from gait_tools.selection import BoxSelection
from gait_tools.sources import open_source
from gait_tools.walkers import Observation, observe, passes_in_masks
from person_detector.detector import PersonDetector
from reid_tracker.embedder import ReidEmbedder

CAMERA_TIME = 15.0
"""Seconds for which a live camera is watched."""

logger = logging.getLogger(__name__)


class WalkReader:
    def __init__(
        self, configuration: Configuration, are_masks: bool, fps: float | None, topic: str | None
    ) -> None:
        self._configuration = configuration
        self._are_masks, self._fps, self._topic = are_masks, fps, topic
        settings = configuration.gait_identifier
        self.identifier = GaitIdentifier(settings, GaitEmbedder(settings))

    def to_enrol(self, source: str, selection: BoxSelection | None) -> list[np.ndarray]:
        choose = Observation.selected_passes if selection else Observation.lone_passes
        passes, shortfall = self._passes(source, selection, choose)
        if shortfall:
            raise GaitError(shortfall)
        return passes

    def identify(self, source: str) -> Answer:
        passes, shortfall = self._passes(source, None, Observation.prominent_passes)
        if shortfall:
            logger.warning(shortfall)
        return self.identifier.name_passes(passes)

    def _passes(
        self,
        source: str,
        selection: BoxSelection | None,
        choose: Callable[[Observation], list[np.ndarray]],
    ) -> tuple[list[np.ndarray], str]:
        """The passes and, if they are too short, why."""
        if self._are_masks:
            passes, left_out = passes_in_masks(Path(source)), ""
        else:
            seen = self._observe(source, selection)
            passes, left_out = choose(seen), seen.rejections and f"; left out: {seen.rejections}"
        count, needed = sum(map(len, passes)), self.identifier.settings.min_silhouettes
        shortfall = f"{source} gives {count} silhouettes of a walker, not {needed}{left_out}"
        return passes, shortfall if count < needed else ""

    @cached_property
    def _reid(self) -> ReidEmbedder:
        return ReidEmbedder(self._configuration.reid_tracker)

    @cached_property
    def _detector(self) -> PersonDetector:
        # Off line there is time for everyone's mask in every frame.
        settings = replace(
            self._configuration.person_detector, mask_people=MAX_PEOPLE, masks_per_second=1e4
        )
        detector = PersonDetector(settings)
        if not detector.yolo.has_masks:
            raise GaitError("gait needs a detector that gives masks")
        return detector

    def _observe(self, name: str, selection: BoxSelection | None) -> Observation:
        source = open_source(name, self._fps, self._topic)
        self._detector.reset()

        def frames() -> Iterator[tuple[int, FrameDetections]]:
            for found in with_progress(detect_ahead(source, self._detector), name, source.length):
                if source.is_live and found.frame.stamp > CAMERA_TIME:
                    return
                yield found.frame.number, found.detections

        pipeline = Pipeline(self._configuration, selection, self._reid, self.identifier.embedder)
        return observe(pipeline, frames(), source.fps)
