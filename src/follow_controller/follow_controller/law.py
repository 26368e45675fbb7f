"""From a report on the target to a speed and a turn rate."""

import math
from dataclasses import dataclass

import numpy as np

from follow_controller.obstacles import free_path
from follow_controller.settings import ControllerSettings
from gait_common.records import Position, TargetState

REACTION_TIME = 0.2
"""Seconds from something happening to the base braking for it."""
LONGEST_STEP = 0.25
"""Seconds. A gap between two reports earns no more acceleration than this does."""
PACE_TIME, PACE_SHARE = 1.0, 0.5
HARDEST_BRAKING = 2.0
"""Times `max_deceleration`: a base that was told to stop is taken to slow no faster than this."""
CREEPING = 0.06
"""Metres a second. Noise in the range must not make a waiting robot creep."""
SEARCH_TURN_RATE = 1.0
SEARCH_SWEEP = 1.8
"""Times the last bearing. Below 2, the spot where they vanished stays in view."""
DRIFT_TIME = 0.3
"""Seconds over which the bearing's rate of change is averaged."""
SLOW_DRIFT, DRIFT_LEAD = 0.1, 2.5
"""Someone who passes close by gains on the robot's turn. The search goes further by what they gain
in these seconds, beyond those radians a second."""


@dataclass(frozen=True)
class Cue:
    """What the law needs of a report."""

    stamp: float
    state: TargetState
    bearing: float
    """Radians to the left: where they are, or where they were last seen."""
    position: Position | None = None


@dataclass(frozen=True)
class Command:
    speed: float
    turn_rate: float
    reason: str


