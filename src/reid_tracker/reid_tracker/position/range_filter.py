"""How far away one person is, from their head, feet and width over time, and from depth."""

import itertools
from dataclasses import dataclass

import numpy as np

from reid_tracker.position.hypotheses import (
    CAMERA_HEIGHT,
    HEIGHT,
    RANGE,
    SHAPE,
    SPEED,
    TILT,
    Hypothesis,
)

HEAD, FEET, WIDTH, DEPTH = range(4)
"""A measurement's entries: radians below the level, twice; the log of the width over the level
distance; and the log of that distance."""


@dataclass(frozen=True)
class RangeNumbers:
    """Chosen on `room` and on drawn walkers."""

    nearer_foot: float = 0.065
    stride_spread: float = 0.04
    """In body heights: how far the lowest point of a box lies before the body, and its spread."""
    waist_and_shoulders: tuple[float, float] = (0.55, 0.8)
    legs_width: float = 0.82
    """Their heights in body heights, and the share of a box's width that legs alone have."""
    edge_error: float = 0.017
    """Of a box's ends, relative to its height. A window's boxes are coarser than a scan's."""
    short_from: float = 1.0
    short_box: float = 2.5
    """Feet that seem further by those deviations, while no head bears it out, have this many times
    the error. A near person's box often leaves out a foot, or ends at a coat's hem."""
    shake: float = 0.004
    """Radians by which a camera on wheels nods."""
    pose_spread: float = 0.16
    """Of a box's width from moment to moment, relative."""
    correlation_time: float = 0.15
    """Seconds. Images that follow each other more closely repeat each other's errors."""
    acceleration: float = 1.5
    """Metres a second, per root second."""
    coasting_time: float = 1.5
    """Seconds over which an unobserved speed fades."""
    drift: tuple[float, ...] = (0.02, 0, 0.002, 0.02, 0.002, 0.0005)
    unsteady_drift: tuple[float, ...] = (0, 0, 0, 0, 0.03, 0.08)
    """Of a state, per root second: always, and on top of that for an unsteady camera."""
    shrunk_odds: float = -2.5
    grown_odds: float = -7.0
    partial_spread: float = 0.3
    """Log odds that an edge stops being the body's, inwards and outwards, and by what share of the
    box it then misses. A box is often too small, and seldom too large."""
    least_spread: float = 0.015
    """Of a range, relative. A detector's boxes are biased by about this."""
    least_log_weight: float = -14.0
    """A hypothesis falls no further behind, so that it can still take over."""
    misfit_time: float = 0.4
    """Seconds for which boxes may be too tall or fit at neither end, before all is learned anew."""


RANGES = RangeNumbers()
NUDGE = 1e-5
LONGEST_MOVE = 0.7
"""Of a state in one iteration. Angles saturate, so a longer one can overshoot."""
FAULTS = np.array(list(itertools.product((False, True), repeat=4)))
"""Which entries of a measurement are wrong: every way."""


@dataclass(frozen=True)
class Measurement:
    values: np.ndarray
    is_known: np.ndarray
    """An edge that is not known lies at its value or beyond it."""
    depth_spread: float = 0.0


def _foreseen(states: np.ndarray, measurement: Measurement) -> tuple[np.ndarray, np.ndarray]:
    """The measurements that these states would give, and their derivatives by the state."""
    nudged = states[:, None] + NUDGE * np.eye(7, 6, -1)
    distance, height, camera = (np.exp(nudged[..., at]) for at in (RANGE, HEIGHT, CAMERA_HEIGHT))
    tilt = nudged[..., TILT]
    head = np.arctan2(camera - height, distance) - tilt
    feet = np.arctan2(camera, distance - RANGES.nearer_foot * height) - tilt
    # What is seen of a distance lies along the camera's own level, which the tilt turns.
    along = np.log((distance * np.cos(tilt) + (camera - height / 2) * np.sin(tilt)).clip(0.05))
    width = nudged[..., HEIGHT] + nudged[..., SHAPE] - along
    if not measurement.is_known[HEAD]:
        shown = (camera - distance * np.tan(measurement.values[HEAD] + tilt)) / height
        width += np.log(np.interp(shown, RANGES.waist_and_shoulders, (RANGES.legs_width, 1)))
    values = np.stack([head, feet, width, along], 1)
    return values[..., 0], (values[..., 1:] - values[..., :1]) / NUDGE


