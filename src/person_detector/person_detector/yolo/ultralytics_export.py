"""What an Ultralytics ONNX file says about itself."""

import ast
from dataclasses import dataclass
from pathlib import Path

import onnx

from gait_common.errors import GaitError
from gait_common.inference.onnx_files import metadata_of, read_model, shape_of

ULTRALYTICS_SPILL = 0.3
"""Cells of the mask's grid. Without that much, someone is as wide at 90 pixels high as at 320."""


@dataclass(frozen=True)
class YoloExport:
    model: onnx.ModelProto
    input_size: tuple[int, int]
    """Width and height."""
    classes: int
    person_class: int
    end_to_end: bool
    """The output is a list of boxes; otherwise it is every anchor, and needs NMS."""
    mask_values: int
    """Coefficients a person; 0 without masks."""
    mask_spill: float

    @property
    def has_masks(self) -> bool:
        return self.mask_values > 0


def read_export(path: Path) -> YoloExport:
    model = read_model(path)
    metadata = metadata_of(model)
    image, rows = shape_of(model.graph.input[0]), shape_of(model.graph.output[0])
    if len(image) != 4 or image[1] != 3 or len(rows) != 3:
        raise GaitError(f"{path} is not a YOLO detector: it maps shape {image} to {rows}")
    if image[0] > 1:
        raise GaitError(f"{path} takes {image[0]} images at once: export it with batch=1")
    if metadata.get("task", "detect") not in ("detect", "segment"):
        raise GaitError(f"{path} is a {metadata['task']} model: export a detect or segment one")
    has_masks = len(model.graph.output) > 1
    mask_values = (shape_of(model.graph.output[1])[1] or 32) if has_masks else 0
    if "names" in metadata:
        names = [str(name).lower() for name in ast.literal_eval(metadata["names"]).values()]
    else:
        names = ["person"] + [""] * (rows[1] - 5 - mask_values)
    if "person" not in names and len(names) > 1:
        raise GaitError(f"{path} has no class named person")
    height, width = ast.literal_eval(metadata.get("imgsz", "640, 640"))
    return YoloExport(
        model,
        input_size=(image[3] or width, image[2] or height),
        classes=len(names),
        person_class=names.index("person") if "person" in names else 0,
        # With dynamic=True the shape says nothing.
        end_to_end=rows[2] == 6 + mask_values or (not rows[2] and _says_end_to_end(metadata)),
        mask_values=mask_values,
        mask_spill=ULTRALYTICS_SPILL if metadata.get("author") == "Ultralytics" else 0.0,
    )


def _says_end_to_end(metadata: dict[str, str]) -> bool:
    return metadata.get("end2end") == "True" or "'nms': True" in metadata.get("args", "")
