"""Appearance and gait, fused into the log odds that a track is the target."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import logit

from gait_common.records import GaitIdentity

KEPT_WALKS = 12
CHANGED_CLOTHES = -2.0
"""However unlike the target someone looks, it counts for no more: clothes can be changed."""
MOST_GAIT_SUPPORT = 1.0
"""What a walk that is only fairly like the target's may add to appearance."""
GAIT_VETO = -6.0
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
        if self.name and identity.name:
            odds = float(logit(np.clip(identity.probability, 1e-6, 1 - 1e-6)))
            return odds if identity.name == self.name else -odds
        walks = [walk for walk in self.walks.values() if len(walk) == len(identity.embedding)]
        if not walks:
            return 0.0
        similarity = float(np.max(np.array(walks) @ identity.embedding))
        return identity.match_slope * (similarity - identity.match_threshold)


def fuse(appearance: float, gait: float, acquire_odds: float) -> float:
    if gait < GAIT_VETO:
        return appearance + gait - GAIT_VETO
    by_gait_alone = gait + CHANGED_CLOTHES
    if by_gait_alone >= acquire_odds:
        return max(appearance, CHANGED_CLOTHES) + gait
    return appearance + float(np.clip(gait, 0, MOST_GAIT_SUPPORT))
