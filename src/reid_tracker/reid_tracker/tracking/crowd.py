"""Keeps a track for everyone in view."""

import itertools
from dataclasses import dataclass

import numpy as np

from gait_common import boxes
from gait_common.records import Detection, FrameDetections
from reid_tracker.frame_features import FrameFeatures
from reid_tracker.settings import TrackerSettings
from reid_tracker.tracking.association import ASSOCIATION, associate
from reid_tracker.tracking.framing import look_of
from reid_tracker.tracking.motion import BoxFilter
from reid_tracker.tracking.track import Track


@dataclass(frozen=True)
class CrowdNumbers:
    """Chosen for HOTA on the street sequences."""

    sure_score: float = 0.65
    confirming_sightings: int = 3
    confirming_time: float = 0.25
    """A track is confirmed by that score, by this many sightings in a row, or by these seconds."""
    crossing_iou: float = 0.35
    """Boxes that overlap more may swap people."""
    duplicate_iou: float = 0.55
    """Boxes that overlap more may be one person twice."""
    coasting_time: float = 0.25
    hidden_coasting_time: float = 1.0
    """Seconds for which an unseen track is still listed: in the open, and behind someone."""
    relink_age: float = 1.5
    relink_similarity: float = 0.78
    relink_motion: float = -3.0
    """A track of up to that many seconds continues a lost one at that cosine and these log odds."""
    present_score: float = 0.4
    score_time: float = 0.5
    """A track is listed while its score, averaged over these seconds, is that or more."""
    least_in_window: float = 0.25
    """The share of a window's height below which someone may be in it, and yet not be found."""
    far_behind: float = 0.6
    """Between scans, re-ID does not help to match anyone below this share of the target."""
    most_refreshed: int = 4
    """Routine re-ID looks a frame. A bound on time."""

    def is_duplicate(self, first: np.ndarray, second: np.ndarray) -> bool:
        return bool(boxes.iou(first[None], second[None]).item() >= self.duplicate_iou)


CROWD = CrowdNumbers()