def _turned(matrices: np.ndarray) -> np.ndarray:
    return matrices.swapaxes(-1, -2)


def _only(is_used: np.ndarray, covariances: np.ndarray) -> np.ndarray:
    """With the other entries made independent, and of variance 1."""
    return np.where(is_used[..., None] & is_used[..., None, :], covariances, np.eye(4))


def _log_likelihood(misses: np.ndarray, covariances: np.ndarray) -> np.ndarray:
    surprise = (misses * np.linalg.solve(covariances, misses[..., None])[..., 0]).sum(axis=-1)
    return -(surprise + np.linalg.slogdet(covariances)[1]) / 2


class RangeFilter:
    """A Kalman filter for each hypothesis, weighed by how well it has foretold the boxes.

    Each learns the person's size and the camera's height and pitch, so that the feet alone, the
    head alone or the width alone go on giving a range. Where the hypotheses disagree, the spread
    is wide. An edge that has jumped is taken as hidden, and moves nothing.
    """

    def __init__(self, bank: list[Hypothesis]) -> None:
        self.bank = bank
        self._is_unsteady = np.array([one.is_unsteady for one in bank])
        starts = np.array([one.start() for one in bank])
        self._first_states, self._first_spreads = starts[:, 0], starts[:, 1]
        self._start()

    def _start(self) -> None:
        self._states = self._first_states.copy()
        self._covariances = self._first_spreads[:, None] ** 2 * np.eye(6)
        self._log_weights = np.log([one.weight for one in self.bank])
        self._time, self._misfit_since = -np.inf, np.inf
        self.is_faulty = FAULTS[0]
        """Which entries of the last measurement were left out as wrong."""

    def update(self, time: float, measurement: Measurement) -> tuple[float, float]:
        """The level distance as the camera sees it, and its spread."""
        if time - self._misfit_since > RANGES.misfit_time:
            self._start()
        step, self._time = time - self._time, time
        repeats = max(RANGES.correlation_time / step, 1)
        if step > RANGES.coasting_time:
            self._forget_range()
            self._correct(measurement, repeats, iterations=8)
        else:
            self._predict(step)
            self._find_faults(measurement)
            self._correct(measurement, repeats, iterations=1)
        return self._estimate(measurement)

    def _forget_range(self) -> None:
        """After a gap, what was learned of sizes still holds."""
        self.is_faulty = FAULTS[0]
        for at in (RANGE, SPEED, CAMERA_HEIGHT, TILT):
            lost = self._is_unsteady | (at in (RANGE, SPEED))
            self._states[lost, at] = self._first_states[lost, at]
            self._covariances[lost, at] = self._covariances[lost, :, at] = 0
            self._covariances[lost, at, at] = self._first_spreads[lost, at] ** 2

    def _predict(self, step: float) -> None:
        # The same for all, like the noise: else whoever puts the person furthest would win.
        reach = step / np.exp(self._states[self._best, RANGE])
        motion = np.tile(np.eye(6), (len(self.bank), 1, 1))
        motion[:, RANGE, SPEED] = reach
        motion[:, SPEED, SPEED] = np.exp(-step / RANGES.coasting_time)
        self._states = (motion @ self._states[..., None])[..., 0]
        push = np.zeros_like(self._states)
        push[:, RANGE], push[:, SPEED] = RANGES.acceleration * reach / 2, RANGES.acceleration
        drift = RANGES.drift + self._is_unsteady[:, None] * np.array(RANGES.unsteady_drift)
        added = push[:, None] * push[..., None] + drift[:, None] ** 2 * np.eye(6)
        self._covariances = motion @ self._covariances @ _turned(motion) + step * added

    def _find_faults(self, measurement: Measurement) -> None:
        """One verdict for all hypotheses, or the vaguest would win by explaining a hidden leg."""
        foreseen, slopes = _foreseen(self._states, measurement)
        misses = (measurement.values - foreseen) * measurement.is_known
        totals = slopes @ self._covariances @ _turned(slopes) + self._noise(foreseen, measurement)
        tall = measurement.values[FEET] - measurement.values[HEAD]
        faults = FAULTS[~(FAULTS & ~measurement.is_known).any(axis=1)]
        wrong = (faults * RANGES.partial_spread * (tall, tall, 2.5, 2)) ** 2
        fits = _log_likelihood(
            misses[:, None],
            _only(measurement.is_known, totals[:, None] + wrong[:, None] * np.eye(4)),
        )
        # With one end out of view, a camera that has moved explains anything, and proves nothing.
        sharpness = 1 if measurement.is_known[:WIDTH].all() else 2
        odds = np.logaddexp.reduce(fits + sharpness * self._log_weights[:, None])
        own = misses[self._best]
        # Depth that is too near may be of something in front.
        costs = np.where(own * (1, -1, -1, -1) > 0, RANGES.shrunk_odds, RANGES.grown_odds)
        # What was hidden a moment ago may well be still.
        odds += faults @ (costs * np.where(self.is_faulty, 0.25, 1))
        self.is_faulty = faults[odds.argmax()]
        # Hiding only shrinks a box. One that has grown shows that the earlier ones were partial.
        is_outgrown = self.is_faulty[:WIDTH].any() and own[FEET] > own[HEAD]
        is_misfit = is_outgrown or self.is_faulty[:WIDTH].all() or self.is_faulty[DEPTH]
        self._misfit_since = min(self._misfit_since, self._time) if is_misfit else np.inf

    def _correct(self, measurement: Measurement, repeats: float, iterations: int) -> None:
        is_sound = measurement.is_known & ~self.is_faulty
        states, is_used = self._states, np.tile(is_sound, (len(self.bank), 1))
        for _ in range(iterations):
            foreseen, slopes = _foreseen(states, measurement)
            misses = measurement.values - foreseen
            # An edge that is out of view counts only against a state that puts it in view.
            is_used[:, :WIDTH] |= ~measurement.is_known[:WIDTH] & (misses[:, :WIDTH] * (-1, 1) > 0)
            misses = is_used * (misses - (slopes @ (self._states - states)[..., None])[..., 0])
            slopes *= is_used[..., None]
            noise = repeats * self._noise(foreseen, measurement)
            shortfall = -misses[self._best, FEET] / np.sqrt(noise[FEET, FEET])
            if not measurement.is_known[HEAD] and shortfall > RANGES.short_from:
                noise[FEET, FEET] *= RANGES.short_box**2
            totals = _only(is_used, slopes @ self._covariances @ _turned(slopes) + noise)
            gains = self._covariances @ _turned(slopes) @ np.linalg.inv(totals)
            corrected = self._states + (gains @ misses[..., None])[..., 0]
            states = states + (corrected - states).clip(-LONGEST_MOVE, LONGEST_MOVE)
        states[:, RANGE] = states[:, RANGE].clip(np.log(0.3), np.log(200))
        covariances = self._covariances - gains @ slopes @ self._covariances
        self._states, self._covariances = states, (covariances + _turned(covariances)) / 2
        if self.is_faulty[:WIDTH].any():
            return  # A partial box is no reason to think again about the camera.
        # An edge out of view is no measurement, and earns nothing for being sharp.
        sharpness = (is_used & ~is_sound) * np.log(totals.diagonal(axis1=1, axis2=2))
        weights = self._log_weights + _log_likelihood(misses, totals) + sharpness.sum(axis=1) / 2
        self._log_weights = (weights - weights.max()).clip(RANGES.least_log_weight)

    def _noise(self, foreseen: np.ndarray, measurement: Measurement) -> np.ndarray:
        head, feet, _, log_distance = foreseen[self._best]
        state, edge = self._states[self._best], np.hypot(RANGES.edge_error * (feet - head), 0.001)
        stride = RANGES.stride_spread * np.exp(state[HEIGHT] - log_distance)
        stride *= np.sin(2 * (feet + state[TILT])) / 2
        spreads = edge, np.hypot(edge, stride), RANGES.pose_spread, measurement.depth_spread
        noise = np.diag(np.square(spreads))
        noise[:WIDTH, :WIDTH] += RANGES.shake**2
        return noise

    @property
    def _best(self) -> int:
        return int(self._log_weights.argmax())

    def _estimate(self, measurement: Measurement) -> tuple[float, float]:
        logs, slopes = (part[:, DEPTH] for part in _foreseen(self._states, measurement))
        variances = np.einsum("hi,hij,hj->h", slopes, self._covariances, slopes)
        weights = np.exp(self._log_weights)
        # The likeliest hypotheses give the range, and the others only widen it.
        centre = np.average(logs, weights=weights**4)
        variance = np.average(variances + (logs - centre) ** 2, weights=weights)
        distance = float(np.exp(centre))
        return distance, distance * float(np.sqrt(variance + RANGES.least_spread**2))
