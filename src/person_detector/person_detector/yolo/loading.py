"""Specialises a YOLO file if the result agrees with the original, and else runs it unchanged."""

import hashlib
import logging
import os
from contextlib import suppress
from pathlib import Path

import numpy as np

from gait_common import boxes
from gait_common.errors import GaitError
from gait_common.io.downloads import cache_folder
from gait_common.memory import release_freed_memory
from gait_common.settings import InferenceSettings
from person_detector.yolo.interface import YoloNetwork
from person_detector.yolo.specialised import SpecialisedYolo
from person_detector.yolo.ultralytics_export import YoloExport, read_export
from person_detector.yolo.unchanged import UnchangedYolo

logger = logging.getLogger(__name__)


def load_yolo(
    path: Path, settings: InferenceSettings, reduced_precision: bool, callers: int = 1
) -> YoloNetwork:
    """`callers` threads may run it at once."""
    export = read_export(path)
    if not export.has_masks:
        logger.warning("%s gives no masks: gait is off", path.name)
    try:
        if _is_familiar(path, export, settings.threads):
            return SpecialisedYolo(export, settings, reduced_precision, callers)
        logger.warning("%s is an unfamiliar graph: running it as it is, more slowly", path.name)
        return UnchangedYolo(export, settings, callers)
    except GaitError:
        raise
    except Exception as error:
        raise GaitError(f"cannot run {path}: {error}") from error
    finally:
        release_freed_memory()


def _is_familiar(path: Path, export: YoloExport, threads: int) -> bool:
    """The check takes half a second, so a file that has passed leaves a mark in the cache."""
    mark = cache_folder() / "familiar" / hashlib.sha256(path.read_bytes()).hexdigest()
    if os.access(mark, os.F_OK):
        return True
    if has_passed := _survives_surgery(export, InferenceSettings(device="cpu", threads=threads)):
        with suppress(OSError):  # A robot's home may be read-only.
            mark.mkdir(parents=True)
    release_freed_memory()
    return has_passed


def _survives_surgery(export: YoloExport, settings: InferenceSettings) -> bool:
    """Whether both graphs give the same best box for a drawn figure."""
    width, height = export.input_size
    canvas = np.full((height, width, 3), 200, np.uint8)
    for left, top, right, bottom in FIGURE:
        canvas[int(top * height) : int(bottom * height), int(left * width) : int(right * width)] = (
            40
        )
    try:
        cut = _best(
            SpecialisedYolo(export, settings, False, first_canvas=export.input_size), canvas
        )
    except Exception:  # ONNX Runtime's errors have no base class of their own.
        return False
    original = _best(UnchangedYolo(export, settings), canvas)
    is_as_sure = np.isclose(cut[1][:, None], original[1], rtol=0.02)
    return bool((is_as_sure & (boxes.iou(cut[0], original[0]) > 0.95)).any())


def _best(network: YoloNetwork, canvas: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    found = network.find(canvas, 1e-4)
    return found.boxes[:1], found.scores[:1]


FIGURE = (
    (0.46, 0.10, 0.54, 0.21),
    (0.42, 0.22, 0.58, 0.55),
    (0.37, 0.23, 0.41, 0.52),
    (0.59, 0.23, 0.63, 0.52),
    (0.42, 0.55, 0.49, 0.90),
    (0.51, 0.55, 0.58, 0.90),
)
