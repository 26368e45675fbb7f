"""Appearance and gait, fused into the log odds that a track is the target."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit, logsumexp

from gait_common.records import GaitIdentity
from reid_tracker.settings import TrackerSettings

KEPT_WALKS = 12
CHANGE_OF_CLOTHES = 1.0
"""What a walk must show on top, to overrule looks that were learned today."""
GAIT_SUPPORT = 2.0
"""Below this, strangers' walks fit as well."""
GAIT_VETO = -5.0
"""A coat or a new view makes a walk unlike itself too, so only a flat contradiction counts."""
NAMED_AS_ANOTHER = -10.0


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
            return NAMED_AS_ANOTHER
        odds = [identity.log_odds] if identity.nearest == self.name else []
        if walks := [walk for walk in self.walks.values() if len(walk) == len(identity.embedding)]:
            each = identity.match_slope * (
                np.array(walks) @ identity.embedding - identity.match_threshold
            )
            # The mean likelihood, not the best: with more walks, one fits a stranger by chance.
            odds.append(float(logsumexp(each, b=1 / len(walks))))
        return max(odds, default=0.0)


def fuse(appearance: float | None, gait: float, settings: TrackerSettings) -> float:
    """`appearance` is None while today's clothes are unknown."""
    if appearance is None:
        is_enough = gait >= settings.gait_alone_odds
        return settings.acquire_odds + gait if is_enough else min(gait, 0.0)
    if gait >= settings.gait_alone_odds + CHANGE_OF_CLOTHES:
        return max(appearance, settings.acquire_odds) + gait
    if gait < GAIT_VETO:
        return min(appearance, 0.0) + gait
    return appearance + (gait if gait >= GAIT_SUPPORT else 0.0)


def confidence(odds: float) -> float:
    """How often a report with these log odds was right in `gait evaluate following`."""
    return float(0.985 * expit(1.5 + 0.9 * odds))
