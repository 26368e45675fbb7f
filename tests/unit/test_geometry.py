from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from gait_common import boxes
from gait_common.errors import GaitError
from gait_common.records import Detection, Position, PositionSource
from person_detector import ranging
from person_detector.camera import Camera
from person_detector.camera_motion import CameraMotion
from person_detector.regions import roi_align
from reid_tracker.settings import TrackerSettings
from reid_tracker.target.velocity import OPTICAL_TO_BODY, VelocityEstimator, camera_twist

CAMERA = Camera.from_field_of_view((640, 480), 70)
CHI_SQUARE_95 = 5.991
a_box = st.tuples(*[st.integers(-20, 40)] * 2, *[st.integers(1, 40)] * 2).map(boxes.from_xywh)


def painted(box):
    grid = np.zeros((100, 100), bool)
    left, top, right, bottom = (box + 20).astype(int)
    grid[top:bottom, left:right] = True
    return grid


@given(a_box, a_box)
def test_iou_counts_pixels(first, second):
    expected = (painted(first) & painted(second)).sum() / (painted(first) | painted(second)).sum()
    assert boxes.iou(first[None], second[None]).item() == pytest.approx(expected)


@given(a_box)
def test_clipping_keeps_the_part_inside(box):
    assert boxes.areas(boxes.clipped(box, (30, 25))) == painted(box)[20:45, 20:50].sum()
    assert (boxes.from_xywh(boxes.to_xywh(box)) == box).all()


def test_only_someone_in_front_hides():
    assert boxes.overlaps(boxes.from_xywh([(0, 0, 100, 300), (50, 20, 100, 100)])).tolist() == [
        0,
        0.5,
    ]


def test_roi_align_samples_the_cells_centres():
    ramp = np.tile(np.arange(40, dtype=np.float32), (1, 30, 1))
    assert roi_align(ramp, np.array([80, 16, 176, 112.0]))[0, 3].tolist() == [
        10.5,
        12.5,
        14.5,
        16.5,
        18.5,
        20.5,
    ]


def test_camera_motion_ignores_a_person_who_moves_the_other_way():
    texture = cv2.resize(
        np.random.default_rng(0).integers(0, 255, (60, 80, 3), np.uint8), (800, 600)
    )
    first, second, motion = (
        texture[50:530, 50:690].copy(),
        texture[44:524, 70:710].copy(),
        CameraMotion(),
    )
    second[100:400, 130:530] = first[100:400, 100:500]
    motion.update(first, np.array([[100, 100, 500, 400]]))
    moved = motion.update(second, np.empty((0, 4))) @ (320, 240, 1)
    assert moved == pytest.approx((300, 246), abs=1.5)


def box_of(x, z, height=1.7, width=0.5, camera_height=1.0, camera=CAMERA):
    points = np.array(
        [
            (x - width / 2, camera_height - height / 2, z),
            (x, camera_height - height, z),
            (x + width / 2, camera_height - height / 2, z),
            (x, camera_height, z),
        ]
    )
    project = cv2.fisheye.projectPoints if camera.fisheye else cv2.projectPoints
    pixels = project(points[:, None], np.zeros(3), np.zeros(3), camera.matrix, camera.distortion)[
        0
    ][:, 0]
    return pixels[range(4), [0, 1, 0, 1]] + 0.5


def test_monocular_range_and_its_covariance_are_honest():
    """Men and women of European stature, with the detector's box noise."""
    random, errors, inside = np.random.default_rng(0), [], []
    for _ in range(2000):
        z = random.uniform(2.6, 10)
        x, height = random.uniform(-0.4, 0.4) * z, random.normal(random.choice([1.64, 1.77]), 0.068)
        box = box_of(x + random.normal(0, 0.03), z, height)
        box += random.normal(0, 0.012 * boxes.sizes(box)[1], 4)
        position = ranging.position_from_size(CAMERA, box, 1.7)
        miss = position.point[::2] - (x, z)
        errors.append(abs(miss[1]) / z)
        inside.append(miss @ np.linalg.solve(position.covariance[::2, ::2], miss) < CHI_SQUARE_95)
    assert 0.90 <= np.mean(inside) <= 0.99
    assert np.percentile(errors, 98) < 0.15


@pytest.mark.parametrize("height", [1.5, 1.7, 1.95])
def test_whole_adults_are_within_15_per_cent(height):
    assert ranging.position_from_size(CAMERA, box_of(1, 4, height), 1.7).point[2] == pytest.approx(
        4, rel=0.15
    )


