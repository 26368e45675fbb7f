"""Fits a model's calibrations on people whom it was not trained on."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression

from gait_common.errors import GaitError
from gait_common.io.progress import with_progress
from gait_identifier.datasets import Walk
from gait_identifier.recognition.calibration import Calibration, discounted
from gait_identifier.recognition.embedder import GaitEmbedder
from gait_identifier.recognition.roster import Roster
from gait_identifier.training.augment import as_detected, without_top
from gait_identifier.training.batches import spread_frames

ENROLLED_WALKS = (1, 4)
FRAMES = 30
"""A track's set has 15 to 60 at run time."""
LOOK_ALIKE_ODDS = 5.8
"""Log odds. A name needs a little more: so few people cannot show how alike two others may be."""
STRANGERS_AT_THOSE_ODDS = 3e-4
"""Of comparisons in any one view. A fit is ruled by the middle, and says little about the tail."""
STRICTER_WHEN_CUT = 1 / 3
"""A cut body's size is told from its shape, which errs alike for look-alikes. Here it is drawn."""
LEAST_SPAN = 0.1
"""Of similarity, from even odds to those. A few people may have no look-alike among them."""


def calibrate(walks: list[Walk], embedder: GaitEmbedder, cut: int) -> Calibration:
    """People are enrolled and probed in the same view, which is where strangers look most alike.

    For other views the odds come out too low, which errs towards "unknown". Every other view has
    a detector's masks; with one view, it is taken both ways.
    """
    views = sorted({walk.view for walk in walks})
    rounds = [(view, index % 2 == 1) for index, view in enumerate(views * (1 + (len(views) == 1)))]
    by_view = [
        np.hstack(pairs)
        for view, is_detected in with_progress(rounds, f"calibrating at cut {cut}")
        if (pairs := [*_compare([w for w in walks if w.view == view], embedder, cut, is_detected)])
    ]
    if not by_view:
        raise GaitError("calibration needs people with two walks each, in person/sequence/*.png")
    similarities, is_same = np.hstack(by_view)
    # Balanced, so that the fit is a likelihood ratio and the roster can bring its own prior.
    model = LogisticRegression(C=100, class_weight="balanced").fit(similarities[:, None], is_same)
    even = -float(model.intercept_.item() / model.coef_.item())
    share = STRANGERS_AT_THOSE_ODDS * (STRICTER_WHEN_CUT if cut else 1)
    # Strangers are most alike from behind, and that is how a follower sees them.
    look_alikes = max(float(np.quantile(one[same == 0], 1 - share)) for one, same in by_view)
    return Calibration(LOOK_ALIKE_ODDS / max(look_alikes - even, LEAST_SPAN), even)


def _compare(
    walks: list[Walk], embedder: GaitEmbedder, cut: int, is_detected: bool
) -> Iterator[np.ndarray]:
    """A probe's similarity to each enrolled person, above a row that is 1 where it is they."""
    random, plain = np.random.default_rng(0), defaultdict(list)

    def masks(walk: Walk) -> np.ndarray:
        clean = walk.silhouettes(spread_frames(len(walk), FRAMES, random))
        # One camera and one detector make everyone's.
        return (
            as_detected(clean, np.random.default_rng(list(walk.view.encode())))
            if is_detected
            else clean
        )

    for index, walk in enumerate(walks):
        if walk.condition in ("nm", ""):
            plain[walk.person].append(index)
    enrolled = {person: own[:-1][: max(ENROLLED_WALKS)] for person, own in plain.items()}
    known = {i: embedder.embed(masks(walks[i]), cut) for own in enrolled.values() for i in own}
    rosters = [
        Roster((person, known[i]) for person, own in enrolled.items() for i in own[:count])
        for count in ENROLLED_WALKS
    ]
    for walk in (walk for index, walk in enumerate(walks) if known and index not in known):
        probe = embedder.describe(without_top(masks(walk), cut, random), cut)
        for roster in rosters:
            is_same = np.array(roster.names) == walk.person
            yield np.stack([discounted(roster.similarities(probe.embedding), probe.trust), is_same])
