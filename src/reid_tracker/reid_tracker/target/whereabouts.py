"""Where the target can be, from where they were last seen."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gait_common import boxes
from reid_tracker.target.scene import Scene
from reid_tracker.tracking.motion import BoxFilter
from reid_tracker.tracking.track import Track


@dataclass(frozen=True)
class PlaceNumbers:
    """Log odds that a stretch is the target's, before its looks count. Chosen on the street
    sequences, so that `confidence` matches how often a report is right."""

    unbroken: float = 7.5
    """It has been checked, and neither hidden nor crossed since."""
    sure_step: float = 0.1
    """Seconds. Between frames that lie further apart, a swap is likelier in proportion."""
    same_track: float = 3.0
    """The target's track goes on with it, after a crossing or a short gap."""
    nearby: float = 2.0
    """It is where the target would be by now."""
    once_ruled_out: float = -3.0
    """It continues a bystander's track, away from the target."""
    resized: float = 1.35
    """A box that is this many times smaller than the target's was may be someone behind them."""
    two_in_one: float = -5.0
    swollen: float = 1.7
    """In a crossing, its box is this many times wider than the target's was."""
    passers_by: float = 0.6
    most_passers_by: int = 20
    """The more strangers have come since the target was lost, the likelier is a look-alike. That
    share of the log of their number counts against the next, up to this many."""
    slack: float = 0.7
    """Body heights by which a box may jump, as when more of a half-hidden person shows."""
    top_speed: float = 2.0
    """Body heights a second: a run."""
    horizon: float = 1.5
    """Seconds. The camera's motion is not known well enough to say where they are any later."""


PLACES = PlaceNumbers()


class Whereabouts:
    """Keeps the target's last track, and the last place at which they were surely seen."""

    def __init__(self) -> None:
        self._centres, self._size = np.zeros((2, 2)), 0.0
        """Where they were in the image, and where that place has moved with the background."""
        self._image_size, self._width = (0, 0), np.inf
        self.forget()

    def forget(self) -> None:
        self.track: Track | None = None
        self.seen_at = self._sure_at = -np.inf
        self._newcomers: set[int] = set()

    def move(self, scene: Scene) -> None:
        if scene.frame.image_size != self._image_size:
            self._image_size, self._sure_at = scene.frame.image_size, -np.inf
        if scene.time - self._sure_at <= PLACES.horizon:
            self._centres[1] = scene.frame.camera_motion @ (*self._centres[1], 1)

    def count_passers_by(self, new_strangers: Iterable[Track]) -> None:
        if self.track and len(self._newcomers) < PLACES.most_passers_by:
            self._newcomers.update(one.id for one in new_strangers)

    def note(self, track: Track, time: float, is_sure: bool) -> None:
        self.track, self.seen_at, self._newcomers = track, time, set()
        if is_sure:
            box = track.detection.box
            self._centres[:], self._size = boxes.centres(box), boxes.body_size(boxes.sizes(box))
            self._sure_at = time
            if not track.is_crossing:
                self._width = max(boxes.sizes(box)[0], boxes.sizes(track.motion.box)[0])

    def is_recent(self, scene: Scene) -> bool:
        """Seen within `prediction_time`, or in the frame before at a low frame rate."""
        longest = max(scene.settings.prediction_time, min(scene.step, Track.LONGEST_STEP))
        return bool(scene.time - self.seen_at <= longest + 1e-6)

    def is_out_of_reach(self, track: Track, time: float) -> bool:
        if track is self.track or time - self._sure_at > PLACES.horizon:
            return False
        box = track.detection.box
        distance = np.linalg.norm(boxes.centres(box) - self._centres, axis=1).min()
        reach = PLACES.slack + PLACES.top_speed * (time - self._sure_at)
        size = max(self._size, boxes.body_size(boxes.sizes(box)))
        return bool(distance > reach * size)

    def is_swollen(self, track: Track, scene: Scene) -> bool:
        """Whether a box that would be the target's has taken in someone who crosses them."""
        is_known = scene.time - self._sure_at <= scene.settings.track_lifetime
        width = boxes.sizes(track.detection.box)[0]
        return bool(is_known and track.is_crossing and width > PLACES.swollen * self._width)

    def odds(self, track: Track, scene: Scene) -> float:
        """For a stretch that begins now."""
        elsewhere = -PLACES.passers_by * float(np.log1p(len(self._newcomers)))
        if self.track is None or scene.time - self.seen_at > scene.settings.track_lifetime:
            return elsewhere
        has_shrunk = PLACES.resized * boxes.body_size(boxes.sizes(track.detection.box)) < self._size
        if track is self.track and self.is_recent(scene) and not has_shrunk:
            return PLACES.same_track
        fit = BoxFilter.log_odds([self.track.motion], track.detection.box[None]).item()
        touches = self.track in scene.seen and scene.shared(track, self.track) > 0
        return PLACES.nearby if fit > 0 or touches or track is self.track else elsewhere


def unbroken_odds(step: float) -> float:
    return PLACES.unbroken - float(np.log(max(step / PLACES.sure_step, 1)))
