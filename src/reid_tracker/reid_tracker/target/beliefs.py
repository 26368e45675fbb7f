"""The one model of who the target is: evidence per stretch, and odds that all of them share."""

import itertools
from dataclasses import dataclass, field

import cv2
import numpy as np

from gait_common import boxes
from reid_tracker.target.looks import LOOKS, Looks
from reid_tracker.target.scene import Scene
from reid_tracker.target.walks import WalkEvidence, Walks
from reid_tracker.target.whereabouts import PLACES, Whereabouts, unbroken_odds
from reid_tracker.tracking.crowd import CROWD
from reid_tracker.tracking.motion import BoxFilter
from reid_tracker.tracking.track import Track


@dataclass(frozen=True)
class EvidenceNumbers:
    """Chosen on the development sequences."""

    memory: float = 0.1
    """Seconds. Looks are averaged over about this long."""
    first_glance: float = 0.85
    correlation_time: float = 0.3
    """One view counts for that share of its odds, and more views for up to all of them in about
    this many seconds, but never more: someone who looks alike once goes on looking alike."""
    sudden_drop: float = 1.5
    """Log odds. The average counts for no more than this above the newest view."""
    intrusion_drop: float = 3.0
    intrusion_iou: float = 0.6
    """Looks that fall by those log odds, in a box that fits its prediction less than this, mean
    that the track has jumped onto someone who had none."""
    collapse: float = 9.0
    """So does a fall by this much to a plain stranger's, however well the box fits."""
    plain_stranger: float = -3.0
    stranger_period: float = 0.25
    """Someone below those log odds is looked at only every so many seconds."""
    steady_period: float = 0.1
    steady_levels: float = 12.0
    """So is a familiar target in clear view, while no band of their crop has changed by more
    than these levels."""
    apart: float = 0.3
    """Boxes that share less than this of the smaller one are two people."""
    told_apart: float = 2.0
    """Log odds by which the looks of two people differ, if looks can tell which is which."""
    rival_memory: float = 10.0
    """Seconds in which a rival who has left the view loses one unit of log odds."""
    change_of_clothes: float = -4.0
    clothes_time: float = 12 * 3600.0
    """Log odds of other clothes a moment later. They fade to 0 over these seconds."""


EVIDENCE = EvidenceNumbers()


@dataclass(eq=False)
class Guess:
    """A decision that someone is the target. All that follows from it is undone with it."""

    proof: float
    """The best log odds that it has had without its own teaching; infinite for the user's word."""


@dataclass(eq=False)
class Belief:
    """What is known about one unbroken stretch of a track."""

    track: Track
    key: tuple[int, int]
    prior: float
    began_at: float
    seen_at: float
    ruled_out_by: dict[Guess, str] = field(default_factory=dict)
    """With the reason."""
    beside: set["Belief"] = field(default_factory=set)
    is_checked: bool = False
    """It is the target's, and its looks have borne that out."""
    was_held: bool = False
    judged_at: float = -np.inf
    judged_bands: np.ndarray | None = None
    mean_looks: float = 0.0
    newest_looks: float = 0.0
    place: float = 0.0
    looks: float = 0.0
    walk: WalkEvidence = field(default_factory=WalkEvidence)

    @property
    def odds(self) -> float:
        """Against "nobody here", and whether or not they are ruled out."""
        return self.place + self.looks + self.walk.odds

    def add_looks(self, odds: float, time: float) -> None:
        has_jumped = self.track.expectedness < EVIDENCE.intrusion_iou
        drop = self.mean_looks - odds
        has_collapsed = drop > EVIDENCE.collapse and odds < EVIDENCE.plain_stranger
        if self.is_checked and (has_collapsed or (has_jumped and drop > EVIDENCE.intrusion_drop)):
            self.is_checked, self.prior = False, PLACES.same_track
            self.track.begin_stretch()  # Or the target's walk would vouch for the intruder.
        share = 1 - np.exp((self.judged_at - time) / EVIDENCE.memory)
        share = max(share, min((time - self.judged_at) / (time - self.began_at + 1e-9) / 2, 1))
        self.mean_looks += share * (odds - self.mean_looks)
        self.newest_looks, self.judged_at = odds, time

    def forget_looks(self) -> None:
        self.judged_at, self.mean_looks, self.newest_looks = -np.inf, 0.0, 0.0

    def summed_looks(self) -> float:
        odds = min(self.mean_looks, self.newest_looks + EVIDENCE.sudden_drop)
        watched = max(self.judged_at - self.began_at, 0) / EVIDENCE.correlation_time
        return float(
            odds * (1 - (1 - EVIDENCE.first_glance) * np.exp(-watched)) if odds > 0 else odds
        )


