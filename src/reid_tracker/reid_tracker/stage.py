"""The second stage: one frame's people to tracks and a report on the target."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from gait_common import boxes
from gait_common.errors import GaitError
from gait_common.records import (
    Attention,
    FrameDetections,
    FrameTracks,
    GaitIdentity,
    Look,
    TargetReport,
    TargetState,
    TrackView,
    names_track,
)
from gait_common.rotation import turned_box, turned_report, turned_tracks
from reid_tracker.embedder import ReidEmbedder
from reid_tracker.frame_features import FrameFeatures
from reid_tracker.position.locator import Locator
from reid_tracker.settings import TrackerSettings
from reid_tracker.target import selection
from reid_tracker.target.focus import Focus
from reid_tracker.target.follower import Follower
from reid_tracker.target.looks import diverse
from reid_tracker.target.reasons import describe_choice
from reid_tracker.target.scene import Scene
from reid_tracker.timeline import Timeline
from reid_tracker.tracking.crowd import Crowd
from reid_tracker.tracking.track import Track

NO_IMAGE = (0, 0)
STORED_LOOKS = 20


class ReidTracker:
    """Tracks everyone, takes the user's selection, and hands the tracks to the follower."""

    def __init__(
        self, settings: TrackerSettings, embedder: ReidEmbedder, first_id: int = 1
    ) -> None:
        self.settings, self.embedder = settings, embedder
        self.report = TargetReport(TargetState.NO_TARGET, "nobody is selected")
        self._crowd = Crowd(first_id)
        self._timeline = Timeline()
        self._scene = Scene(
            FrameDetections(0.0, NO_IMAGE, []), [], 0.0, 0.0, FrameFeatures(embedder, []), settings
        )
        self.enrolled: set[str] | None = None
        self.enrolling: int | None = None
        """The track whose walk is being stored, if any."""
        self.wants_every_walk = False
        """Otherwise, a bystander's is asked for only where it could give them a name."""
        self._follower: Follower | None = None
        self._focus = Focus()
        self._locator = Locator()
        self._box_selector = selection.BoxSelector()
        self._box_request: selection.BoxRequest | None = None
        self._auto_selection = selection.SteadyLeader() if settings.auto_select else None

    def update(
        self, frame: FrameDetections, camera_twist: np.ndarray | None = None, fault: str = ""
    ) -> FrameTracks | None:
        """Sets `report`. A frame that is older than the last one is left out, and gives None.

        `fault` says why the frame does not show the present. Nobody counts as seen in it.
        """
        if (time := self._timeline.advance(frame.stamp)) is None:
            return None
        if fault := fault or ("the camera's picture is frozen" if frame.is_frozen else ""):
            frame = replace(frame, people=[], examined=None)
        if self._image_size == NO_IMAGE and (request := self._box_request):
            request.places[:] = turned_box(request.places[0], frame.source_size, frame.rotation)
            self._focus = Focus(request.places[0].copy())
        if frame.image_size != self._image_size:
            self._crowd.forget_everyone()
        features = FrameFeatures(self.embedder, frame.people)
        self._crowd.update(frame, time, features, self.settings, self._focus.box)
        self._track_faint_person_in_box(frame)
        step = time - self._scene.time
        self._scene = Scene(frame, self._crowd.seen, time, step, features, self.settings)
        self._box_selector.record(frame, self._crowd.selectable)
        self._advance_selection()
        if self._follower:
            self.report = self._located(self._follower.update(self._scene), camera_twist)
            self.report = replace(self.report, reason=fault or self.report.reason)
        target_id = self.report.track_id if self.report.state.seen else 0
        present = self._crowd.present(frame.image_size)
        tracks = [t for t in self._crowd.tracks if t in present or t.id == target_id]
        views = [self._view(track, features) for track in tracks]
        candidates = self._follower.decision.candidates if self._follower else []
        self._focus.update(frame, self.report, candidates)
        found = FrameTracks(frame.stamp, frame.image_size, views, target_id, candidates)
        return turned_tracks(found, -frame.rotation)

    @property
    def source_report(self) -> TargetReport:
        """`report` is for the upright image. This is for the camera's own, as the tracks are."""
        return turned_report(self.report, self._image_size, -self._scene.frame.rotation)

    @property
    def attention(self) -> Attention:
        needed = [
            track
            for track in self._crowd.in_view
            if self.wants_every_walk or names_track(self.enrolling, track.id)
        ]
        wanted = needed + (self._follower.masks_wanted(self._scene) if self._follower else [])
        is_anyone_else_needed = any(track.id != self.report.track_id for track in needed)
        is_held = self.report.state.seen and not is_anyone_else_needed
        if is_held and self.enrolled:
            others = (track for track in self._scene.seen if track.id != self.report.track_id)
            wanted += sorted(others, key=lambda track: -boxes.sizes(track.detection.box)[1])
        masks = boxes.stack([track.detection.box for track in dict.fromkeys(wanted)])
        # With nobody to follow yet, whoever is next for a mask is the one to enlarge.
        target = masks[0] if self._focus.box is None and wanted else self._focus.box
        stamp = None if self._image_size == NO_IMAGE else self._scene.frame.stamp
        is_quiet = self._focus.is_quiet and not is_anyone_else_needed
        return Attention(stamp, masks, target, is_held, is_quiet)

    @property
    def _image_size(self) -> tuple[int, int]:
        return self._scene.frame.image_size

    @property
    def has_target(self) -> bool:
        return self._follower is not None

    @property
    def weak_detections(self) -> int:
        return self._crowd.weak_detections

    def add_gait(self, identities: list[GaitIdentity]) -> None:
        """Results come late; one about a stretch that has ended finds no track, and is dropped."""
        by_key = {(identity.track_id, identity.stretch): identity for identity in identities}
        for track in self._crowd.tracks:
            track.gait = by_key.get(track.key, track.gait)
            if track.gait and self._is_forgotten(track.gait.nearest):
                track.gait = None

    def set_enrolled(self, names: Iterable[str]) -> None:
        """Whoever is no longer among them has asked to be forgotten, here too."""
        self.enrolled = set(names)
        self.add_gait([])
        if self._follower and self._is_forgotten(self._follower.wanted_name):
            self.clear("the target's name is no longer enrolled")
        elif self._follower and self._is_forgotten(self._follower.walks.name):
            self._follower.walks.erase()
            self.report = replace(self.report, name="")

    def _is_forgotten(self, name: str | None) -> bool:
        return bool(name) and self.enrolled is not None and name not in self.enrolled

    def target_looks(self) -> list[Look]:
        """The most different views of the target, to be stored."""
        views = self._follower.looks.views if self._follower else []
        return [view.look for view in diverse(views, STORED_LOOKS)]

    def recall(self, name: str, looks: list[Look], age: float) -> None:
        """How the person who is looked for by this name looked, that many seconds ago."""
        if looks and self._follower and self._follower.wanted_name == name:
            self._follower.recall(looks, self._scene.time - age)

    def select_track(self, track_id: int) -> None:
        self._follow(selection.Choice(selection.by_id(self._crowd.in_view, track_id)))

    def select_most_prominent(self) -> None:
        if self._image_size == NO_IMAGE:
            self._restart(
                TargetReport(TargetState.SEARCHING, "waiting for someone to come into view")
            )
            self._auto_selection = selection.SteadyLeader(patience=0.0)
            return
        if not (track := selection.most_prominent(self._crowd.in_view, self._image_size)):
            raise GaitError("nobody is in view")
        self._follow(selection.Choice(track))

    def select_box(self, box: np.ndarray, stamp: float | None) -> None:
        request = self._box_selector.request(box, stamp)
        box = turned_box(box, self._scene.frame.source_size, self._scene.frame.rotation)
        request.places[:] = box
        if choice := self._box_selector.resolve(request):
            self._follow(choice)
        else:
            self._restart(
                TargetReport(TargetState.SEARCHING, "waiting for someone in the selected box")
            )
            self._box_request, self._focus = request, Focus(box)

    def select_name(self, name: str) -> None:
        if not self.settings.use_gait:
            raise GaitError("following by name needs gait, and use_gait is off")
        self._restart(TargetReport(TargetState.SEARCHING, "nobody's walk matches yet", name=name))
        self._follower = Follower(self.embedder, name)

    def clear(self, reason: str = "the target was cleared") -> None:
        self._restart(TargetReport(TargetState.NO_TARGET, reason))

    def _restart(self, report: TargetReport) -> None:
        self.report, self._locator, self._focus = report, Locator(), Focus()
        self._follower = self._box_request = self._auto_selection = None

    def _follow(self, choice: selection.Choice) -> None:
        track, follower = choice.track, Follower(self.embedder)
        if choice.earlier_look:
            follower.recall([choice.earlier_look], self._scene.time)
        else:
            follower.take(track, self._scene)
        sides = follower.looks.known_sides
        reason = describe_choice(track, self._scene, sides)
        self._restart(TargetReport(TargetState.SEARCHING, reason, track.id, known_sides=sides))
        self._follower, self._focus = follower, Focus(track.motion.box)

    def _located(self, report: TargetReport, twist: np.ndarray | None) -> TargetReport:
        scene = self._scene
        if not report.state.seen:
            return self._locator.unseen(report, scene.time)
        person = next(track.detection for track in scene.seen if track.id == report.track_id)
        return self._locator.seen(report, person, scene.frame, scene.time, self.settings, twist)

    def _track_faint_person_in_box(self, frame: FrameDetections) -> None:
        """The user's box vouches for a detection that was too weak to start a track."""
        if not (request := self._box_request) or not request.is_due(frame.stamp):
            return
        detected = boxes.stack([person.box for person in frame.people])
        fits = selection.fits(request.places_in(frame), detected, is_new=request.known is not None)
        tracked = [track.index for track in self._crowd.seen if track.index is not None]
        if fits.any() and not fits[tracked].any():
            self._crowd.start_track(
                int(fits.argmax()), frame.people[fits.argmax()]
            ).is_confirmed = True

    def _advance_selection(self) -> None:
        if self._box_request:
            try:
                if choice := self._box_selector.resolve(self._box_request):
                    self._follow(choice)
            except GaitError as error:
                self.clear(str(error))
        elif self._auto_selection:
            leader = self._auto_selection.update(
                self._crowd.seen, self._image_size, self._scene.time
            )
            if leader:
                self._follow(selection.Choice(leader))

    def _view(self, track: Track, features: FrameFeatures) -> TrackView:
        box = boxes.clipped(track.motion.box, self._image_size)
        if track.index is None:
            return TrackView(track.id, track.stretch, box, score=0.0, overlap=1.0)
        person, feature = track.detection, features.known.get(track.index)
        is_target = self.report.state.seen and track.id == self.report.track_id
        position = self.report.position if is_target else person.position
        return TrackView(
            track.id,
            track.stretch,
            box,
            person.score,
            track.overlap,
            feature,
            person.mask,
            position,
        )
