"""The third stage: tracks' masks to a bounded set of aligned silhouettes per track."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from gait_common import boxes
from gait_common.limits import MAX_PEOPLE
from gait_common.records import FrameTracks, SilhouetteSet, TrackView
from gait_common.rotation import upright
from gait_identifier.settings import AccumulatorSettings
from gait_identifier.silhouettes.body_share import BodyShare
from gait_identifier.silhouettes.quality import (
    LegMotion,
    MaskGate,
    Rejection,
    judge_box,
)

FORGET_AFTER = 3.0


@dataclass
class Stretch:
    masked_at: float
    gate: MaskGate
    silhouettes: list[np.ndarray] = field(default_factory=list)
    count: int = 0
    leg_motion: LegMotion = field(default_factory=LegMotion)


class SilhouetteAccumulator:
    """Keeps each stretch's fit silhouettes, and counts why the others were left out."""

    def __init__(self, settings: AccumulatorSettings) -> None:
        self.settings = settings
        self._body_share = BodyShare(settings.model)
        self.accepted = 0
        self.rejections: Counter[Rejection] = Counter()
        self._stretches: dict[tuple[int, int], Stretch] = {}

    def update(self, frame: FrameTracks) -> list[SilhouetteSet]:
        """The sets that have grown enough to be sent again."""
        frame = upright(frame)
        in_view = {(track.track_id, track.stretch) for track in frame.tracks}
        self._stretches = {
            key: stretch
            for key, stretch in list(self._stretches.items())[-2 * MAX_PEOPLE :]
            if key in in_view or abs(frame.stamp - stretch.masked_at) <= FORGET_AFTER
        }
        grown = []
        for track in frame.tracks:
            if rejection := judge_box(track, frame.image_size, self.settings):
                self.rejections[rejection] += 1
            elif track.mask is not None and (silhouette_set := self._add(track, track.mask, frame)):
                grown.append(silhouette_set)
        return grown

    def _add(self, track: TrackView, mask: np.ndarray, frame: FrameTracks) -> SilhouetteSet | None:
        stamp, is_target = frame.stamp, track.track_id == frame.target_id
        if (key := (track.track_id, track.stretch)) not in self._stretches:
            self._stretches[key] = Stretch(stamp, MaskGate(self._body_share))
        stretch = self._stretches[key]
        stretch.masked_at = stamp
        lacks_top = bool(boxes.cut_edges(track.box, frame.image_size)[1])
        if isinstance(silhouette := stretch.gate.judge(mask, stamp, lacks_top), Rejection):
            self.rejections[silhouette] += 1
            return None
        if stretch.leg_motion.update(stamp, silhouette) < self.settings.min_leg_motion:
            self.rejections[Rejection.STANDING] += 1
            return None
        self.accepted += 1
        stretch.count += 1
        stretch.silhouettes = [*stretch.silhouettes, silhouette][-self.settings.set_length :]
        if stretch.count % self.settings.publish_every:
            return None
        first_number = stretch.count - len(stretch.silhouettes)
        return SilhouetteSet(
            track.track_id, track.stretch, first_number, np.stack(stretch.silhouettes), is_target
        )
