"""The target's position over time, from boxes as a detector gives them."""

import numpy as np
import pytest

from gait_common.records import Position, PositionSource
from support.floor import FPS, Rig, Watcher, to_and_fro


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_anyone_from_a_low_camera_at_following_distance(random):
    watchers = [
        Watcher(camera_height=mount).walk(Rig(mount), to_and_fro(1.5, 5, 10), height, random)
        for mount in (0.4, 0.7, 1.0)
        for height in (1.2, 1.6, 2.0)
    ]
    assert np.mean([one.share_within(0.1) for one in watchers]) >= 0.95
    assert np.mean([one.inside for one in watchers]) >= 0.9


def test_the_cameras_height_is_learned_from_whole_views(random):
    near = [*np.linspace(4, 1.6, 3 * FPS), *[1.6] * 3 * FPS]
    watcher = Watcher().walk(Rig(0.5), near, 1.7, random, width=0.2)
    assert watcher.share_within(0.1, since=3 * FPS) >= 0.95


@pytest.mark.parametrize("mount", [0.0, 0.6])
@pytest.mark.parametrize(("height", "shape"), [(1.7, {"lowest": 0.4}), (1.2, {"width": 0.5})])
def test_hidden_legs_or_sitting_down_do_not_move_the_position(random, mount, height, shape):
    watcher = Watcher(camera_height=mount).walk(Rig(), [3.5] * 3 * FPS, 1.7, random)
    watcher.walk(Rig(), [3.5] * 5 * FPS, height, random, start=3, **shape)
    assert watcher.share_within(0.1) == 1
    assert max(abs(one.velocity.vector[2]) for one in watcher.reports[FPS:]) < 0.5


def test_a_near_box_that_often_ends_above_the_feet_does_not_put_them_further(random):
    rig, watcher = Rig(0.5), Watcher(camera_height=0.5)
    watcher.walk(rig, np.linspace(3.5, 1.3, 3 * FPS), 1.8, random)
    for time in 3 + np.arange(6 * FPS) / FPS:
        box = rig.box(0, 1.3, 1.8, time, random)
        box[3] -= random.choice((0, 45, 70))
        watcher.show(time, box, rig.seen((0, -0.9, 1.3)))
    assert np.mean(watcher.errors[-3 * FPS :]) < 0.1


@pytest.mark.parametrize(
    ("rig", "settings", "distances", "height"),
    [
        (Rig(0.6), {}, (2.5, 5), 1.2),
        (Rig(0.6, -12), {"camera_height": 0.6}, (2.5, 5), 1.75),
        (Rig(0.6, 4), {"camera_height": 0.6}, (4, 4), 1.75),
        (Rig(4.4, 20), {}, (11, 13), 1.75),
        (Rig(12, 45), {}, (11, 13), 1.75),
        (Rig(12, 45), {"camera_pitch": 45.0}, (11, 13), 1.75),
    ],
    ids=["child", "tilted up", "tilted down", "low drone", "high drone", "known pitch"],
)
def test_what_cannot_be_known_widens_the_covariance(random, rig, settings, distances, height):
    watcher = Watcher(**settings).walk(rig, to_and_fro(*distances, 8), height, random)
    assert np.mean(watcher.inside) >= 0.9


def test_depth_teaches_a_childs_size_and_a_passing_hand_is_left_out(random):
    rig, watcher = Rig(), Watcher()
    truth = rig.seen((0, -0.6, 3.0))
    for number in range(4 * FPS):
        point = truth / 3 if number == 20 else truth
        depth = Position(point, 0.05**2 * np.eye(3), PositionSource.DEPTH) if number < 30 else None
        watcher.show(number / FPS, rig.box(0, 3.0, 1.2, number / FPS, random), truth, depth)
    sources = [report.position.source.name for report in watcher.reports]
    assert sources[19:22] == ["DEPTH", "MONOCULAR", "DEPTH"]
    assert watcher.share_within(0.1) == 1