class Crowd:
    """Starts, continues and ends tracks, and marks where one may have changed person."""

    def __init__(self, first_id: int = 1) -> None:
        self.tracks: list[Track] = []
        self.weak_detections = 0
        self._ids = itertools.count(first_id)
        self._time = 0.0

    def update(
        self,
        frame: FrameDetections,
        time: float,
        features: FrameFeatures,
        settings: TrackerSettings,
        target: np.ndarray | None,
    ) -> None:
        """`target` is the box that the frame's window, if it has one, was made for."""
        self.tracks = [t for t in self.tracks if time - t.seen_at <= settings.track_lifetime]
        for track in self.tracks:
            track.motion.predict(time - self._time, frame.camera_motion)
        self.tracks = [t for t in self.tracks if not _has_left(t, frame.image_size)]
        self._time = time
        least_height = 0.0
        if frame.examined is not None and target is not None:
            least_height = CROWD.far_behind * boxes.sizes(target)[1]
        matches = associate(self.tracks, frame.people, features, time, least_height)
        self._continue_tracks(frame, matches)
        self._start_tracks(frame, set(matches.values()), settings.new_track_score)
        self._mark_crossings()
        self._relink(self._refresh_views(frame, features, settings.feature_period))

    def start_track(self, index: int, person: Detection) -> Track:
        self.tracks.append(Track(next(self._ids), index, person, self._time))
        return self.tracks[-1]

    def forget_everyone(self) -> None:
        self.tracks = []

    @property
    def seen(self) -> list[Track]:
        return [track for track in self.tracks if track.index is not None]

    @property
    def in_view(self) -> list[Track]:
        """Those who are seen, and those outside the window who were at the last look."""
        return [t for t in self.tracks if t.index is not None or (t.looks and not t.is_missed)]

    @property
    def selectable(self) -> list[Track]:
        """Those, and whoever was in view until a moment ago: a user may know better."""
        in_view = self.in_view
        return [
            track
            for track in self.tracks
            if track in in_view
            or (track.looks and self._time - track.seen_at <= CROWD.hidden_coasting_time)
        ]

    def present(self, image_size: tuple[int, int]) -> list[Track]:
        """The confirmed tracks that are seen, were when last looked for, or are just hidden."""
        in_front = boxes.stack([track.detection.box for track in self.seen])

        def is_present(track: Track) -> bool:
            unseen_for, box = self._time - track.seen_at, track.motion.box
            if not track.is_missed or unseen_for > CROWD.hidden_coasting_time:
                return not track.is_missed
            area = boxes.areas(box)
            if track.sightings < 5 or boxes.areas(boxes.clipped(box, image_size)) < 0.9 * area:
                return False
            hidden = boxes.intersections(box[None], in_front).sum() / area
            return bool(unseen_for <= CROWD.coasting_time or hidden > 0.6)

        return [
            track
            for track in self.tracks
            if track.is_confirmed and track.score >= CROWD.present_score and is_present(track)
        ]

    def _continue_tracks(self, frame: FrameDetections, matches: dict[Track, int]) -> None:
        predicted = boxes.stack([track.motion.box for track in self.tracks])
        fits = boxes.iou(predicted, boxes.stack([person.box for person in frame.people]))
        for track, own in zip(self.tracks, fits, strict=True):
            was_unseen, track.index = track.is_missed, matches.get(track)
            if track.index is None:
                track.is_missed |= _was_looked_for(track, frame)
                continue
            track.is_missed = False
            if self._time - track.seen_at > (
                ASSOCIATION.long_gap if was_unseen else Track.LONGEST_STEP
            ):
                track.begin_stretch()
            track.detection, track.expectedness = frame.people[track.index], own[track.index]
            track.motion.correct(track.detection.box, min(0.3 + track.detection.score, 1))
            share = 1 - np.exp((track.seen_at - self._time) / CROWD.score_time)
            track.score += min(share, 0.3) * (track.detection.score - track.score)
            track.seen_at = self._time
            track.masked_at = track.masked_at if track.detection.mask is None else self._time
            track.sightings += 1
            track.is_confirmed |= (
                track.sightings >= CROWD.confirming_sightings
                or self._time - track.born_at >= CROWD.confirming_time
            )
        self.tracks = [t for t in self.tracks if t.is_confirmed or not t.is_missed]

    def _start_tracks(self, frame: FrameDetections, taken: set[int], min_score: float) -> None:
        for index, person in enumerate(frame.people):
            if index in taken:
                continue
            if person.score < min_score:
                self.weak_detections += 1
                continue
            others = boxes.stack([track.detection.box for track in self.seen])
            overlap = boxes.iou(person.box[None], others).max(initial=0)
            if overlap < CROWD.duplicate_iou:
                track = self.start_track(index, person)
                track.is_confirmed = bool(
                    person.score >= CROWD.sure_score and overlap < CROWD.crossing_iou
                )

    def _mark_crossings(self) -> None:
        recent = [
            t
            for t in self.tracks
            if not t.is_missed or self._time - t.seen_at <= ASSOCIATION.long_gap
        ]
        where = boxes.stack([t.motion.box if t.index is None else t.detection.box for t in recent])
        nearest = (boxes.iou(where, where) - np.eye(len(where))).max(axis=1, initial=0)
        for track, overlap, iou in zip(recent, boxes.overlaps(where), nearest, strict=True):
            is_crossing = bool(iou > CROWD.crossing_iou * (0.7 if track.is_crossing else 1))
            if is_crossing != track.is_crossing:
                track.begin_stretch()
            track.overlap, track.is_crossing = float(overlap), is_crossing

    def _refresh_views(
        self, frame: FrameDetections, features: FrameFeatures, period: float
    ) -> list[Track]:
        """Looks at those who were looked at longest ago, and returns them."""

        def is_due(track: Track) -> bool:
            is_clear = track.overlap < 0.4 and track.detection.score >= ASSOCIATION.weak_score
            is_young = self._time - track.born_at < CROWD.relink_age
            waited = self._time - track.viewed_at >= period * (0.5 if is_young else 1)
            return not track.views or (is_clear and waited)

        due = sorted(filter(is_due, self.seen), key=lambda track: track.viewed_at)[
            : CROWD.most_refreshed
        ]
        found = features.of(track.index for track in due if track.index is not None)
        for track, feature in zip(due, found.values(), strict=True):
            track.views.append(feature)
            track.looks.append(look_of(track.detection, frame))
            track.viewed_at = self._time
        return due

    def _relink(self, refreshed: list[Track]) -> None:
        """Someone who steps out from cover is known only once enough of them shows."""
        for young in refreshed:
            if self._time - young.born_at > CROWD.relink_age:
                continue
            earlier = [
                track
                for track in self.tracks
                if track.seen_at < young.born_at
                and track.views
                and _could_have_walked(track, young)
            ]
            similarities = [float(track.similarity(young.views[-1])) for track in earlier]
            if max(similarities, default=0) > CROWD.relink_similarity:
                old = earlier[int(np.argmax(similarities))]
                young.id, young.stretch, young.born_at = old.id, old.stretch, old.born_at
                old.views.extend(young.views)
                old.looks.extend(young.looks)
                young.views, young.looks = old.views, old.looks
                young.is_confirmed = True
                young.begin_stretch()
                self.tracks.remove(old)


def _was_looked_for(track: Track, frame: FrameDetections) -> bool:
    if frame.examined is None:
        return True
    box = boxes.clipped(track.motion.box, frame.image_size)
    # A window that is made for someone much taller shows too little of them.
    is_too_small = boxes.sizes(box)[1] < CROWD.least_in_window * boxes.sizes(frame.examined)[1]
    inside = boxes.intersections(box[None], frame.examined[None]).item()
    return bool(inside >= 0.999 * boxes.areas(box) and not is_too_small)


def _has_left(track: Track, image_size: tuple[int, int]) -> bool:
    if track.index is not None:
        return False
    box = track.motion.box
    return bool(boxes.areas(boxes.clipped(box, image_size)) < 0.4 * boxes.areas(box))


def _could_have_walked(old: Track, young: Track) -> bool:
    return bool(
        BoxFilter.log_odds([old.motion], young.motion.box[None]).item() > CROWD.relink_motion
    )
