"""Where a person is, in metres: from depth over their mask, or from how large they look."""

import math

import cv2
import numpy as np

from gait_common import boxes
from gait_common.records import Detection, Position, PositionSource
from person_detector.camera import Camera

HEIGHT_SPREAD = 0.057
"""Of adults' heights, relative to the mean."""
WIDTH_TO_HEIGHT = 0.31
WIDTH_SPREAD = 0.25
"""A box's width changes with the pose and the view."""
BOX_EDGE_ERROR = 0.012
"""Of the detector's box edges, relative to the box's height."""
BODY_SPREAD = 0.04
"""Metres by which a box's centre and a mask's median depth move about on a body."""
FEWEST_DEPTH_SHARE = 0.1


def bearing(camera: Camera, box: np.ndarray) -> float:
    return -math.atan(camera.rays(boxes.centres(box))[0, 0])


def _along_ray(
    camera: Camera, box: np.ndarray, range_: float, spread: float, source: PositionSource
) -> Position | None:
    ray = np.append(camera.rays(boxes.centres(box))[0], 1.0)
    # The centre of a cut box is not the centre of the body.
    cut = boxes.cut_edges(box, camera.size).reshape(2, 2).any(axis=0)
    across = np.where(cut, (0.15, 0.35), BODY_SPREAD)
    covariance = spread**2 * np.outer(ray, ray) + np.diag([*across**2, 0])
    is_sane = np.isfinite(covariance).all() and 0 < range_ < 200
    return Position(range_ * ray, covariance, source) if is_sane else None


def position_from_size(camera: Camera, box: np.ndarray, person_height: float) -> Position | None:
    left, top, right, bottom = box
    x, y = boxes.centres(box)
    rays = camera.rays(np.array([(x, top), (x, bottom), (left, y), (right, y)]))
    by_height = person_height / max(rays[1, 1] - rays[0, 1], 1e-6)
    cut = boxes.cut_edges(box, camera.size)
    side_cut, end_cut = cut[0::2].any(), cut[1::2].any()
    if not end_cut:
        pixel_error = 1 / max(bottom - top, 1)
        spread = math.hypot(HEIGHT_SPREAD, math.sqrt(2) * BOX_EDGE_ERROR, pixel_error)
        return _along_ray(camera, box, by_height, spread * by_height, PositionSource.MONOCULAR)
    if side_cut:
        return None
    # With the head or the feet cut off, the height only says "no further than this".
    by_width = WIDTH_TO_HEIGHT * person_height / max(rays[3, 0] - rays[2, 0], 1e-6)
    range_ = min(by_height, by_width)
    return _along_ray(camera, box, range_, WIDTH_SPREAD * range_, PositionSource.MONOCULAR)


def position_from_depth(camera: Camera, person: Detection, depth: np.ndarray) -> Position | None:
    """`depth` is in metres and aligned with the image, at any resolution."""
    scaled = person.box * np.tile(np.divide(depth.shape[::-1], camera.size), 2)
    left, top = scaled[:2].astype(int)
    right, bottom = np.ceil(scaled[2:]).astype(int)
    mask = _torso() if person.mask is None else person.mask
    patch = cv2.resize(
        depth[top:bottom, left:right], mask.shape[::-1], interpolation=cv2.INTER_NEAREST
    )
    values = patch[mask > 0]
    valid = values[np.isfinite(values) & (values > 0)].astype(float)
    if len(valid) <= FEWEST_DEPTH_SHARE * len(values):
        return None
    range_ = float(np.median(valid))
    scatter = float(np.median(np.abs(valid - range_)))
    # A stereo camera's error grows with the square of the range.
    spread = math.hypot(BODY_SPREAD / 2, 0.004 * range_**2, scatter / 2)
    return _along_ray(camera, person.box, range_, spread, PositionSource.DEPTH)


def _torso() -> np.ndarray:
    """Stands in for the mask with a detector that makes none."""
    mask = np.zeros((40, 20), np.uint8)
    mask[8:22, 6:14] = 1
    return mask
