import itertools

import numpy as np
import pytest

from gait_common import boxes
from gait_identifier.silhouettes.alignment import align
from gait_tools.sources import open_source
from person_detector.detector import PersonDetector
from person_detector.gaze import Region
from person_detector.glances import glance_at
from person_detector.regions import MASK_HEIGHT, cut_mask, roi_align
from person_detector.settings import DetectorSettings
from person_detector.yolo.interface import MaskLogits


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


@pytest.mark.parametrize("name", ["yolo26n-seg.onnx", "yolov8n-seg.onnx", "builtin"])
def test_a_walker_is_as_wide_in_a_window_as_from_near(data, models, name):
    model = name if name == "builtin" else str(models(name))
    detector = PersonDetector(DetectorSettings(model=model))

    def area(image, box, side, height):
        scale, size = height / boxes.sizes(box)[1], image.shape[1::-1]
        region = Region.around(boxes.centres(box), (side, side), scale, size)
        glance = glance_at(image, region, detector.yolo, 0.3)
        index = int(boxes.iou(box[None], glance.boxes).argmax())
        logits = glance.found.masks([index])[0]
        return align(cut_mask(logits, glance.on_canvas(index), glance.shown_height)).sum()

    images = [
        frame.image
        for frame in itertools.islice(
            open_source(data("room") / "raw_video.mp4").frames(), 0, 100, 10
        )
    ]
    tallest = [
        max((one.box for one in detector.everyone_in(image)), key=lambda box: box[3] - box[1])
        for image in images
    ]
    window, near = (
        sum(area(image, box, side, height) for image, box in zip(images, tallest, strict=True))
        for side, height in ((224, 130), (384, 320))
    )
    assert window / near == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize(("top", "bottom"), [(0, 60), (40, 100), (20, 80)])
def test_a_mask_goes_past_its_box_only_where_the_image_shows_the_body(top, bottom):
    everywhere = MaskLogits(np.ones((25, 25)), spill=0.3)
    mask = cut_mask(everywhere, np.array([10.0, top, 40, bottom]), shown_height=100)
    height = 60 + 4 * (top > 0) + 4 * (bottom < 100)
    assert mask.shape == (MASK_HEIGHT, round(MASK_HEIGHT * 30 / height))
