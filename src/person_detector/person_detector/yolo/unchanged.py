"""Runs an export as it is: slower, and without a feature map, but it needs no knowledge of it."""

import numpy as np
import onnx

from gait_common.inference.sessions import open_session
from gait_common.settings import InferenceSettings
from person_detector.yolo.interface import Candidates, MaskLogits, merge_duplicates
from person_detector.yolo.ultralytics_export import YoloExport


class UnchangedYolo:
    """Any graph with a YOLO's inputs and outputs."""

    def __init__(self, export: YoloExport, settings: InferenceSettings, callers: int = 1) -> None:
        self._export = export
        self._session = open_session(export.model.SerializeToString(), settings, callers=callers)
        self.device = self._session.device
        self.has_masks, self.window_size = export.has_masks, export.input_size

    def canvas_size(self, image_size: tuple[int, int]) -> tuple[int, int]:
        return self._export.input_size

    def find(self, canvas: np.ndarray, min_score: float) -> Candidates:
        export, graph = self._export, self._export.model.graph
        dtype = onnx.helper.tensor_dtype_to_np_dtype(graph.input[0].type.tensor_type.elem_type)
        planes = (canvas.transpose(2, 0, 1)[None] / np.float32(255)).astype(dtype, order="C")
        outputs = self._session.run({graph.input[0].name: planes})
        rows = outputs[graph.output[0].name][0].astype(np.float32)
        if export.end_to_end:
            boxes, coefficients = rows[:, :4], rows[:, 6:]
            scores = np.where(rows[:, 5] == export.person_class, rows[:, 4], 0)
        else:
            centres, sizes = rows[:2].T, rows[2:4].T
            boxes = np.hstack([centres - sizes / 2, centres + sizes / 2])
            scores, coefficients = rows[4 + export.person_class], rows[4 + export.classes :].T
        kept = np.flatnonzero(scores > min_score)
        best, boxes = merge_duplicates(boxes[kept], scores[kept], export.end_to_end)
        kept = kept[best]

        def masks(people: list[int]) -> list[MaskLogits]:
            prototypes = outputs[graph.output[1].name][0]
            logits = np.tensordot(coefficients[kept[people]], prototypes, 1)
            return [MaskLogits(one, export.mask_spill) for one in logits]

        return Candidates(boxes, scores[kept], None, masks)
