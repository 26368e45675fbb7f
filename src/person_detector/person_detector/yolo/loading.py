"""Specialises a YOLO file if the result agrees with the original, and else runs it unchanged."""

import logging
from pathlib import Path

import numpy as np

from gait_common import boxes
from gait_common.errors import GaitError
from gait_common.settings import InferenceSettings
from person_detector.yolo.export import YoloExport, read_export
from person_detector.yolo.network import YoloNetwork
from person_detector.yolo.specialised import SpecialisedYolo
from person_detector.yolo.surgery import UnfamiliarGraphError
from person_detector.yolo.unchanged import UnchangedYolo

logger = logging.getLogger(__name__)


def load_yolo(path: Path, settings: InferenceSettings, reduced_precision: bool) -> YoloNetwork:
    export = read_export(path)
    if not export.has_masks:
        logger.warning("%s gives no masks: gait is off", path.name)
    try:
        if _survives_surgery(export, settings):
            return SpecialisedYolo(export, settings, reduced_precision)
        logger.warning("%s is an unfamiliar graph: running it as it is, more slowly", path.name)
        return UnchangedYolo(export, settings)
    except RuntimeError as error:
        raise GaitError(f"cannot run {path}: {' '.join(str(error).split())}") from error


def _survives_surgery(export: YoloExport, settings: InferenceSettings) -> bool:
    """Whether both graphs give the same best box for a drawn figure."""
    width, height = export.input_size
    canvas = np.full((height, width, 3), 200, np.uint8)
    for left, top, right, bottom in FIGURE:
        canvas[int(top * height) : int(bottom * height), int(left * width) : int(right * width)] = (
            40
        )
    try:
        cut = SpecialisedYolo(export, settings, False, export.input_size).find(canvas, 1e-4)
    except (UnfamiliarGraphError, RuntimeError):
        return False
    original = UnchangedYolo(export, settings).find(canvas, 1e-4)
    return bool(
        len(cut.scores)
        and len(original.scores)
        and np.isclose(cut.scores[0], original.scores[0], rtol=0.02)
        and boxes.iou(cut.boxes[:1], original.boxes[:1]).item() > 0.95
    )


FIGURE = (
    (0.46, 0.10, 0.54, 0.21),
    (0.42, 0.22, 0.58, 0.55),
    (0.37, 0.23, 0.41, 0.52),
    (0.59, 0.23, 0.63, 0.52),
    (0.42, 0.55, 0.49, 0.90),
    (0.51, 0.55, 0.58, 0.90),
)
