import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from follow_controller.law import Cue, FollowLaw
from follow_controller.obstacles import free_path, scan_points, with_bodies
from follow_controller.settings import ControllerSettings
from gait_common.errors import GaitError
from gait_common.records import Position, PositionSource, TargetState

STEP = 1 / 15
SETTINGS = ControllerSettings()


def seen(stamp, range_=4.0, bearing=0.0, error=0.1):
    point = range_ * np.array([-math.sin(bearing), 0, math.cos(bearing)])
    position = Position(point, error**2 * np.eye(3), PositionSource.MONOCULAR)
    return Cue(stamp, TargetState.TRACKING, bearing, position)


def at_speed(settings=SETTINGS, bearing=0.0):
    """A law that has been driving until stamp 0."""
    law = FollowLaw(settings)
    for frame in range(-30, 1):
        law.steer(seen(frame * STEP, bearing=bearing))
    assert law.command.speed > 1
    return law


def chase(walker_speed, seconds, wall=None):
    """Where the robot is and the gap, frame by frame. The base obeys three frames late."""
    law, robot, walker, speeds, log = FollowLaw(SETTINGS), 0.0, 1.5, [0.0] * 3, []
    for time in np.arange(0, seconds, STEP):
        obstacles = None if wall is None else np.array([[wall - robot, 0.1]])
        speeds.append(law.steer(seen(time, walker - robot), obstacles).speed)
        robot, walker = robot + speeds.pop(0) * STEP, walker + walker_speed(time) * STEP
        log.append((robot, walker - robot))
    return np.array(log).T


def test_it_keeps_up_with_a_brisk_walker_and_stays_clear_when_they_stop_dead():
    _, gaps = chase(lambda time: min(1.3 * time, 1.4) if time < 10 else 0.0, 15)
    assert 1.0 < gaps.min() < gaps.max() < 2.5
    assert gaps[round(9.5 / STEP)] == pytest.approx(1.85, abs=0.05)
    assert gaps[-1] == gaps[-15]


def test_it_stops_short_of_an_obstacle_that_the_target_has_passed():
    places, _ = chase(lambda _: 1.4, 10, wall=6.0)
    assert 0.1 < 6.0 - SETTINGS.robot_radius - places.max() < 0.35


@given(st.lists(st.tuples(st.floats(0.01, 2), st.floats(0.1, 30), st.floats(-1.5, 1.5))))
def test_no_report_takes_it_beyond_its_limits(reports):
    law, stamp = at_speed(), 0.0
    for elapsed, range_, bearing in reports:
        before, stamp = law.command, stamp + elapsed
        command = law.steer(seen(stamp, range_, bearing, error=0.01))
        assert 0 <= command.speed <= SETTINGS.max_speed
        assert abs(command.turn_rate) <= SETTINGS.max_turn_rate
        change, turn_change = command.speed - before.speed, command.turn_rate - before.turn_rate
        assert change <= SETTINGS.max_acceleration * elapsed + 1e-9
        assert -change <= SETTINGS.max_deceleration * elapsed + 1e-9
        assert abs(turn_change) <= SETTINGS.max_turn_acceleration * elapsed + 1e-9


@pytest.mark.parametrize("state", sorted(set(TargetState) - {TargetState.TRACKING}))
def test_every_other_state_stops_it_at_once(state):
    command = at_speed().steer(replace(seen(STEP), state=state))
    assert (command.speed, command.turn_rate) == (0, 0)


@pytest.mark.parametrize(("missed", "speed"), [(1, 1.8 - 5 * STEP + 1.5 * STEP), (6, 1.5 * STEP)])
def test_it_resumes_from_the_least_speed_that_the_base_can_still_have(missed, speed):
    law = at_speed()
    for frame in range(1, missed + 1):
        assert law.steer(Cue(frame * STEP, TargetState.PREDICTED, 0.0)).speed == 0
    assert law.steer(seen((missed + 1) * STEP)).speed == pytest.approx(speed)


def test_a_repeated_report_stops_it():
    assert at_speed().steer(seen(0.0)).speed == 0


@pytest.mark.parametrize(
    "cue", [Cue(STEP, TargetState.TRACKING, 0.3), seen(STEP, 4.0, 0.3, error=1.5)]
)
def test_without_a_trustworthy_range_it_only_turns(cue):
    command = at_speed().steer(cue)
    assert command.speed == 0 < command.turn_rate


def search(law, bearing):
    commands = [law.steer(Cue(n * STEP, TargetState.LOST, bearing)) for n in range(1, 90)]
    assert not any(command.speed for command in commands)
    return np.array([command.turn_rate for command in commands])


@pytest.mark.parametrize("bearing", [0.6, -0.6])
def test_it_turns_past_where_they_left_and_keeps_that_spot_in_view(bearing):
    turn_rates = search(at_speed(bearing=bearing), bearing)
    assert 1.4 < turn_rates.sum() * STEP / bearing < 2
    assert not turn_rates[round(SETTINGS.search_time / STEP) :].any()


@pytest.mark.parametrize("side", [1, -1])
def test_it_turns_further_after_someone_who_outran_its_turn(side):
    law = FollowLaw(SETTINGS)
    for frame in range(-15, 1):
        law.steer(seen(frame * STEP, 0.8, side * (0.5 + 0.4 * frame * STEP)))
    assert 1.3 < side * search(law, side * 0.5).sum() * STEP < 1.8


def test_the_search_is_bounded_in_time_and_needs_someone_to_have_been_followed():
    hasty = at_speed(replace(SETTINGS, search_time=0.5))
    assert np.count_nonzero(search(hasty, 0.6)) == 7
    halted = at_speed()
    halted.halt("silence")
    assert not search(halted, 0.6).any()
    assert not search(FollowLaw(SETTINGS), 0.6).any()


def test_only_what_lies_on_the_path_is_in_the_way():
    def room(point, curvature=0.0):
        return free_path(np.array([point]), curvature, 0.3, 3.0)

    assert room((1.0, 0.0)) == pytest.approx(0.7, abs=0.05)
    assert room((1.0, 0.5)) == room((-0.2, 0.0)) == room((1.0, 0.5), -0.8) == math.inf
    assert room((1.0, 0.5), 0.8) < 1


def test_it_leaves_room_for_the_body_above_a_shin_and_still_fits_through_a_door():
    def room(points):
        return free_path(with_bodies(np.array(points)), 0.0, 0.3, 3.0)

    wall = [(1.0, y) for y in np.arange(0.38, 2, 0.02)]
    assert room(wall[:4]) < 1
    assert room([(x, -y) for x, y in wall[::-1]] + wall) == math.inf
    assert room(np.empty((0, 2))) == math.inf


def test_a_scan_is_read_as_ros_defines_it_and_from_where_it_is_mounted():
    backwards = replace(SETTINGS, scan_x=0.2, scan_yaw=180.0)
    ranges = np.array([1.0, -np.inf, np.inf, np.nan, 0.0, 20.0])
    points = scan_points(ranges, np.full(6, math.pi), (0.1, 12.0), backwards)
    assert points == pytest.approx(np.array([[1.2, 0], [0.3, 0]]))
    with pytest.raises(GaitError, match="no valid beam"):
        scan_points(ranges[3:5], np.zeros(2), (0.1, 12.0), SETTINGS)
