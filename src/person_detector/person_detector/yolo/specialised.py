"""Runs YOLO for people only, in the camera's proportions, with masks only where they are asked."""

import math
import threading
from dataclasses import replace

import numpy as np

from gait_common import boxes as box_geometry
from gait_common.inference.sessions import Arrays, Session, open_session
from gait_common.memory import release_freed_memory
from gait_common.settings import InferenceSettings
from person_detector.yolo.interface import (
    Candidates,
    MaskLogits,
    merge_duplicates,
)
from person_detector.yolo.surgery import STRIDES, YoloGraph
from person_detector.yolo.ultralytics_export import YoloExport

CELL = STRIDES[-1]
WINDOW_SIZE = (224, 224)
MOST_ENLARGEMENT = 2.4
"""A small image that is enlarged further costs more and, blurred, loses people."""
MASK_CONTEXT = 12
"""Pixels around a box that its mask window also covers."""


class SpecialisedYolo:
    """A YOLO cut into a trunk, compiled for the canvas's size, and a mask branch for any window."""

    def __init__(
        self,
        export: YoloExport,
        settings: InferenceSettings,
        reduced_precision: bool,
        callers: int = 1,
        first_canvas: tuple[int, int] = WINDOW_SIZE,
    ) -> None:
        self._graph = YoloGraph(export)
        self._settings, self._reduced_precision = settings, reduced_precision
        self._callers, self._compiling = callers, threading.Lock()
        self._long_side, self._end_to_end = max(export.input_size), export.end_to_end
        self._trunks: dict[tuple[int, int], Session] = {}
        self.has_masks, self.window_size = export.has_masks, WINDOW_SIZE
        self._mask_spill = export.mask_spill
        self._trunk_for(first_canvas)
        if self.has_masks:
            # OpenVINO would compile, and keep, a kernel for every size of window.
            any_shape = replace(settings, runtime="onnxruntime", threads=1)
            self._mask_branch = open_session(
                self._graph.mask_branch(), any_shape, reduced_precision
            )

    def canvas_size(self, image_size: tuple[int, int]) -> tuple[int, int]:
        scale = min(self._long_side / max(image_size), MOST_ENLARGEMENT)
        width, height = (CELL * max(math.ceil(round(s * scale) / CELL), 2) for s in image_size)
        return width, height

    def find(self, canvas: np.ndarray, min_score: float) -> Candidates:
        tensors = self._trunk_for((canvas.shape[1], canvas.shape[0])).run({"image": canvas[None]})
        boxes, scores, anchors = self._decode(tensors, min_score)
        kept, boxes = merge_duplicates(boxes, scores, self._end_to_end)
        anchors = anchors[kept]
        return Candidates(
            boxes,
            scores[kept],
            tensors[self._graph.levels[0].features][0],
            lambda people: self._masks(tensors, boxes[people], anchors[people]),
        )

    def _trunk_for(self, size: tuple[int, int]) -> Session:
        with self._compiling:
            if size not in self._trunks:
                if size != WINDOW_SIZE:  # Frees the one for another camera first.
                    self._trunks = {
                        at: one for at, one in self._trunks.items() if at == WINDOW_SIZE
                    }
                # A window is too small to share out: more threads would mostly wait.
                threads = self._callers if size == WINDOW_SIZE else self._settings.threads
                settings = replace(self._settings, threads=threads)
                session = open_session(
                    self._graph.trunk(size), settings, self._reduced_precision, self._callers
                )
                self._trunks[size], self.device = session, session.device
                release_freed_memory()
            return self._trunks[size]

    def _decode(self, tensors: Arrays, min_score: float) -> tuple[np.ndarray, ...]:
        """Boxes, scores, and anchors as (level, column, row)."""
        boxes, logits, anchors = [], [], []
        for index, (level, stride) in enumerate(zip(self._graph.levels, STRIDES, strict=True)):
            grid = tensors[level.logits][0, 0]
            rows, columns = np.nonzero(grid > math.log(min_score / (1 - min_score)))
            distances = tensors[level.distances][0][:, rows, columns].T
            if distances.shape[1] > 4:  # DFL: each distance is a distribution over 16 bins.
                bins = np.exp(distances.reshape(-1, 4, 16).astype(float))
                distances = bins @ self._graph.bin_distances / bins.sum(axis=2)
            centres = np.stack([columns, rows], axis=1) + 0.5
            boxes.append(
                stride * np.hstack([centres - distances[:, :2], centres + distances[:, 2:]])
            )
            logits.append(grid[rows, columns])
            anchors.append(np.stack([np.full_like(rows, index), columns, rows], axis=1))
        return np.vstack(boxes), 1 / (1 + np.exp(-np.concatenate(logits))), np.vstack(anchors)

    def _masks(self, tensors: Arrays, boxes: np.ndarray, anchors: np.ndarray) -> list[MaskLogits]:
        """The mask branch costs half as much as the rest, so it runs on a window per person."""
        rows, columns = tensors[self._graph.levels[-1].features].shape[2:]
        strides = np.array(STRIDES)[anchors[:, :1]]
        # Coefficients come from the two cells on each side of the anchor.
        low = np.minimum(boxes[:, :2] - MASK_CONTEXT, (anchors[:, 1:] - 2) * strides)
        high = np.maximum(boxes[:, 2:] + MASK_CONTEXT, (anchors[:, 1:] + 3) * strides)
        cells = np.hstack([np.floor(low / CELL), np.ceil(high / CELL)])
        windows = CELL * box_geometry.clipped(cells, (columns, rows)).astype(int)
        around_all = np.concatenate([windows[:, :2].min(axis=0), windows[:, 2:].max(axis=0)])
        if box_geometry.areas(around_all) <= box_geometry.areas(windows).sum():
            return self._masks_in(around_all, tensors, anchors)
        return [
            self._masks_in(window, tensors, anchor[None])[0]
            for window, anchor in zip(windows, anchors, strict=True)
        ]

    def _masks_in(
        self, window: np.ndarray, tensors: Arrays, anchors: np.ndarray
    ) -> list[MaskLogits]:
        inputs = {}
        for level, stride in zip(self._graph.levels, STRIDES, strict=True):
            left, top, right, bottom = window // stride
            inputs[level.features] = tensors[level.features][:, :, top:bottom, left:right].copy()
        outputs = self._mask_branch.run(inputs)
        masks = []
        for index, column, row in anchors:
            left, top = window[:2] // STRIDES[index]
            grid = outputs[str(self._graph.levels[index].coefficients)][0]
            logits = np.einsum(
                "c,chw->hw",
                grid[:, row - top, column - left],
                outputs[str(self._graph.prototypes)][0],
            )
            masks.append(MaskLogits(logits, self._mask_spill, (window[0], window[1])))
        return masks
