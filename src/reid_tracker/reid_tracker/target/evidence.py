"""Appearance and gait, fused into the log odds that a track is the target."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from gait_common.records import GaitIdentity
from reid_tracker.settings import TrackerSettings

KEPT_WALKS = 12
GAIT_VETO = -5.0
"""A coat or a new view makes a walk unlike itself too, so only a flat contradiction counts."""


@dataclass
class GaitModel:
    """The target's walk: an enrolled name, or what was seen while following them."""

    name: str = ""
    walks: dict[tuple[int, int], np.ndarray] = field(default_factory=dict)

    def learn(self, identity: GaitIdentity) -> None:
        self.walks[identity.track_id, identity.stretch] = identity.embedding
        if len(self.walks) > KEPT_WALKS:
            del self.walks[list(self.walks)[KEPT_WALKS // 2]]

    def log_odds(self, identity: GaitIdentity | None) -> float:
        """0 when gait has nothing to say."""
        if identity is None:
            return 0.0
        if self.name and identity.name not in (None, self.name):
            return 2 * GAIT_VETO
        odds = [identity.log_odds] if identity.nearest == self.name else []
        for walk in self.walks.values():
            if len(walk) == len(identity.embedding):
                odds.append(
                    identity.match_slope
                    * (float(walk @ identity.embedding) - identity.match_threshold)
                )
        return max(odds, default=0.0)


def fuse(appearance: float, gait: float, settings: TrackerSettings) -> float:
    if gait >= settings.gait_alone_odds:
        # However unlike the target they look: clothes can be changed.
        return max(appearance, settings.acquire_odds) + gait
    if gait < GAIT_VETO:
        return min(appearance, 0.0) + gait
    return appearance


def confidence(odds: float) -> float:
    """How often a report with these log odds was right in `gait evaluate following`."""
    return float(0.985 * expit(1.5 + 0.9 * odds))
