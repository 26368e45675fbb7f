"""Which detection continues which track: log odds from motion, plus appearance where in doubt."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from gait_common import boxes
from gait_common.records import Detection
from reid_tracker.frame_features import FrameFeatures
from reid_tracker.tracking.motion import BoxFilter
from reid_tracker.tracking.track import Track


@dataclass(frozen=True)
class AssociationNumbers:
    """Chosen for HOTA on the street sequences."""

    plausible: float = -3.0
    """Log odds from motion below which appearance is not even asked."""
    sure: float = 4.0
    clear_lead: float = 4.0
    """With these log odds, and this lead over any other pairing, motion alone settles a match."""
    long_gap: float = 0.3
    """Seconds unseen, after which a track may have changed person."""
    appearance_slope: float = 12.0
    """Log odds per unit of cosine."""
    appearance_limit: float = 5.0
    """The most log odds that appearance adds or takes."""
    same_person: float = 0.6
    """The cosine that speaks neither for nor against."""
    weak_score: float = 0.25
    weak_penalty: float = 2.0
    """A detection below that score costs these log odds."""
    unseen_penalty: float = 1.0
    """Log odds against a track that was unseen, or is unconfirmed."""


ASSOCIATION = AssociationNumbers()


def associate(
    tracks: list[Track],
    people: list[Detection],
    features: FrameFeatures,
    time: float,
    least_height: float,
) -> dict[Track, int]:
    """Detections below `least_height` are matched by motion alone, so never to a lost track."""
    if not tracks or not people:
        return {}
    detected = boxes.stack([person.box for person in people])
    odds = BoxFilter.log_odds([track.motion for track in tracks], detected)
    was_unseen = np.array([track.is_missed for track in tracks])
    is_lost = was_unseen & (
        time - np.array([track.seen_at for track in tracks]) > ASSOCIATION.long_gap
    )
    is_weak = np.array([person.score < ASSOCIATION.weak_score for person in people])
    odds -= ASSOCIATION.unseen_penalty * was_unseen[:, None] + ASSOCIATION.weak_penalty * is_weak
    odds -= (
        ASSOCIATION.unseen_penalty * np.array([not track.is_confirmed for track in tracks])[:, None]
    )
    is_worth_a_look = ~is_weak & (boxes.sizes(detected)[:, 1] >= least_height)
    odds[(odds < ASSOCIATION.plausible) | np.outer(is_lost, ~is_worth_a_look)] = -np.inf
    if found := features.of(np.flatnonzero(_in_doubt(odds, is_lost) & is_worth_a_look).tolist()):
        columns, stacked = list(found), np.array(list(found.values()))
        # A half-hidden person's crop is half someone else's.
        trust = 1 - 0.7 * boxes.overlaps(detected)[columns]
        for row, track in enumerate(tracks):
            if track.views and np.isfinite(odds[row, columns]).any():
                evidence = ASSOCIATION.appearance_slope * (
                    track.similarity(stacked) - ASSOCIATION.same_person
                )
                odds[row, columns] += trust * evidence.clip(
                    -ASSOCIATION.appearance_limit, ASSOCIATION.appearance_limit
                )
    rows, matches = linear_sum_assignment(odds.clip(0), maximize=True)
    return {tracks[r]: int(c) for r, c in zip(rows, matches, strict=True) if odds[r, c] > 0}


def _in_doubt(odds: np.ndarray, is_lost: np.ndarray) -> np.ndarray:
    """The detections that motion alone does not settle."""
    settled = np.zeros(odds.shape[1], bool)
    open_rows = np.ones(len(odds), bool)
    for column, row in enumerate(odds.argmax(axis=0)):
        rivals = np.concatenate([np.delete(odds[row], column), np.delete(odds[:, column], row)])
        needed = max(rivals.max(initial=-np.inf) + ASSOCIATION.clear_lead, ASSOCIATION.sure)
        if not is_lost[row] and odds[row, column] > needed:
            settled[column], open_rows[row] = True, False
    return ~settled & np.isfinite(odds[open_rows]).any(axis=0)
