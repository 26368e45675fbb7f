"""The four stages in one process: the very objects that the nodes run."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from gait_common.records import FrameDetections, FrameTracks, SilhouetteSet, TargetReport
from gait_identifier.accumulator import SilhouetteAccumulator
from gait_identifier.embedder import GaitEmbedder
from gait_identifier.identifier import GaitIdentifier
from gait_tools.configuration import Configuration
from gait_tools.selection import BoxSelection
from reid_tracker.embedder import ReidEmbedder
from reid_tracker.tracker import ReidTracker


@dataclass(frozen=True)
class Result:
    tracks: FrameTracks
    report: TargetReport
    sets: list[SilhouetteSet]


class Pipeline:
    """Everything after the detector."""

    def __init__(
        self,
        configuration: Configuration,
        selection: BoxSelection | None = None,
        reid: ReidEmbedder | None = None,
        gait: GaitEmbedder | None = None,
    ) -> None:
        tracker, identifier = configuration.reid_tracker, configuration.gait_identifier
        self.tracker = ReidTracker(tracker, reid or ReidEmbedder(tracker))
        self.accumulator = SilhouetteAccumulator(configuration.silhouette_accumulator)
        self.identifier = GaitIdentifier(identifier, gait or GaitEmbedder(identifier))
        self.pending_selection = selection
        self.seconds: Counter[str] = Counter()

    def step(self, number: int, detections: FrameDetections) -> Result | None:
        """None for a frame that is older than the one before."""
        if (selection := self.pending_selection) and number >= selection.frame:
            self.tracker.select_box(selection.box, detections.stamp)
            self.pending_selection = None
        with self._timing("reid_tracker"):
            tracks = self.tracker.update(detections)
        if tracks is None:
            return None
        with self._timing("silhouette_accumulator"):
            sets = self.accumulator.update(tracks)
        with self._timing("gait_identifier"):
            self.tracker.add_gait(self.identifier.update(sets))
        return Result(tracks, self.tracker.report, sets)

    @contextmanager
    def _timing(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[stage] += time.perf_counter() - start  # type: ignore[assignment]
