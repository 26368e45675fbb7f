import subprocess
import sys

import cv2
import numpy as np
import onnx
import pytest

from gait_common import boxes
from gait_common.settings import InferenceSettings
from gait_tools.detection import detect_ahead, detector_for
from gait_tools.sources import open_source
from person_detector.detector import PersonDetector
from person_detector.regions import cut_mask
from person_detector.settings import DetectorSettings
from person_detector.yolo.export import read_export
from person_detector.yolo.loading import load_yolo
from person_detector.yolo.specialised import SpecialisedYolo
from person_detector.yolo.unchanged import UnchangedYolo
from reid_tracker.embedder import ReidEmbedder
from reid_tracker.settings import TrackerSettings
from support.scenes import write_frames


@pytest.fixture(scope="module")
def street(data):
    return cv2.imread(str(data("ETH-Sunnyday") / "img1/000134.jpg"))


def with_other_names(path, out):
    model = onnx.load(path)
    names = {"": ""}
    graph = model.graph
    for value in (*graph.input, *graph.output, *graph.initializer, *graph.value_info):
        value.name = names.setdefault(value.name, f"t{len(names)}")
    for node in graph.node:
        node.name = ""
        for side in (node.input, node.output):
            side[:] = [names.setdefault(name, f"t{len(names)}") for name in side]
    onnx.save(model, out)
    return out


@pytest.mark.parametrize("runtime", ["auto", "onnxruntime"])
@pytest.mark.parametrize("name", ["yolo26n-seg.onnx", "yolov8n-seg.onnx"])
def test_the_cut_graph_gives_the_originals_boxes_and_masks(models, street, tmp_path, name, runtime):
    settings, export = InferenceSettings(runtime=runtime, threads=2), read_export(models(name))
    canvas = cv2.resize(street[..., ::-1], export.input_size)
    cut = load_yolo(
        with_other_names(models(name), tmp_path / name), settings, reduced_precision=False
    )
    assert isinstance(cut, SpecialisedYolo)
    ours, original = cut.find(canvas, 0.4), UnchangedYolo(export, settings).find(canvas, 0.4)
    assert len(original.scores) >= 4
    assert ours.scores == pytest.approx(original.scores, abs=1e-3)
    assert ours.boxes == pytest.approx(original.boxes, abs=0.1)
    for index, box in enumerate(ours.boxes):
        windowed, whole = (cut_mask(found.masks([index])[0], box) for found in (ours, original))
        assert (windowed & whole).sum() / (windowed | whole).sum() > 0.97


@pytest.mark.parametrize("runtime", ["auto", "onnxruntime"])
def test_frames_side_by_side_give_what_they_give_in_turn(models, data, tmp_path, runtime):
    paths = sorted((data("ETH-Sunnyday") / "img1").iterdir())[130:146]
    images = [cv2.imread(str(path)) for path in paths]
    # The change of shape recompiles the network while another thread is running it.
    write_frames(tmp_path, images[:12] + [image[:, :420] for image in images[12:]])
    source = open_source(tmp_path, fps=14)
    settings = DetectorSettings(
        model=str(models("yolo26n-seg.onnx")), runtime=runtime, reduced_precision=False
    )
    alone, together = PersonDetector(settings), detector_for(source, settings)
    assert together.frames_at_once == 2
    masks = 0
    for frame, found in zip(source.frames(), detect_ahead(source, together), strict=True):
        expected = alone.detect(frame.image, frame.stamp)
        assert found.detections.camera_motion == pytest.approx(expected.camera_motion, abs=0.05)
        for ours, other in zip(found.detections.people, expected.people, strict=True):
            assert ours.box == pytest.approx(other.box, abs=0.01)
            if other.mask is not None:
                assert (ours.mask == other.mask).mean() > 0.999
                masks += 1
    assert masks >= 8


def test_any_shape_and_grey_images(models, street):
    detector = PersonDetector(
        DetectorSettings(model=str(models("yolo26n-seg.onnx")), roi_features=True)
    )
    best = detector.detect(street, 0.0).people[0]
    assert best.roi_features.shape == (64, 12, 6)
    assert best.roi_features.nbytes < 16_000
    grey = cv2.cvtColor(cv2.cvtColor(street, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    for image, scale in (
        (cv2.resize(street, (3840, 2880))[:2400], 6),
        (street[:, :420], 1),
        (grey, 1),
    ):
        found = boxes.stack([person.box / scale for person in detector.detect(image, 0.0).people])
        assert boxes.iou(best.box[None], found).max() > 0.8
    for image in (0 * street, street[:1, :1]):
        assert detector.detect(image, 0.0).people == []


@pytest.mark.parametrize("own_model", [False, True])
def test_re_id_tells_people_apart(models, data, street, own_model):
    detector = PersonDetector(DetectorSettings(model=str(models("yolo26n-seg.onnx"))))
    later = cv2.imread(str(data("ETH-Sunnyday") / "img1/000135.jpg"))
    first, second = (
        [p for p in detector.detect(image, 0.0).people if p.score > 0.6]
        for image in (street, later)
    )
    embedder = ReidEmbedder(
        TrackerSettings(model=str(models("osnet_x0_25_msmt17.onnx")) if own_model else "")
    )
    similarities = (
        embedder.embed([p.crop for p in first]) @ embedder.embed([p.crop for p in second]).T
    )
    is_same = boxes.iou(*(boxes.stack([p.box for p in people]) for people in (first, second))) > 0.5
    assert is_same.sum() >= 3
    assert np.median(similarities[~is_same]) < 0.45
    assert similarities[is_same].min() > TrackerSettings().stranger_similarity


def test_the_run_time_loads_neither_torch_nor_telemetry(models):
    models("yolo26n-seg.onnx")
    script = """
import os, sys
from gait_tools.detection import *
from gait_tools.pipeline import *
Pipeline(Configuration())
PersonDetector(Configuration().person_detector)
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
assert not [name for name in ("torch", "rclpy", "openvino_telemetry") if sys.modules.get(name)]
"""
    subprocess.run([sys.executable, "-c", script], check=True)
