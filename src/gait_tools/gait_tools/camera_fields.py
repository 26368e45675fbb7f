"""A camera's calibration as the fields of a sensor_msgs/CameraInfo."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from gait_common.errors import GaitError
from gait_common.params_file import read_yaml
from person_detector.camera import Camera, is_rectified

CameraFields = dict[str, Any]


def _fields(size: tuple[int, int], matrix: np.ndarray, model: str, distortion: Any) -> CameraFields:
    return {
        "width": int(size[0]),
        "height": int(size[1]),
        "distortion_model": model,
        "d": np.array(distortion, float),
        "k": matrix.ravel(),
        "r": np.eye(3).ravel(),
        "p": np.column_stack([matrix, np.zeros(3)]).ravel(),
    }


def from_field_of_view(size: tuple[int, int], degrees: float) -> CameraFields:
    return _fields(size, Camera.from_field_of_view(size, degrees).matrix, "plumb_bob", [0] * 5)


def from_recorded(info: Any, image_topic: str) -> CameraFields:
    """With the ROI, binning and rectification worked in. ROS 1 names the matrices in capitals."""
    lower_case = SimpleNamespace(**{name.lower(): value for name, value in vars(info).items()})
    camera = Camera.from_info(lower_case, is_rectified(image_topic))
    model = "equidistant" if camera.fisheye else info.distortion_model
    return _fields(camera.size, camera.matrix, model, camera.distortion)


def from_file(path: Path) -> CameraFields:
    """The YAML that ROS's camera_calibration writes."""
    document = read_yaml(path)
    try:
        return _fields(
            (document["image_width"], document["image_height"]),
            np.array(document["camera_matrix"]["data"], float).reshape(3, 3),
            document.get("distortion_model", "plumb_bob"),
            document["distortion_coefficients"]["data"],
        )
    except (KeyError, TypeError, ValueError) as error:
        raise GaitError(f"{path} is not a camera_calibration file: {error!r}") from error
