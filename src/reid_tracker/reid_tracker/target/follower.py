"""Holds the target: keeps them, doubts them, loses them and finds them again."""

import numpy as np
from scipy.special import expit

from gait_common import boxes
from gait_common.records import TargetReport, TargetState
from reid_tracker.appearances import Appearances
from reid_tracker.settings import TrackerSettings
from reid_tracker.target.appearance_model import AppearanceModel
from reid_tracker.target.evidence import GaitModel, fuse
from reid_tracker.target.search import Search
from reid_tracker.tracking.association import WEAK_SCORE
from reid_tracker.tracking.track import Track

UNBROKEN_ODDS = 5.0
"""What it counts for that the track has not been broken or crossed since it was last checked."""
DOUBTFUL_ODDS = 1.5
CHECKED_ODDS = 1.0
LEARNING_ODDS = -3.0
LEARNING_OVERLAP = 0.25
LEARNING_PERIOD = 0.06
STRANGER_ODDS = -4.0


class Follower:
    def __init__(self, name: str = "") -> None:
        self.appearance = AppearanceModel()
        self.gait = GaitModel(name)
        self._name = name
        self._track: Track | None = None
        self._checked_key: tuple[int, int] | None = None
        self._search = Search()
        self._bystanders: dict[Track, tuple[int, int]] = {}
        self._seen_at = self._learned_at = self._taken_at = -np.inf

    def take(self, track: Track, time: float) -> None:
        """Makes this the target's track, on the user's word or the search's."""
        self._track, self._checked_key, self._seen_at = track, track.key, time
        if not len(self.appearance.memory):
            self._taken_at = time

    def update(
        self, seen: list[Track], time: float, appearances: Appearances, settings: TrackerSettings
    ) -> TargetReport:
        odds = self._odds_of_own_track(seen, time, appearances, settings)
        if odds is None and (found := self._look_for_target(seen, time, appearances, settings)):
            self.take(found, time)
            odds = self._odds_of_own_track(seen, time, appearances, settings, just_found=True)
        if odds is None or self._track is None:
            return self._unseen_report(time, settings)
        self._seen_at, self._search = time, Search()
        track = self._track
        if track.key == self._checked_key and not track.is_crossing:
            self._note_bystanders(track, seen, time)
            if track.gait and settings.use_gait:
                self.gait.learn(track.gait)
                self._name = self.gait.name or track.gait.name or self._name
        is_learning = self.appearance.mixture is None
        if is_learning and time - self._taken_at >= settings.learning_time:
            has_enough = len(self.appearance.memory) >= settings.samples
            if has_enough or time - self._taken_at >= 2 * settings.learning_time:
                self.appearance.fit(settings.samples, settings.prototypes)
        return TargetReport(
            TargetState.LEARNING if is_learning else TargetState.TRACKING,
            "learning the target's appearance" if is_learning else "the target is seen",
            track.id,
            track.detection.box,
            float(expit(odds)),
            self._name,
            track.detection.bearing,
            track.detection.position,
        )

    def _odds_of_own_track(
        self,
        seen: list[Track],
        time: float,
        appearances: Appearances,
        settings: TrackerSettings,
        just_found: bool = False,
    ) -> float | None:
        """None unless the target's track is seen and more likely the target than not."""
        track = self._track
        if track not in seen or track is None or track.index is None:
            return None
        feature = appearances.of([track.index])[track.index]
        looks = self.appearance.log_odds(feature, settings.stranger_similarity)
        if not len(self.appearance.memory) or (just_found and looks < 0):
            # Chosen by the user or known by their walk: this is how they look today.
            self.appearance.learn(feature, 0.0)
            self.appearance.learn(feature, 0.0)
            self.appearance.learn(feature, 0.0)
            looks = max(looks, CHECKED_ODDS)
        if not track.is_crossing and looks >= CHECKED_ODDS:
            self._checked_key = track.key
        is_unbroken = track.key == self._checked_key
        odds = looks + (UNBROKEN_ODDS if is_unbroken else DOUBTFUL_ODDS)
        if odds < 0:
            self._checked_key = None
            return None
        is_clear = track.overlap <= LEARNING_OVERLAP and not track.is_crossing
        is_sure = is_unbroken and looks >= LEARNING_ODDS and track.detection.score >= WEAK_SCORE
        if is_clear and is_sure and time - self._learned_at >= LEARNING_PERIOD:
            self.appearance.learn(feature, min(time - self._learned_at, 0.5))
            self._learned_at = time
        return odds

    def _look_for_target(
        self, seen: list[Track], time: float, appearances: Appearances, settings: TrackerSettings
    ) -> Track | None:
        candidates = {
            track.index: track
            for track in seen
            if track.index is not None
            and self._bystanders.get(track) != track.key
            and self._search.is_worth_a_look(track, time)
        }
        odds = {}
        for index, feature in appearances.of(candidates).items():
            track = candidates[index]
            looks = self.appearance.log_odds(feature, settings.stranger_similarity)
            walks = self.gait.log_odds(track.gait) if settings.use_gait else 0.0
            odds[track] = fuse(max(looks, -20.0), walks, settings.acquire_odds)
        found = self._search.update(odds, time, settings)
        return found[0] if found else None

    def _note_bystanders(self, target: Track, seen: list[Track], time: float) -> None:
        """Someone seen at the same time as the target is not the target."""
        where = boxes.stack([track.detection.box for track in seen])
        shared = boxes.intersections(target.detection.box[None], where)[0]
        smaller = np.minimum(boxes.areas(where), boxes.areas(target.detection.box))
        self._bystanders = {}
        for track, share in zip(seen, shared / smaller, strict=True):
            if share < 0.3:
                self._bystanders[track] = track.key
                if track.viewed_at == time:
                    self.appearance.bystanders.add(track.views[-1])

    def _unseen_report(self, time: float, settings: TrackerSettings) -> TargetReport:
        if self._track and time - self._seen_at <= settings.prediction_time:
            reason = "the target is hidden" if self._track.index is None else "checking the target"
            box = self._track.motion.box
            return TargetReport(TargetState.PREDICTED, reason, self._track.id, box, name=self._name)
        self._track = None
        if not len(self.appearance.memory):
            return TargetReport(TargetState.SEARCHING, "nobody's walk matches yet", name=self._name)
        return TargetReport(TargetState.LOST, self._search.reason, name=self._name)
