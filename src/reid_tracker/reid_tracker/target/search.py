"""Finding the target among everyone in view, with a margin and confirmation."""

from dataclasses import dataclass

import numpy as np

from reid_tracker.settings import TrackerSettings
from reid_tracker.tracking.track import Track

SMOOTHING_TIME = 0.2
HASTE = 1.5
LONGEST_PAUSE = 0.6


@dataclass
class Candidate:
    odds: float
    scored_at: float
    leading_since: float | None = None


class Search:
    def __init__(self) -> None:
        self._candidates: dict[Track, Candidate] = {}
        self.reason = "nobody in view"

    def is_worth_a_look(self, track: Track, time: float) -> bool:
        """Plain strangers are looked at less often."""
        candidate = self._candidates.get(track)
        return candidate is None or candidate.odds > -3 or time - candidate.scored_at >= 0.25

    def update(
        self, odds: dict[Track, float], time: float, settings: TrackerSettings
    ) -> Track | None:
        """The track that has led clearly for long enough."""
        self._candidates = {
            track: candidate
            for track, candidate in self._candidates.items()
            if time - candidate.scored_at <= LONGEST_PAUSE
        }
        for track, value in odds.items():
            candidate = self._candidates.setdefault(track, Candidate(value, time))
            share = 1 - np.exp((candidate.scored_at - time) / SMOOTHING_TIME)
            candidate.odds += share * (value - candidate.odds)
            candidate.scored_at = time
        in_view = [track for track in self._candidates if track.index is not None]
        if not in_view:
            self.reason = "nobody in view could be the target"
            return None
        best, *others = sorted(in_view, key=lambda track: -self._candidates[track].odds)
        for track in others:
            self._candidates[track].leading_since = None
        leader = self._candidates[best]
        runner_up = self._candidates[others[0]].odds if others else -np.inf
        if min(leader.odds, odds.get(best, leader.odds) + 1) < settings.acquire_odds:
            self.reason, leader.leading_since = "nobody in view is like the target", None
        elif leader.odds - runner_up < settings.acquire_margin:
            self.reason, leader.leading_since = "two people are like the target", None
        else:
            self.reason = "making sure of someone like the target"
            leader.leading_since = time if leader.leading_since is None else leader.leading_since
            # Strong evidence needs less time than evidence that barely suffices.
            haste = 1 + HASTE * (leader.odds - settings.acquire_odds)
            if (time - leader.leading_since) * haste >= settings.confirmation_time:
                return best
        return None