def test_a_near_person_without_head_or_feet_is_not_taken_for_a_far_one():
    box = boxes.clipped(box_of(0, 0.9, camera_height=0.4), CAMERA.size)
    position = ranging.position_from_size(CAMERA, box, 1.7)
    assert position.point[2] == pytest.approx(0.9, rel=0.15)
    assert position.covariance[2, 2] ** 0.5 > 0.2 * position.point[2]
    assert ranging.position_from_size(CAMERA, np.array([0, 0, 90, 480.0]), 1.7) is None


def info(**changes):
    fields = {
        "width": 1280,
        "height": 960,
        "binning_x": 0,
        "binning_y": 0,
        "distortion_model": "plumb_bob",
        "k": [900, 0, 650, 0, 900, 470, 0, 0, 1],
        "d": [],
        "p": [800, 0, 640, 0, 0, 800, 480, 0, 0, 0, 1, 0],
        "roi": SimpleNamespace(x_offset=0, y_offset=0, width=0, height=0),
    }
    return SimpleNamespace(**fields | changes)


@pytest.mark.parametrize(
    ("model", "d"), [("plumb_bob", [-0.25, 0.05, 0, 0, 0]), ("equidistant", [0.02, 0.01, 0, 0])]
)
def test_distortion_binning_and_roi_are_honoured(model, d):
    sensor = Camera(
        (1280, 960), np.reshape(info().k, (3, 3)).astype(float), np.array(d), model == "equidistant"
    )
    box = (box_of(1.8, 4, camera=sensor) - (200, 100, 200, 100)) / 2
    roi = SimpleNamespace(x_offset=200, y_offset=100, width=1000, height=800)
    camera = Camera.from_info(
        info(distortion_model=model, d=d, roi=roi, binning_x=2, binning_y=2), False
    )
    assert camera.size == (500, 400)
    assert ranging.position_from_size(camera, box, 1.7).point == pytest.approx(
        (1.8, 0.15, 4), abs=0.04
    )
    assert ranging.bearing(camera, box) == pytest.approx(-np.arctan(1.8 / 4), abs=0.005)


def test_a_rectified_image_uses_the_projection_and_a_wrong_size_is_refused():
    camera = Camera.from_info(info(d=[-0.3, 0, 0, 0, 0]), rectified=True)
    assert camera.rays(np.array([1040.5, 480.5])) == pytest.approx(np.array([[0.5, 0]]))
    with pytest.raises(GaitError, match="1280x960"):
        camera.for_image((1280, 720))


def test_depth_comes_from_the_mask_though_the_centre_is_background():
    random, mask = np.random.default_rng(0), np.ones((128, 64), np.uint8)
    mask[:, 14:50] = 0
    depth = np.full((480, 640), 8.0, np.float32)
    body = random.choice([3.0, 0.0, np.nan, np.inf, 8.0], mask.shape, p=[0.5, 0.2, 0.1, 0.1, 0.1])
    depth[100:228, 300:364] = np.where(
        mask, body + random.normal(0, 0.02, mask.shape) * (body > 0), 8.0
    )
    person = Detection(np.array([300, 100, 364, 228.0]), 0.9, np.empty(0), mask=mask)
    assert ranging.position_from_depth(CAMERA, person, depth).point[2] == pytest.approx(
        3.0, abs=0.05
    )
    assert ranging.position_from_depth(CAMERA, person, np.zeros_like(depth)) is None


def test_a_turning_robots_motion_is_taken_out():
    settings = TrackerSettings(camera_x=0.3, camera_z=0.5, camera_pitch=10.0, camera_yaw=20.0)
    twist = camera_twist(np.array([0.5, 0, 0]), np.array([0, 0, 0.4]), settings)
    walk, over_ground, relative = np.array([0.6, 0.5, 0]), VelocityEstimator(), VelocityEstimator()
    for time in np.arange(0, 1, 1 / 15):
        heading = Rotation.from_euler("z", 0.4 * time)
        camera = 1.25 * np.array([np.sin(0.4 * time), 1 - np.cos(0.4 * time), 0]) + heading.apply(
            [0.3, 0, 0.5]
        )
        axes = (
            heading * Rotation.from_euler("ZY", [20, 10], degrees=True)
        ).as_matrix() @ OPTICAL_TO_BODY
        position = Position(
            ((4, 1, 1) + walk * time - camera) @ axes, 1e-4 * np.eye(3), PositionSource.DEPTH
        )
        absolute, seen = (
            over_ground.update(time, 1, position, twist),
            relative.update(time, 1, position, None),
        )
    assert absolute.vector == pytest.approx(walk @ axes, abs=0.02)
    assert (absolute.over_ground, seen.over_ground) == (True, False)
    assert np.linalg.norm(seen.vector - absolute.vector) > 1
