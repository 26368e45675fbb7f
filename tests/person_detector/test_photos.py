import json

import pytest

from gait_common.errors import GaitError
from person_detector.training.photos import read_photos


def read(folder, **annotation):
    (folder / "a.jpg").touch()
    coco = {
        "images": [{"id": 7, "file_name": "a.jpg", "width": "640", "height": 480}],
        "categories": [{"id": 2, "name": None}, {"id": 1, "name": "Person "}],
        "annotations": [{"image_id": 7, "category_id": 1, "bbox": [1, 2, 30, 40]} | annotation],
    }
    (folder / "coco.json").write_text(json.dumps(coco))
    return read_photos(folder / "coco.json")[0]


def test_numbers_that_were_saved_as_text_are_read_as_numbers(tmp_path):
    photo = read(tmp_path, image_id="7", category_id="1", iscrowd="0")
    (label,) = photo.labels
    assert (photo.size, label.box.tolist(), label.is_crowd) == ((640, 480), [1, 2, 31, 42], False)


@pytest.mark.parametrize("value", [None, float("nan"), float("inf")])
def test_a_box_without_a_number_is_refused(tmp_path, value):
    with pytest.raises(GaitError, match="a label in image 7 lacks a number"):
        read(tmp_path, bbox=[value, 2, 30, 40])
