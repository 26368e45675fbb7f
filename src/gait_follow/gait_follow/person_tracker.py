"""The four stages in one process: the very objects that the nodes run."""

import math
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from gait_common import boxes
from gait_common.errors import GaitError
from gait_common.limits import MAX_PEOPLE
from gait_common.records import Frame, FrameDetections, FrameTracks
from gait_follow.configuration import Configuration
from gait_follow.lens import Lens
from gait_follow.lookahead import detect_ahead
from gait_follow.networks import Networks
from gait_follow.observation import Observation
from gait_follow.report import Report
from gait_follow.steps import BoxSelection, Step
from gait_identifier.gallery.store import Person
from gait_identifier.identifier import GaitIdentifier
from gait_identifier.recognition.roster import Answer
from gait_identifier.silhouettes.accumulator import SilhouetteAccumulator
from reid_tracker.stage import ReidTracker

GALLERY_PERIOD = 0.25
"""Seconds. Another process may enrol or forget someone meanwhile."""

Clip = Iterable[tuple[np.ndarray, float]]
"""BGR images, each with its stamp in seconds."""


class PersonTracker:
    """Finds everyone in each image, and keeps hold of the one who was selected.

    It follows nobody until `select` is called, and says LOST before it follows a stranger: act
    only on TRACKING. It starts no process and is for one thread. What a caller can put right is
    raised as a GaitError.
    """

    def __init__(
        self,
        configuration: Configuration | None = None,
        *,
        calibration: str | Path | None = None,
        field_of_view: float | None = None,
        networks: Networks | None = None,
    ) -> None:
        """A camera_calibration YAML file, or a horizontal field of view, gives metres."""
        self.configuration = configuration = configuration or Configuration()
        self.lens = Lens.given(calibration, field_of_view)
        self.networks = networks or Networks.load(configuration)
        self.networks.detector.reset()
        if networks is None:
            self.networks.detector.warm_up()
        self.tracker = ReidTracker(configuration.reid_tracker, self.networks.reid)
        self.accumulator = SilhouetteAccumulator(configuration.silhouette_accumulator)
        self.identifier = GaitIdentifier(configuration.gait_identifier, self.networks.gait)
        self.seconds: dict[str, float] = defaultdict(float)
        """Spent in each stage."""
        self._read_gallery()

    def select(
        self,
        box: Sequence[float] | np.ndarray | None = None,
        *,
        track_id: int | None = None,
        name: str | None = None,
    ) -> None:
        """Chooses the target; with no argument, the most prominent person.

        `box` is x, y, width and height in the newest image or, before any, in the first one.
        `name` is an enrolled person's. A refusal keeps the old target.
        """
        if sum(choice is not None for choice in (box, track_id, name)) > 1:
            raise GaitError("give only one of box, track_id and name")
        if name is not None:
            name = self.identifier.gallery.enrolled_name(name)
            looks, age = self.identifier.gallery.looks(name)
            if not looks:
                self._need_masks()
            self._read_gallery()
            self.tracker.select_name(name)
            self.tracker.recall(name, looks, age)
        elif box is not None:
            self.tracker.select_box(_corners(box), None)
        elif track_id is not None:
            self.tracker.select_track(track_id)
        else:
            self.tracker.select_most_prominent()
        self.networks.detector.attention = self.tracker.attention

    def clear(self) -> None:
        """Drops the target, and all that was learned about them."""
        self.tracker.clear()
        self.networks.detector.attention = None

    def update(self, image: np.ndarray, stamp: float, depth: np.ndarray | None = None) -> Report:
        """`image` is BGR, and `stamp` in seconds. `depth` is in metres, aligned with the image."""
        _check_frame(image, stamp)
        if depth is not None and not self.lens:
            raise GaitError("depth is of no use without a calibration or a field of view")
        with self._timing("person_detector"):
            detections = self.networks.detector.detect(image, stamp, depth is not None)
        if step := self.advance(detections, depth):
            return Report.of(step.report, step.tracks)
        reason = "the frame is not newer than the one before it"
        return Report.of(
            self.tracker.source_report.without_a_frame(reason),
            FrameTracks(stamp, detections.source_size, []),
        )

    def enrol(self, name: str, clip: Clip, box: Sequence[float] | None = None) -> None:
        """Stores the walk and looks of a clip's one person, or of who is in `box` at first."""
        seen = self.observe(
            _numbered(clip), None if box is None else BoxSelection(1, _corners(box))
        )
        self.identifier.enrol(name, seen.passes_to_enrol(), seen.looks)
        self._read_gallery()

    def remember(self, name: str) -> None:
        """Stores how the target looks today under this name, until the looks expire."""
        if not self.tracker.report.state.seen:
            raise GaitError("no target is seen: select the person first")
        self.identifier.remember(name, self.tracker.target_looks())
        self._read_gallery()

    def identify(self, clip: Clip) -> Answer:
        """Who the most prominent walker of a clip is. `name` is None for "nobody I know"."""
        self.identifier.refresh()
        return self.identifier.name_passes(self.observe(_numbered(clip)).prominent_passes())

    def people(self) -> list[Person]:
        """Who is enrolled."""
        return self.identifier.gallery.people()

    def forget(self, name: str) -> None:
        """Erases everything that is stored about a person."""
        self.identifier.gallery.forget(name)
        self._read_gallery()

    def advance(self, detections: FrameDetections, depth: np.ndarray | None = None) -> Step | None:
        """Everything after the detector's network. None for a frame older than the one before."""
        if time.monotonic() - self._gallery_read_at > GALLERY_PERIOD:
            self._read_gallery()
        camera = self.lens.for_image(detections.source_size) if self.lens else None
        with self._timing("person_detector"):
            detections = self.networks.detector.place(detections, camera, depth)
        with self._timing("reid_tracker"):
            tracks = self.tracker.update(detections)
        if tracks is None:
            return None
        self.networks.detector.attention = self.tracker.attention
        with self._timing("silhouette_accumulator"):
            sets = self.accumulator.update(tracks)
        with self._timing("gait_identifier"):
            self.tracker.add_gait(self.identifier.update(sets))
        return Step(tracks, self.tracker.source_report, sets)

    def play(
        self,
        recording: Iterable[tuple[int, FrameDetections]],
        selection: BoxSelection | None = None,
    ) -> Iterator[tuple[int, Step]]:
        """Advances through numbered frames, and makes the selection in its frame."""
        number = 0
        for number, detections in recording:
            if selection and number >= selection.frame:
                self.tracker.select_box(selection.box, detections.stamp)
                selection = None
            if step := self.advance(detections):
                yield number, step
        if selection:
            raise GaitError(f"the selection names frame {selection.frame} of {number}")

    def observe(
        self, frames: Iterable[Frame], selection: BoxSelection | None = None
    ) -> Observation:
        """Everyone's walks in a clip. It leaves the target and the tracks of `update` alone."""
        self._need_masks()
        # Off line there is time for everyone's mask in every frame.
        settings = replace(
            self.networks.detector.settings, mask_people=MAX_PEOPLE, masks_per_second=1e4
        )
        # Nobody shows their walk in the moment in which they come into view.
        detector = self.networks.detector.twin(settings, is_patient=True)
        apart = PersonTracker(
            self.configuration, networks=replace(self.networks, detector=detector)
        )
        return apart._watch(frames, selection)

    def detections(self, frames: Iterable[Frame]) -> Iterator[tuple[int, FrameDetections]]:
        """For `play`, whose attention steers the detector as they are taken."""
        for one in detect_ahead(frames, self.networks.detector):
            yield one.frame.number, one.detections

    def _watch(self, frames: Iterable[Frame], selection: BoxSelection | None) -> Observation:
        """Without a selection, the first walker is followed, which shows whose later passes are."""
        seen = Observation(selection is not None, self.accumulator.settings.min_height)
        self.tracker.wants_every_walk = True
        for _, step in self.play(self.detections(frames), selection):
            seen.add(step)
            if step.sets and not (selection or self.tracker.has_target):
                self.tracker.select_track(step.sets[0].track_id)
                seen.target_keys.add((step.sets[0].track_id, step.sets[0].stretch))
        seen.looks, seen.rejections = self.tracker.target_looks(), self.accumulator.rejections
        return seen

    def _read_gallery(self) -> None:
        self.identifier.refresh()
        self.tracker.set_enrolled(self.identifier.names)
        self._gallery_read_at = time.monotonic()

    def _need_masks(self) -> None:
        if not self.networks.detector.yolo.has_masks:
            raise GaitError("gait needs a detector that gives masks")

    @contextmanager
    def _timing(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[stage] += time.perf_counter() - start


def _corners(box: Sequence[float] | np.ndarray) -> np.ndarray:
    if np.shape(box) != (4,):
        raise GaitError(f"a box is x, y, width and height, not {box!r}")
    return boxes.from_xywh(box)


def _check_frame(image: np.ndarray, stamp: float) -> None:
    if not isinstance(image, np.ndarray) or image.dtype != np.uint8 or image.shape[2:] != (3,):
        raise GaitError("an image must be a uint8 array shaped (height, width, 3), as OpenCV's BGR")
    if not math.isfinite(stamp):
        raise GaitError(f"the stamp must be a time in seconds, not {stamp}")


def _numbered(clip: Clip) -> Iterator[Frame]:
    for number, (image, stamp) in enumerate(clip, 1):
        _check_frame(image, stamp)
        yield Frame(number, stamp, image)
