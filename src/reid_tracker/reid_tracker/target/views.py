"""Views of people, and comparing like with like: legs with legs, and grey with grey."""

from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from gait_common.records import Light, Look
from reid_tracker.embedder import ReidEmbedder


@dataclass(frozen=True)
class ViewNumbers:
    cut_step: float = 0.15
    """Share of the body. Smaller differences in what is hidden are left to the network."""
    gain_step: float = 0.2
    """Log of a channel's gain. The same, for light; the network was trained on this much."""
    usable_levels: tuple[int, int] = (8, 245)
    """Outside these a channel is clipped, and says nothing about the gain."""
    kept_variants: int = 8
    """Features of one view under other conditions. A bound on memory."""


VIEWS = ViewNumbers()


class Change(NamedTuple):
    """What is done to a crop before it is compared. In steps, so that results can be kept."""

    above: int = 0
    below: int = 0
    gains: tuple[int, ...] = (0, 0, 0)
    to_grey: bool = False


UNCHANGED = Change()


@dataclass(eq=False)
class View:
    look: Look
    feature: np.ndarray
    time: float = 0.0
    source: object = None
    """The guess under which it was learned, and with which it is unlearned."""
    variants: dict[Change, np.ndarray] = field(default_factory=dict)


def like_with_like(views: list[View], probe: View, embedder: ReidEmbedder) -> np.ndarray:
    """Each view's cosine to the probe, with both brought to the same conditions."""
    changes = [_changes(view.look, probe.look) for view in views]
    wanted = [
        pair
        for view, own in zip(views, changes, strict=True)
        for to_view, to_probe in own
        for pair in ((view, to_view), (probe, to_probe))
    ]
    features = _features(wanted, embedder)
    return np.array(
        [
            max(features[view, to_view] @ features[probe, to_probe] for to_view, to_probe in own)
            for view, own in zip(views, changes, strict=True)
        ]
    )


def _features(
    wanted: list[tuple[View, Change]], embedder: ReidEmbedder
) -> dict[tuple[View, Change], np.ndarray]:
    features = {
        (view, change): view.feature if change == UNCHANGED else view.variants[change]
        for view, change in wanted
        if change == UNCHANGED or change in view.variants
    }
    if missing := [pair for pair in dict.fromkeys(wanted) if pair not in features]:
        computed = embedder.embed([changed(view.look.crop, change) for view, change in missing])
        for (view, change), feature in zip(missing, computed, strict=True):
            features[view, change] = view.variants[change] = feature
            if len(view.variants) > VIEWS.kept_variants:
                del view.variants[next(iter(view.variants))]
    return features


def _changes(stored: Look, seen: Look) -> list[tuple[Change, Change]]:
    """The fuller crop is cut, and the coloured one made grey. The stored one gets today's light."""
    above, below = (
        round((now - then) / VIEWS.cut_step)
        for then, now in (
            (stored.hidden_above, seen.hidden_above),
            (stored.hidden_below, seen.hidden_below),
        )
    )
    gains, greyer = _gains(stored.light, seen.light), seen.light.is_grey - stored.light.is_grey
    # Legs are narrower than shoulders, so a box's shape understates what is missing above.
    tops = {above, above + int(np.sign(above))}
    return [
        (
            Change(max(top, 0), max(below, 0), gains, greyer > 0),
            Change(max(-top, 0), max(-below, 0), to_grey=greyer < 0),
        )
        for top in sorted(tops)
    ]


def _gains(then: Light, now: Light) -> tuple[int, ...]:
    levels, (low, high) = np.array([then.levels, now.levels], float), VIEWS.usable_levels
    if then.is_grey or now.is_grey:
        levels[:] = levels.mean(axis=2, keepdims=True)
    usable = levels[:, ((levels > low) & (levels < high)).all(axis=(0, 2))]
    if not usable.size:
        return UNCHANGED.gains
    steps = np.log(usable[1].sum(axis=0) / usable[0].sum(axis=0)) / VIEWS.gain_step
    # Exposure and cast are rounded apart, or rounding alone would tint the crop.
    exposure = np.round(steps.mean()) * (abs(steps.mean()) >= 1)
    return tuple((exposure + np.round(steps - steps.mean())).astype(int).tolist())


def changed(crop: np.ndarray, change: Change) -> np.ndarray:
    height, width = crop.shape[:2]
    above = min(change.above * VIEWS.cut_step, 0.65)
    below = min(change.below * VIEWS.cut_step, 0.7 - above)
    margin = round(width * 0.3 * max(above - 0.25, 0))
    part = crop[round(above * height) : round((1 - below) * height), margin : width - margin]
    lit = cv2.transform(part, np.diag(np.exp(VIEWS.gain_step * np.array(change.gains))))
    if change.to_grey:
        return cv2.cvtColor(cv2.cvtColor(lit, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    return lit
