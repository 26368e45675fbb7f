"""What a walk says about who the target is."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from gait_common.records import GaitIdentity


@dataclass(frozen=True)
class WalkNumbers:
    """All but the last are log odds."""

    proof: float = 6.65
    """Finds someone who has no name. It is what the identifier asks before it gives a name, at its
    default and with one person enrolled."""
    chance: float = 2.0
    """Strangers' walks fit this well too, so a lesser match counts for nothing. As on KTH."""
    most_support: float = 2.0
    """What a match that is no proof can add. Below `acquire_odds`, so that it finds nobody."""
    contradiction: float = -5.0
    """A coat or a new view makes a walk unlike itself too, so a lesser mismatch counts for
    nothing. Chosen."""
    someone_else: float = -20.0
    """The identifier has given them another's name."""
    kept: int = 12
    """Stretches. A bound on memory."""


WALKS = WalkNumbers()


@dataclass(frozen=True)
class WalkEvidence:
    odds: float = 0.0
    is_proof: bool = False
    """It is enough to find the target in other clothes."""


class Walks:
    """The target's walk: an enrolled name, and what was seen while following them."""

    def __init__(self, name: str = "") -> None:
        self.name, self._is_wanted = name, bool(name)
        self._named_under: object = None
        self._learned: dict[tuple[int, int], tuple[object, np.ndarray]] = {}
        self._may_learn = True

    @property
    def is_known(self) -> bool:
        return bool(self.name or self._learned)

    def learn(self, identity: GaitIdentity, source: object) -> None:
        if not self._may_learn:
            return
        if identity.name and not self._is_wanted and identity.name != self.name:
            self.name, self._named_under = identity.name, source
        self._learned[identity.track_id, identity.stretch] = source, identity.embedding
        if len(self._learned) > WALKS.kept:
            del self._learned[list(self._learned)[WALKS.kept // 2]]

    def unlearn(self, source: object) -> None:
        self._learned = {key: one for key, one in self._learned.items() if one[0] is not source}
        if self._named_under is source:
            self.name = ""

    def erase(self) -> None:
        """For someone who has asked to be forgotten: nothing is learned again either."""
        self.name, self._learned, self._may_learn = "", {}, False

    def evidence(
        self, identity: GaitIdentity | None, name_odds: float, without: object = None
    ) -> WalkEvidence:
        """A name is proved by the identifier's word, with log odds of `name_odds` or more."""
        if identity is None:
            return WalkEvidence()
        if self.name and identity.name not in (None, self.name):
            return WalkEvidence(WALKS.someone_else)
        if identity.name == self.name and identity.log_odds >= name_odds:
            return WalkEvidence(identity.log_odds, is_proof=True)
        odds = self._against_learned(identity, without)
        if odds is not None and odds >= WALKS.proof and not self._is_wanted:
            return WalkEvidence(odds, is_proof=True)
        if identity.nearest == self.name:
            odds = identity.log_odds if odds is None else max(odds, identity.log_odds)
        if odds is not None and odds < WALKS.contradiction:
            return WalkEvidence(odds)
        return WalkEvidence(float(np.clip((odds or 0) - WALKS.chance, 0, WALKS.most_support)))

    def _against_learned(self, identity: GaitIdentity, without: object) -> float | None:
        walks = [
            walk
            for source, walk in self._learned.values()
            if source is not without and len(walk) == len(identity.embedding)
        ]
        if not walks:
            return None
        cosines = np.array(walks) @ identity.embedding
        # The mean likelihood, not the best: with more walks, one fits a stranger by chance.
        each = identity.match_slope * (cosines - identity.match_threshold)
        return float(logsumexp(each, b=1 / len(walks)))
