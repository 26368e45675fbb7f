"""The standard of proof: who, if anyone, is reported as the target in this frame."""

from dataclasses import dataclass

import numpy as np

from gait_common import boxes
from gait_common.records import Candidate
from reid_tracker.target.beliefs import Belief, Beliefs
from reid_tracker.target.scene import Scene
from reid_tracker.tracking.track import Track

UNLIKE = "is not like enough"
AMBIGUOUS = "has a rival"
WAITING = "waits for the others' walks"
CONFIRMING = "is being confirmed"
TARGET = "is the target"


@dataclass(frozen=True)
class DecisionNumbers:
    """Chosen on the development sequences. Taking a lost target has parameters of its own."""

    keep_odds: float = 2.5
    keep_margin: float = 2.0
    """The log odds, and the lead over all rivals, that keep the target on their track. Never more
    than taking them asks, or they would be dropped and taken in turn."""
    walk_patience: float = 3.0
    """Seconds for which a choice by walk waits for those whose walk is still being gathered."""
    mask_gap: float = 1.0
    """Seconds. Whoever has had no mask for this long is hidden, and is not waited for."""


DECISION = DecisionNumbers()


class Decision:
    """Gives everyone in view a verdict. At most one is the target."""

    def __init__(self, beliefs: Beliefs) -> None:
        self._beliefs = beliefs
        self._leader: Track | None = None
        self._leading_since = 0.0
        self.candidates: list[Candidate] = []
        self.probability = 0.0
        """Of whoever was chosen last."""

    def decide(self, scene: Scene, own: Track | None) -> Belief | None:
        """`own` is the target's track of a moment ago, which needs no confirmation."""
        leader, chosen, self.candidates = None, None, []
        for belief in sorted(
            self._beliefs.in_view, key=lambda one: (one.track is not own, -one.odds)
        ):
            needed, margin = scene.settings.acquire_odds, scene.settings.acquire_margin
            if belief.track is own:
                needed, margin = min(DECISION.keep_odds, needed), min(DECISION.keep_margin, margin)
            verdict, probability = next(iter(belief.ruled_out_by.values()), UNLIKE), 0.0
            if not belief.ruled_out_by:
                rivals = self._beliefs.rival_odds(belief, scene)
                probability = float(
                    np.exp(belief.odds - np.logaddexp.reduce([0, belief.odds, rivals]))
                )
                if belief.odds >= needed:
                    verdict = AMBIGUOUS
                needed = max(needed, rivals + margin)
                if belief.odds >= needed and leader is None:
                    leader = belief.track
                    verdict = TARGET if leader is own else self._confirm(belief, scene)
            if verdict == TARGET:
                chosen, self.probability = belief, probability
            evidence = belief.looks, belief.walk.odds, belief.place
            self.candidates.append(
                Candidate(
                    belief.track.id,
                    boxes.as_tuple(belief.track.detection.box),
                    *evidence,
                    needed,
                    probability,
                    verdict,
                )
            )
        if leader is not self._leader and (leader or self._leader in scene.seen):
            self._leader = None
        return chosen

    def _confirm(self, belief: Belief, scene: Scene) -> str:
        if belief.track is not self._leader:
            self._leader, self._leading_since = belief.track, scene.time
        led_for = scene.time - self._leading_since + 1e-6
        rests_on_walk = belief.odds - belief.walk.odds < scene.settings.acquire_odds
        if rests_on_walk and led_for < DECISION.walk_patience and self._is_anyone_unexamined(scene):
            return WAITING
        # A rival may be outside a window.
        is_confirmed = led_for >= scene.settings.confirmation_time and scene.frame.examined is None
        return TARGET if is_confirmed else CONFIRMING

    def _is_anyone_unexamined(self, scene: Scene) -> bool:
        return any(
            one.track.gait is None
            and not one.ruled_out_by
            and scene.time - max(one.track.masked_at, one.track.born_at) < DECISION.mask_gap
            for one in self._beliefs.in_view
        )
