"""Whom the user means."""

import itertools
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from gait_common import boxes
from gait_common.errors import GaitError
from gait_common.records import Detection, FrameDetections, Look, names_track
from reid_tracker.tracking.framing import look_of
from reid_tracker.tracking.track import Track


@dataclass(frozen=True)
class SelectionNumbers:
    """Chosen."""

    box_iou: float = 0.45
    """How well a detection must fit a drawn box."""
    emerging_iou: float = 0.2
    emerging_time: float = 0.5
    """The same for someone who is first seen within these seconds of the box's image, and may have
    walked on. Whoever comes later is as often a passer-by."""
    larger: float = 1.2
    """A detection that is this much taller and wider than the box is someone in front."""
    hidden_fit: float = 0.8
    """What the predicted box of someone hidden counts for, beside a detection."""
    box_patience: float = 1.5
    """Seconds for which an empty box is watched."""
    same_stamp: float = 0.001
    """Seconds of rounding in a stamp."""
    history: float = 5.0
    """Seconds for which a box's image may lie back."""
    steady_time: float = 0.5
    """Seconds for which `auto_select` wants one person to stay the most prominent."""


SELECTION = SelectionNumbers()


def by_id(seen: list[Track], track_id: int) -> Track:
    matching = [track for track in seen if names_track(track_id, track.id)]
    if len(matching) != 1:
        in_view = ", ".join(str(track.id) for track in seen) or "nobody"
        raise GaitError(f"track {track_id} is not in view; in view: {in_view}")
    return matching[0]


def most_prominent(seen: list[Track], image_size: tuple[int, int]) -> Track | None:
    confirmed = [track for track in seen if track.is_confirmed]
    scores = boxes.prominence(boxes.stack([t.detection.box for t in confirmed]), image_size)
    return confirmed[scores.argmax()] if confirmed else None


class SteadyLeader:
    """Waits for one person to stay the most prominent."""

    def __init__(self, patience: float = SELECTION.steady_time) -> None:
        self._patience = patience
        self._leader: Track | None = None
        self._since = 0.0

    def update(self, seen: list[Track], image_size: tuple[int, int], time: float) -> Track | None:
        leader = most_prominent(seen, image_size)
        if leader and self._leader in seen and self._leader:
            pair = boxes.stack([self._leader.detection.box, leader.detection.box])
            old, new = boxes.prominence(pair, image_size)
            leader = self._leader if new < 1.1 * old else leader
        if leader is not self._leader:
            self._leader, self._since = leader, time
        return leader if time - self._since >= self._patience else None


@dataclass(frozen=True)
class Sighting:
    stamp: float
    tracks: list[Track]
    keys: list[tuple[int, int]]
    where: np.ndarray
    people: list[Detection | None]
    """None for someone who was hidden, and whose box is predicted."""
    frame: FrameDetections


@dataclass(frozen=True)
class Choice:
    track: Track
    earlier_look: Look | None = None
    """Who was meant, if the track may have changed person since that image."""


@dataclass
class BoxRequest:
    places: np.ndarray
    """The box as it was drawn, and where the background has carried it since."""
    stamp: float | None
    """None for the first image that comes."""
    made_at: float | None
    checked_to: float = -np.inf
    known: set[Track] | None = None
    """Those who had a track in the box's image."""
    neighbours: set[Track] = field(default_factory=set)
    """Those seen elsewhere since. Walking into the box does not make them the one."""

    def is_due(self, stamp: float) -> bool:
        return self.stamp is None or stamp >= self.stamp - SELECTION.same_stamp

    def places_in(self, frame: FrameDetections) -> np.ndarray:
        """For the next frame to be checked."""
        if self.known is None:
            return self.places
        return np.array([self.places[0], boxes.moved(self.places[1], frame.camera_motion)])


def fits(places: np.ndarray, detected: np.ndarray, is_new: np.ndarray | bool) -> np.ndarray:
    """The IoU of those who could be meant by a drawn box, and 0 for the others."""
    iou = boxes.iou(places, detected).max(axis=0)
    is_in_front = (boxes.sizes(detected) > SELECTION.larger * boxes.sizes(places[0])).all(axis=1)
    needed = np.where(is_new, SELECTION.emerging_iou, SELECTION.box_iou)
    return np.where((iou < needed) | is_in_front, 0, iou)


class BoxSelector:
    """Matches a box with the people of its own image, which may be past or still to come."""

    def __init__(self) -> None:
        self._history: deque[Sighting] = deque()

    def record(self, frame: FrameDetections, tracks: list[Track]) -> None:
        while self._history and not 0 < frame.stamp - self._history[0].stamp <= SELECTION.history:
            self._history.popleft()
        where = [t.motion.box if t.index is None else t.detection.box for t in tracks]
        people = [None if t.index is None else t.detection for t in tracks]
        keys = [track.key for track in tracks]
        self._history.append(Sighting(frame.stamp, tracks, keys, boxes.stack(where), people, frame))

    def request(self, box: np.ndarray, stamp: float | None) -> BoxRequest:
        if not np.isfinite(box).all() or boxes.sizes(box).min() <= 0:
            raise GaitError("the box needs a width and a height above zero")
        newest = self._history[-1].stamp if self._history else None
        if stamp is None:
            stamp = newest
        elif newest is not None and stamp < newest - SELECTION.history:
            raise GaitError(f"the box's image is more than {SELECTION.history:g} s old")
        return BoxRequest(np.array([box, box], float), stamp, stamp if newest is None else newest)

    def resolve(self, request: BoxRequest) -> Choice | None:
        """None while it is worth waiting."""
        if not self._history:
            return None
        if request.stamp is None or request.made_at is None:
            request.stamp = request.made_at = self._history[0].stamp
        for sighting in self._history:
            if not request.is_due(sighting.stamp) or sighting.stamp <= request.checked_to:
                continue
            if sighting.stamp > request.stamp + SELECTION.box_patience:
                raise GaitError("nobody was detected in the selected box")
            request.places = request.places_in(sighting.frame)
            request.known = set(sighting.tracks) if request.known is None else request.known
            detected, request.checked_to = sighting.where, sighting.stamp
            is_new = np.array([track not in request.known for track in sighting.tracks], bool)
            is_new &= sighting.stamp <= request.stamp + SELECTION.emerging_time
            weights = [1.0 if person else SELECTION.hidden_fit for person in sighting.people]
            fit = fits(request.places, detected, is_new) * weights
            inside = boxes.intersections(request.places, detected).max(axis=0)
            # Someone who fills a narrow box, and is no taller, is not elsewhere for being wider.
            fills_it = (inside > 0.8 * boxes.areas(request.places[0])) & (
                boxes.sizes(detected)[:, 1] < SELECTION.larger * boxes.sizes(request.places[0])[1]
            )
            is_elsewhere = (inside < 0.5 * boxes.areas(detected)) & ~fills_it & (fit == 0)
            request.neighbours.update(itertools.compress(sighting.tracks, is_elsewhere))
            fit[[track in request.neighbours for track in sighting.tracks]] = 0
            if fit.any():
                best = int(fit.argmax())
                track = sighting.tracks[best]
                if (person := sighting.people[best]) and track.key != sighting.keys[best]:
                    return Choice(track, look_of(person, sighting.frame))
                return Choice(track)
        if self._history[-1].stamp - request.made_at > SELECTION.history:
            raise GaitError("no image with the selected box's stamp has come")
        return None