class Beliefs:
    """Weighs everyone in view by looks, walk and place. Holding and searching both ask it."""

    def __init__(self, looks: Looks, walks: Walks, whereabouts: Whereabouts) -> None:
        self._looks, self._walks, self._whereabouts = looks, walks, whereabouts
        self._by_track: dict[Track, Belief] = {}
        self.in_view: list[Belief] = []

    def of(self, track: Track, scene: Scene) -> Belief:
        return self._by_track.get(track) or Belief(track, track.key, 0.0, scene.time, track.seen_at)

    def renew(self, scene: Scene, guess: Guess | None) -> None:
        """Begins a belief for each new stretch."""
        self._by_track = {
            track: belief
            for track, belief in self._by_track.items()
            if scene.time - track.seen_at <= scene.settings.track_lifetime
        }
        for track in scene.seen:
            earlier = self._by_track.get(track)
            if earlier is None or earlier.key != track.key:
                self._by_track[track] = self._begin(track, earlier, scene, guess)
            self._by_track[track].seen_at = scene.time
        self.in_view = [self._by_track[track] for track in scene.seen]
        # A companion who keeps getting a new track is no sign of a busy place.
        self._whereabouts.count_passers_by(
            one.track
            for one in self.in_view
            if one.track.born_at > self._whereabouts.seen_at
            and one.mean_looks < EVIDENCE.plain_stranger
            and not self._looks.was_bystander(one.track.views)
        )

    def _begin(
        self, track: Track, earlier: Belief | None, scene: Scene, guess: Guess | None
    ) -> Belief:
        belief = Belief(
            track, track.key, self._whereabouts.odds(track, scene), scene.time, scene.time
        )
        if guess and self._whereabouts.is_out_of_reach(track, scene.time):
            belief.ruled_out_by[guess] = "was where the target could not be"
        if earlier:
            belief.beside = {
                one
                for one in earlier.beside
                if one.track not in scene.seen and not _may_be_swapped(earlier, one, scene)
            }
            if earlier.ruled_out_by and belief.prior <= 0:
                belief.prior = PLACES.once_ruled_out
        return belief

    def weigh(self, scene: Scene, guess: Guess | None, held: Belief | None) -> None:
        due = [belief for belief in self.in_view if self._is_due(belief, scene, guess, held)]
        scene.features.of(one.track.index for one in due if one.track.index is not None)
        for belief in due:
            without = guess if belief.ruled_out_by else None
            view, similarity = scene.view(belief.track), scene.settings.stranger_similarity
            belief.add_looks(self._looks.log_odds(view, similarity, without), scene.time)
            belief.judged_bands = _bands(belief.track) if belief is held else None
        for belief in self.in_view:
            self.add_up(belief, scene, guess)
        contenders = [one for one in self.in_view if not one.ruled_out_by and one.odds > 0]
        for first, second in itertools.permutations(contenders, 2):
            if scene.shared(first.track, second.track) < EVIDENCE.apart:
                first.beside.add(second)

    def add_up(self, belief: Belief, scene: Scene, guess: Guess | None) -> None:
        belief.place = unbroken_odds(scene.step) if belief.is_checked else belief.prior
        if self._whereabouts.is_swollen(belief.track, scene):
            belief.place = PLACES.two_in_one
        belief.looks, belief.walk = belief.summed_looks(), WalkEvidence()
        # A checked stretch's walk is what was learned from it, and would vouch for itself.
        if scene.settings.use_gait and not belief.is_checked:
            without = guess if belief.ruled_out_by else None
            belief.walk = self._walks.evidence(
                belief.track.gait, scene.settings.gait_alone_odds, without
            )
        if belief.walk.is_proof and self._looks.views:
            age = scene.time - max(view.time for view in self._looks.views)
            doubt = EVIDENCE.change_of_clothes * max(1 - age / EVIDENCE.clothes_time, 0)
            belief.looks = max(belief.looks, doubt)

    def _is_due(
        self, belief: Belief, scene: Scene, guess: Guess | None, held: Belief | None
    ) -> bool:
        """Re-ID is dear, so whoever cannot change the outcome waits for the tracker's own look."""
        if not self._looks.views:
            return False
        if belief.ruled_out_by:
            return is_challenger(belief, guess) and scene.has_feature(belief.track)
        if scene.has_feature(belief.track):
            return True
        if belief is held:
            return self._looks.mixture is None or not _is_steady(belief, scene)
        if held and held.is_checked and held in self.in_view:
            return scene.shared(belief.track, held.track) > 0 and held.newest_looks < LOOKS.familiar
        is_plain = belief.odds < EVIDENCE.plain_stranger
        return not is_plain or scene.time - belief.judged_at >= EVIDENCE.stranger_period

    def rival_odds(self, belief: Belief, scene: Scene) -> float:
        """Of everyone else together: those in view, and those once seen beside this one."""
        time, box = scene.time, belief.track.detection.box
        gone = [one for one in belief.beside if one.seen_at < time and one.track.index is None]
        # Two boxes on one person are no rivals: either is a right answer.
        elsewhere = [
            one
            for one in self.in_view
            if scene.shared(one.track, belief.track) < EVIDENCE.apart
            or not CROWD.is_duplicate(one.track.detection.box, box)
        ]
        odds = [
            one.odds - (time - one.seen_at) / EVIDENCE.rival_memory
            for one in (*elsewhere, *gone)
            if not one.ruled_out_by
        ]
        return float(np.logaddexp.reduce(odds, initial=-np.inf))

    def undo(self, guess: Guess) -> None:
        for belief in self._by_track.values():
            belief.ruled_out_by.pop(guess, None)
            belief.is_checked, belief.prior = False, min(belief.prior, 0.0)
            belief.forget_looks()