class FollowLaw:
    """Faces the target and keeps a distance. It never reverses, and plans no path.

    The speed is proportional to the distance too far, plus a share of the robot's own recent pace.
    That share closes half of the gap that a walking target opens, without odometry or a velocity
    estimate, and being below 1 it cannot wind up. The speed is capped so that the robot could stop
    short of the target and of any obstacle. Following is smooth within the acceleration limits; a
    stop is commanded at once, and the base brakes as it can. If the target is back while the base
    must still be rolling, following resumes from that speed: a ramp from 0 would go on braking.
    """

    def __init__(self, settings: ControllerSettings) -> None:
        self.settings = settings
        self.command = Command(0.0, 0.0, "no report yet")
        self._stamp = -math.inf
        self._pace = self._rolling = 0.0
        self._followed_at: float | None = None
        self._turned_since = self._bearing = self._drift = 0.0

    def halt(self, reason: str) -> Command:
        """For when the reports cannot be trusted. It does not search afterwards."""
        self._followed_at, self._pace, self._rolling = None, 0.0, 0.0
        self.command = Command(0.0, 0.0, reason)
        return self.command

    def steer(self, cue: Cue, obstacles: np.ndarray | None = None) -> Command:
        """`obstacles` are points ahead and to the left of the base, shaped (n, 2)."""
        elapsed, self._stamp = cue.stamp - self._stamp, cue.stamp
        if elapsed <= 0:
            return self.halt("a report is not newer than the one before it")
        step = min(elapsed, LONGEST_STEP) if math.isfinite(elapsed) else 0.0
        self._pace += (self.command.speed - self._pace) * step / PACE_TIME
        if not self.command.speed:
            braking = HARDEST_BRAKING * self.settings.max_deceleration
            self._rolling = max(self._rolling - braking * elapsed, 0.0)
        if cue.state == TargetState.TRACKING:
            self._note_drift(cue, step)
            self._followed_at, self._turned_since = cue.stamp, 0.0
            self.command = self._follow(cue, obstacles, step)
            self._rolling = self.command.speed
        elif cue.state in (TargetState.PREDICTED, TargetState.LOST):
            self._turned_since += self.command.turn_rate * step
            self.command = self._search(cue, step)
        else:
            self.halt(f"the state is {cue.state.name}")
        return self.command

    def _note_drift(self, cue: Cue, step: float) -> None:
        if self._followed_at is None or cue.stamp - self._followed_at > LONGEST_STEP:
            self._drift = 0.0
        else:
            self._drift += (cue.bearing - self._bearing - self._drift * step) / DRIFT_TIME
        self._bearing = cue.bearing

    def _follow(self, cue: Cue, obstacles: np.ndarray | None, step: float) -> Command:
        settings, before = self.settings, self._rolling
        turn_rate = self._turn_rate_towards(settings.turn_gain * cue.bearing, step)
        if cue.position is None:
            return Command(0.0, turn_rate, "only turning: the target has no position")
        range_, error = _range_and_error(cue.position)
        if not error <= settings.max_range_error * range_:
            return Command(0.0, turn_rate, "only turning: the target's range is too uncertain")
        wanted = settings.distance_gain * (range_ - settings.distance) + PACE_SHARE * self._pace
        wanted *= max(math.cos(cue.bearing), 0.0)
        wanted = min(wanted, self._stoppable_speed(range_ - error - settings.distance / 2))
        speed = min(
            max(wanted if wanted > CREEPING else 0.0, before - settings.max_deceleration * step),
            before + settings.max_acceleration * step,
            settings.max_speed,
        )
        if (
            obstacles is not None
            and (safe := self._safe_speed(obstacles, speed, turn_rate)) < speed
        ):
            return Command(safe if safe > CREEPING else 0.0, turn_rate, "an obstacle is in the way")
        return Command(speed, turn_rate, "following")

    def _search(self, cue: Cue, step: float) -> Command:
        side = math.copysign(1.0, cue.bearing)
        lead = DRIFT_LEAD * max(side * self._drift - SLOW_DRIFT, 0.0)
        remaining = SEARCH_SWEEP * abs(cue.bearing) + lead - side * self._turned_since
        wanted = min(self.settings.turn_gain * remaining, SEARCH_TURN_RATE)
        followed_at = -math.inf if self._followed_at is None else self._followed_at
        if cue.stamp - followed_at > self.settings.search_time:
            return self.halt(f"the state is {cue.state.name}")
        if wanted < SEARCH_TURN_RATE / 4:
            return Command(0.0, 0.0, f"the state is {cue.state.name}")
        turn_rate = self._turn_rate_towards(side * wanted, step)
        return Command(0.0, turn_rate, "turning to where the target was last seen")

    def _turn_rate_towards(self, wanted: float, step: float) -> float:
        before, limit = self.command.turn_rate, self.settings.max_turn_rate
        change = self.settings.max_turn_acceleration * step
        return float(np.clip(np.clip(wanted, before - change, before + change), -limit, limit))

    def _safe_speed(self, obstacles: np.ndarray, speed: float, turn_rate: float) -> float:
        """Both along the present arc and straight on, since a turn can end at any moment."""
        settings = self.settings
        braking = speed * REACTION_TIME + speed**2 / (2 * settings.max_deceleration)
        reach = braking + settings.obstacle_gap + settings.robot_radius
        room = min(
            free_path(obstacles, curvature, settings.robot_radius, reach)
            for curvature in (0.0, turn_rate / max(speed, 0.5))
        )
        return self._stoppable_speed(room - settings.obstacle_gap)

    def _stoppable_speed(self, room: float) -> float:
        braking = self.settings.max_deceleration
        lost = braking * REACTION_TIME
        return math.sqrt(lost**2 + 2 * braking * max(room, 0.0)) - lost


def _range_and_error(position: Position) -> tuple[float, float]:
    """Along the floor, for a camera that is about level."""
    flat = position.point * (1, 0, 1)
    range_ = float(np.linalg.norm(flat))
    variance = float(flat @ position.covariance @ flat) / range_**2
    return range_, math.sqrt(variance) if variance >= 0 else math.inf
