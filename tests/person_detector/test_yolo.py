import cv2
import onnx
import pytest

from gait_common import boxes
from gait_common.errors import GaitError
from gait_common.settings import InferenceSettings
from person_detector.detector import PersonDetector
from person_detector.regions import cut_mask
from person_detector.settings import DetectorSettings
from person_detector.yolo import loading
from person_detector.yolo.loading import load_yolo
from person_detector.yolo.specialised import SpecialisedYolo
from person_detector.yolo.surgery import YoloGraph
from person_detector.yolo.ultralytics_export import read_export
from person_detector.yolo.unchanged import UnchangedYolo
from support.scenes import scene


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
        windowed, whole = (
            cut_mask(found.masks([index])[0], box, len(canvas)) for found in (ours, original)
        )
        assert (windowed & whole).sum() / (windowed | whole).sum() > 0.97


def test_the_rewrites_leave_no_enlarged_map_to_convolve(models):
    trunk = YoloGraph(read_export(models("yolov8n-seg.onnx"))).trunk((224, 224))
    nodes = onnx.load_from_string(trunk).graph.node
    enlarged = {node.output[0] for node in nodes if node.op_type == "Resize"}
    assert {node.op_type for node in nodes if enlarged & set(node.input)} == {"Add"}
    assert "Split" not in {node.op_type for node in nodes}


def test_a_file_is_checked_once_and_a_cache_that_cannot_be_written_does_no_harm(
    models, tmp_path, monkeypatch
):
    checks, check = [], loading._survives_surgery
    monkeypatch.setattr(loading, "_survives_surgery", lambda *a: checks.append(a) or check(*a))
    (tmp_path / "a file").touch()
    for cache, count in (("a file", 1), ("folder", 2), ("folder", 2)):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / cache))
        loaded = load_yolo(models("yolo26n-seg.onnx"), InferenceSettings(), reduced_precision=False)
        assert isinstance(loaded, SpecialisedYolo)
        assert len(checks) == count


def test_an_export_with_free_sizes_is_read_by_its_metadata_and_a_batch_is_refused(
    tiny_yolo, tmp_path
):
    model, path = onnx.load(tiny_yolo), tmp_path / "dynamic.onnx"
    model.graph.output[0].type.tensor_type.shape.dim[2].dim_param = "anchors"
    onnx.helper.set_model_props(model, {"names": "{0: 'person'}", "end2end": "True"})
    onnx.save(model, path)
    (person,) = PersonDetector(DetectorSettings(model=str(path))).detect(scene(0.25), 0.0).people
    assert person.box == pytest.approx([124, 50, 197, 201], abs=2)
    model.graph.input[0].type.tensor_type.shape.dim[0].dim_value = 4
    onnx.save(model, path)
    with pytest.raises(GaitError, match="batch=1"):
        read_export(path)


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