def _bands(track: Track) -> np.ndarray:
    """The mean colours of the crop, from head to foot."""
    return cv2.resize(track.detection.crop, (1, 6), interpolation=cv2.INTER_AREA)


def _is_steady(held: Belief, scene: Scene) -> bool:
    """Whether another look at the target could only say what the last one did."""
    track = held.track
    return (
        held.is_checked
        and held.judged_bands is not None
        and held.newest_looks >= LOOKS.familiar
        and scene.time - held.judged_at < EVIDENCE.steady_period - 1e-3
        and track.expectedness > EVIDENCE.intrusion_iou
        and track.overlap <= boxes.CLEAR_OVERLAP
        and not track.is_crossing
        and cv2.norm(_bands(track), held.judged_bands, cv2.NORM_INF) <= EVIDENCE.steady_levels
    )


def _may_be_swapped(earlier: Belief, rival: Belief, scene: Scene) -> bool:
    """Whether a track that has been hidden may go on with the target who was hidden beside it.

    They would then be their own rival. Of two who looked alike, either may be back, so one stays.
    """
    was_hidden = scene.time - earlier.seen_at > CROWD.hidden_coasting_time
    fit = BoxFilter.log_odds([rival.track.motion], earlier.track.detection.box[None]).item()
    was_less_alike = earlier.mean_looks < rival.mean_looks - EVIDENCE.told_apart
    return was_hidden and rival.was_held and was_less_alike and fit > 0


def is_challenger(belief: Belief, guess: Guess | None) -> bool:
    """Whether they could be the target if this guess is wrong."""
    return guess is not None and guess.proof < np.inf and set(belief.ruled_out_by) <= {guess}
