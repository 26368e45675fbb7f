"""What is learned while the target is surely seen."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from gait_common import boxes
from reid_tracker.target.beliefs import EVIDENCE, Belief, Guess
from reid_tracker.target.looks import LOOKS, Looks
from reid_tracker.target.scene import Scene
from reid_tracker.target.views import View
from reid_tracker.target.walks import Walks
from reid_tracker.tracking.association import ASSOCIATION
from reid_tracker.tracking.crowd import CROWD
from reid_tracker.tracking.track import Track


@dataclass(frozen=True)
class LearningNumbers:
    """Chosen on the development sequences."""

    most_overlap: float = 0.25
    """The share of the target's box that someone else may cover."""
    period: float = 0.06
    """Seconds between views."""
    least_odds: float = -3.0
    """A view with lower log odds is not learned."""
    probation: float = 0.4
    """Seconds for which an unfamiliar view waits, in case the box is sliding onto someone else."""
    lead: float = 1.0
    """Log odds by which someone who touches the target must trail them, to count as another."""


LEARNING = LearningNumbers()


def _is_clear(track: Track) -> bool:
    return (
        track.overlap <= LEARNING.most_overlap and track.detection.score >= ASSOCIATION.weak_score
    )


class Learner:
    """Learns the target's looks and walk, and who is not the target, under the current guess."""

    def __init__(self, looks: Looks, walks: Walks) -> None:
        self._looks, self._walks = looks, walks
        self._on_probation: deque[View] = deque()
        self._learned_at, self._since = -np.inf, np.inf
        self.has_clear_view = False

    def meet(self, target: Belief, in_view: list[Belief], guess: Guess, scene: Scene) -> None:
        """The first view may be half of a neighbour. So the track's earlier views are learned with
        it, if they agree with it, and so are the neighbours."""
        track = target.track
        views = [
            View(*pair, scene.time, guess) for pair in zip(track.looks, track.views, strict=True)
        ]
        if track in scene.seen:
            views = [
                *views[: len(views) - (track.viewed_at == scene.time)],
                replace(scene.view(track), source=guess),
            ]
            self.has_clear_view = _is_clear(track) and not track.is_crossing
        for view in views[::-1]:
            if view.feature @ views[-1].feature >= scene.settings.stranger_similarity:
                self._looks.learn(view)
        box = track.detection.box if track in scene.seen else track.motion.box
        for other in in_view:
            theirs = other.track.detection.box
            if other is not target and not (
                track in scene.seen and CROWD.is_duplicate(theirs, box)
            ):
                touches = boxes.iou(theirs[None], box[None]).item() > 0
                self._rule_out(other, guess, scene, with_view=touches)

    def learn(self, target: Belief, in_view: list[Belief], guess: Guess, scene: Scene) -> None:
        settings = scene.settings
        self._since = min(self._since, scene.time)
        if target.is_checked and not target.track.is_crossing:
            self._learn_looks(target, guess, scene)
            self._note_bystanders(target, in_view, guess, scene)
            if target.track.gait and settings.use_gait:
                self._walks.learn(target.track.gait, guess)
        else:
            self.pause()
        waited = scene.time - self._since
        has_enough = (
            len(self._looks.views) >= settings.samples or waited >= 2 * settings.learning_time
        )
        if self._looks.mixture is None and has_enough and waited >= settings.learning_time:
            self._looks.fit(settings.samples, settings.prototypes)

    def pause(self) -> None:
        self._on_probation.clear()

    def undo(self, guess: Guess) -> None:
        self.pause()
        self._looks.unlearn(guess)
        self._walks.unlearn(guess)
        self._since = self._since if self._looks.views else np.inf

    def _learn_looks(self, target: Belief, guess: Guess, scene: Scene) -> None:
        track, waited = target.track, scene.time - self._learned_at
        if (
            _is_clear(track)
            and scene.has_feature(track)
            and waited >= LEARNING.period
            and target.newest_looks >= LEARNING.least_odds
        ):
            self._learned_at, view = scene.time, replace(scene.view(track), source=guess)
            self.has_clear_view = True
            if target.newest_looks >= LOOKS.familiar:
                self._looks.learn(view, min(waited, LEARNING.probation))
            else:
                self._on_probation.append(view)
        while self._on_probation and scene.time - self._on_probation[0].time >= LEARNING.probation:
            self._looks.learn(self._on_probation.popleft(), LEARNING.period)

    def _note_bystanders(
        self, target: Belief, in_view: list[Belief], guess: Guess, scene: Scene
    ) -> None:
        """Someone seen at the same time as the target is not the target."""
        for other in in_view:
            shared = scene.shared(other.track, target.track)
            is_unlike = (
                other.ruled_out_by or other.newest_looks < target.newest_looks - LEARNING.lead
            )
            if shared == 0 or (shared < EVIDENCE.apart and is_unlike):
                self._rule_out(other, guess, scene, other.track.viewed_at == scene.time)

    def _rule_out(self, other: Belief, guess: Guess, scene: Scene, with_view: bool) -> None:
        # An earlier guess can no longer be undone, so one of them is reason enough.
        earlier = [item for item in other.ruled_out_by.items() if item[0] is not guess]
        other.ruled_out_by = dict(earlier[:1]) or {guess: "was seen beside the target"}
        if with_view:
            self._looks.bystanders.add(replace(scene.view(other.track), source=guess))
