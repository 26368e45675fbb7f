import subprocess
import sys
from importlib.util import find_spec

import cv2
import numpy as np
import pytest

from gait_common.errors import GaitError
from gait_common.records import Frame
from gait_follow.lookahead import detect_ahead
from gait_tools.sources import open_source
from person_detector.detector import PersonDetector
from person_detector.settings import DetectorSettings
from support.scenes import write_frames


@pytest.mark.parametrize("runtime", ["openvino", "onnxruntime"])
def test_frames_side_by_side_give_what_they_give_in_turn(models, data, needs, tmp_path, runtime):
    needs(find_spec(runtime), f"needs {runtime}")
    paths = sorted((data("ETH-Sunnyday") / "img1").iterdir())[130:146]
    images = [cv2.imread(str(path)) for path in paths]
    # The change of shape recompiles the network while another thread is running it.
    write_frames(tmp_path, images[:12] + [image[:, :420] for image in images[12:]])
    source = open_source(tmp_path, fps=14)
    settings = DetectorSettings(
        model=str(models("yolo26n-seg.onnx")), runtime=runtime, reduced_precision=False
    )
    alone, together = PersonDetector(settings), PersonDetector(settings, frames_at_once=2)
    masks = 0
    for frame, found in zip(source.frames(), detect_ahead(source.frames(), together), strict=True):
        expected = alone.detect(frame.image, frame.stamp)
        assert found.detections.camera_motion == pytest.approx(expected.camera_motion, abs=0.05)
        for ours, other in zip(found.detections.people, expected.people, strict=True):
            assert ours.box == pytest.approx(other.box, abs=0.01)
            if other.mask is not None:
                assert (ours.mask == other.mask).mean() > 0.999
                masks += 1
    assert masks >= 8


def test_the_run_time_loads_neither_torch_nor_telemetry(models):
    models("yolo26n-seg.onnx")
    script = """
import os, sys
from gait_follow import PersonTracker
PersonTracker()
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
assert not [name for name in ("torch", "rclpy", "openvino_telemetry") if sys.modules.get(name)]
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_recording_that_is_read_ahead_still_raises_where_it_breaks(tiny_yolo):
    def frames():
        yield Frame(1, 0.0, np.zeros((240, 320, 3), np.uint8))
        raise GaitError("the bag ends here")

    detector = PersonDetector(DetectorSettings(model=str(tiny_yolo)), frames_at_once=2)
    with pytest.raises(GaitError, match="the bag ends here"):
        list(detect_ahead(frames(), detector))
