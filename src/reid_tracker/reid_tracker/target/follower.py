"""Holds the target: keeps them, doubts them, loses them and finds them again."""

from dataclasses import dataclass, replace

import numpy as np

from gait_common import boxes
from gait_common.records import Look, TargetReport, TargetState
from reid_tracker.embedder import ReidEmbedder
from reid_tracker.target.beliefs import Belief, Beliefs, Guess, is_challenger
from reid_tracker.target.decision import Decision
from reid_tracker.target.learner import Learner
from reid_tracker.target.looks import LOOKS, Looks
from reid_tracker.target.reasons import why_not_found
from reid_tracker.target.scene import Scene
from reid_tracker.target.states import next_state
from reid_tracker.target.views import View
from reid_tracker.target.walks import WALKS, Walks
from reid_tracker.target.whereabouts import Whereabouts
from reid_tracker.tracking.track import Track


@dataclass(frozen=True)
class FollowingNumbers:
    checked_odds: float = 1.0
    """Log odds from looks that bear a stretch out. Chosen on the development sequences."""
    overturn_margin: float = 3.0
    """Log odds by which someone must beat a guess's best to undo it. Chosen."""
    tight_boxes: float = 0.987
    """The share of reports on the target whose box fits, in `gait evaluate following`."""
    known_walk: int = 50
    rest_period: float = 6.0
    watched_time: float = 2.0
    """Once a stretch has that many silhouettes, its walk is watched for only these seconds in each
    period. Chosen."""


FOLLOWING = FollowingNumbers()


def _is_tiny(track: Track) -> bool:
    return bool(boxes.sizes(track.detection.box)[1] < boxes.LEAST_WALKER_HEIGHT)


def _may_rest(target: Track, scene: Scene) -> bool:
    is_known = target.gait is not None and target.gait.silhouette_count >= FOLLOWING.known_walk
    return is_known and scene.time % FOLLOWING.rest_period >= FOLLOWING.watched_time


class Follower:
    """Decides in each frame who the target is, by one model, and so that it can be undone.

    Only the user's word is final. Finding the target again is a guess, under which everything is
    learned, and which stays under review. Where finding the target and refusing a stranger
    conflict, it refuses.
    """

    def __init__(self, embedder: ReidEmbedder, name: str = "") -> None:
        self.wanted_name, self._embedder = name, embedder
        self.looks, self.walks, self._whereabouts = Looks(embedder), Walks(name), Whereabouts()
        self._beliefs = Beliefs(self.looks, self.walks, self._whereabouts)
        self.decision, self._learner = Decision(self._beliefs), Learner(self.looks, self.walks)
        self._state = TargetState.SEARCHING
        self._guess: Guess | None = None
        self._held: Belief | None = None

    def take(self, track: Track, scene: Scene) -> None:
        """Makes a track the target on the user's word, even one that is hidden in this scene."""
        self._whereabouts.move(scene)
        self._beliefs.renew(scene, None)
        self._guess, self._held = Guess(proof=np.inf), self._beliefs.of(track, scene)
        self._held.is_checked = track in scene.seen
        self._whereabouts.note(track, track.seen_at, is_sure=self._held.is_checked)
        self._learner.meet(self._held, self._beliefs.in_view, self._guess, scene)

    def recall(self, looks: list[Look], time: float) -> None:
        """Learns how the target looked at that time, on the user's word."""
        features, source = self._embedder.embed([look.crop for look in looks]), Guess(np.inf)
        for look, feature in zip(looks, features, strict=True):
            self.looks.learn(View(look, feature, time, source))

    def update(self, scene: Scene) -> TargetReport:
        self._whereabouts.move(scene)
        self._beliefs.renew(scene, self._guess)
        self._beliefs.weigh(scene, self._guess, self._held)
        self._review(scene)
        own = self._held.track if self._held and self._whereabouts.is_recent(scene) else None
        chosen = self.decision.decide(scene, own)
        if chosen:
            self._hold(chosen, own, scene)
        else:
            self._doubt(scene)
        return self._report(chosen, scene)

    def masks_wanted(self, scene: Scene) -> list[Track]:
        """The target first; then everyone in turn, while a walk could change the choice."""
        target = [self._held.track] if self._held and self._state.seen else []
        if not self.walks.is_known or (target and not self.wanted_name):
            return [track for track in target if not _may_rest(track, scene)]
        others = [track for track in scene.seen if track not in target]
        return target + sorted(others, key=lambda track: (_is_tiny(track), track.masked_at))

    def _review(self, scene: Scene) -> None:
        """Undoes a guess that its own walk contradicts, or that someone else clearly beats."""
        guess, held, settings = self._guess, self._held, scene.settings
        if guess is None or held is None or guess.proof == np.inf:
            return
        is_contradicted = False
        if held in self._beliefs.in_view and held.track.viewed_at == scene.time:
            looks = self.looks.log_odds(scene.view(held.track), settings.stranger_similarity, guess)
            guess.proof = max(guess.proof, held.prior + looks)
        if held in self._beliefs.in_view and settings.use_gait:
            walk = self.walks.evidence(held.track.gait, settings.gait_alone_odds, guess)
            guess.proof = max(guess.proof, walk.odds)
            is_contradicted = walk.odds <= WALKS.someone_else
        is_beaten = any(
            one.ruled_out_by
            and is_challenger(one, guess)
            and one.odds > guess.proof + FOLLOWING.overturn_margin
            for one in self._beliefs.in_view
        )
        if is_contradicted or is_beaten:
            self._learner.undo(guess)
            self._beliefs.undo(guess)
            self._whereabouts.forget()
            self._guess = self._held = None
            self._beliefs.weigh(scene, None, None)

    def _hold(self, chosen: Belief, own: Track | None, scene: Scene) -> None:
        track = chosen.track
        if track is not own or self._guess is None:
            self._guess = Guess(chosen.odds)
            if chosen.newest_looks < FOLLOWING.checked_odds and chosen.walk.is_proof:
                # Known by their walk alone, so this is how they look today.
                self.looks.learn(replace(scene.view(track), source=self._guess))
                chosen.forget_looks()
                chosen.is_checked = True
        if (
            not chosen.is_checked
            and not track.is_crossing
            and chosen.newest_looks >= FOLLOWING.checked_odds
        ):
            chosen.is_checked = True
            if track is own and chosen.newest_looks < LOOKS.familiar:
                self._guess = Guess(chosen.odds)
        if self._held and self._held is not chosen:
            self._held.is_checked = False
        self._held, chosen.was_held = chosen, True
        self._whereabouts.note(track, scene.time, chosen.is_checked)
        self._learner.learn(chosen, self._beliefs.in_view, self._guess, scene)

    def _doubt(self, scene: Scene) -> None:
        self._learner.pause()
        if (held := self._held) and held.is_checked and held in self._beliefs.in_view:
            # The walk gathered so far is the target's, and must not vouch for whoever this is.
            held.track.begin_stretch()
            held.is_checked = False

    def _report(self, chosen: Belief | None, scene: Scene) -> TargetReport:
        is_learned, is_recent = self.looks.mixture is not None, self._whereabouts.is_recent(scene)
        self._state = next_state(self._state, chosen is not None, is_learned, is_recent)
        report = TargetReport(
            self._state, "", name=self.walks.name, known_sides=self.looks.known_sides
        )
        if chosen:
            return replace(
                report,
                reason="the target is seen" if is_learned else self._learning_reason(),
                track_id=chosen.track.id,
                box=chosen.track.detection.box,
                confidence=FOLLOWING.tight_boxes * self.decision.probability,
            )
        if self._state == TargetState.PREDICTED and (track := self._whereabouts.track):
            reason = "checking the target" if track in scene.seen else "the target is hidden"
            return replace(report, reason=reason, track_id=track.id, box=track.motion.box)
        reason = why_not_found(
            self.decision.candidates, report.known_sides, bool(self.looks.views), scene
        )
        return replace(report, reason=reason)

    def _learning_reason(self) -> str:
        if not self._learner.has_clear_view:
            return "the target has been half hidden so far: let them step clear"
        return "learning the target's appearance"
