"""Cuts a YOLO graph at its head's last convolutions, for one class and any input shape.

Tensor names differ between exports, so everything is found by structure.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import onnx
from onnx import helper, numpy_helper

from gait_common.inference.onnx_files import shape_of
from person_detector.yolo.rewrites import Rewriter
from person_detector.yolo.ultralytics_export import YoloExport

STRIDES = (8, 16, 32)


class UnfamiliarGraphError(Exception):
    """The graph is not laid out as YOLO v8, 11 and 26 are."""


@dataclass(frozen=True)
class Level:
    """Tensor names at one stride."""

    features: str
    distances: str
    logits: str
    coefficients: str | None


class YoloGraph:
    """Finds a YOLO's head in its graph, and cuts parts out for other shapes."""

    def __init__(self, export: YoloExport) -> None:
        self._model = _with_shapes(export)
        self._export = replace(export, model=self._model)  # So that one copy is kept, not two.
        graph = self._model.graph
        self._shapes = {v.name: shape_of(v) for v in (*graph.value_info, *graph.output)}
        self._constants = {tensor.name: tensor for tensor in graph.initializer}
        self._constants |= {
            node.output[0]: node.attribute[0].t for node in graph.node if node.op_type == "Constant"
        }
        self._producers = {name: node for node in graph.node for name in node.output}
        outputs = self._head_outputs()
        self.levels = [self._level(outputs[stride]) for stride in STRIDES]
        kernels = (numpy_helper.to_array(t) for t in graph.initializer if t.dims == [1, 16, 1, 1])
        self.bin_distances = next(kernels, np.arange(16)).ravel()
        """What each of DFL's bins stands for. In a quantised file it is not quite its number."""
        self.prototypes = graph.output[1].name if export.has_masks else None
        Rewriter(graph).rewrite()

    def trunk(self, size: tuple[int, int]) -> bytes:
        """`image`, RGB bytes of this width and height, to the features, boxes and scores."""
        source = self._model.graph.input[0].name
        image = helper.make_tensor_value_info("image", onnx.TensorProto.UINT8, (1, *size[::-1], 3))
        outputs = [n for at in self.levels for n in (at.features, at.distances, at.logits)]
        part = self._extract([source], outputs, size)
        part.graph.initializer.append(
            numpy_helper.from_array(np.array(1 / 255, np.float32), "image.scale")
        )
        for node in (
            helper.make_node("Mul", ["image.float", "image.scale"], [source]),
            helper.make_node("Cast", ["image.planes"], ["image.float"], to=onnx.TensorProto.FLOAT),
            helper.make_node("Transpose", ["image"], ["image.planes"], perm=(0, 3, 1, 2)),
        ):
            part.graph.node.insert(0, node)
        part.graph.input.append(image)
        return bytes(part.SerializeToString())

    def mask_branch(self) -> bytes:
        """Any window of the three feature maps to its prototypes and coefficients."""
        outputs = [n for n in (self.prototypes, *(at.coefficients for at in self.levels)) if n]
        inputs = [level.features for level in self.levels]
        part = self._extract(inputs, outputs, self._export.input_size)
        for name in inputs:
            shape = (1, self._shapes[name][1], None, None)
            part.graph.input.append(
                helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)
            )
        return bytes(part.SerializeToString())

    def _head_outputs(self) -> dict[int, list[str]]:
        """Per stride, the convolutions that have no activation and no convolution after them."""
        feeds_convolution: set[str] = set()
        gathered = set()
        outputs = defaultdict(list)
        for node in reversed(self._model.graph.node):
            # DFL is a convolution with one output channel, and is part of the decoding.
            learned = node.op_type == "Conv" and self._constants[node.input[1]].dims[0] > 1
            is_read = not feeds_convolution.isdisjoint(node.output)
            if node.op_type == "Conv" and node.output[0] in gathered and not is_read:
                rows = self._shapes.get(node.output[0], (0,) * 4)[2]
                outputs[self._export.input_size[1] // max(rows, 1)].append(node.output[0])
            if learned or is_read:
                feeds_convolution.update(node.input)
            if node.op_type in ("Reshape", "Concat"):
                gathered.update(node.input)
        return outputs

    def _level(self, outputs: list[str]) -> Level:
        def with_channels(*counts: int) -> str:
            found = [name for name in outputs if self._shapes[name][1] in counts]
            if len(found) != 1:
                raise UnfamiliarGraphError
            return found[0]

        distances, logits = with_channels(4, 64), with_channels(self._export.classes)
        before_logits = set(self._lineage(logits))
        return Level(
            next(name for name in self._lineage(distances) if name in before_logits),
            distances,
            logits,
            with_channels(self._export.mask_values) if self._export.has_masks else None,
        )

    def _lineage(self, name: str) -> list[str]:
        line = []
        while name in self._producers and name not in self._constants:
            name = self._producers[name].input[0]
            line.append(name)
        return line

    def _extract(
        self, inputs: list[str], outputs: list[str], size: tuple[int, int]
    ) -> onnx.ModelProto:
        needed, nodes = set(outputs), []
        constants: dict[str, onnx.TensorProto] = {}
        for original in reversed(self._model.graph.node):
            if needed.isdisjoint(set(original.output) - set(inputs)):
                continue
            node = onnx.NodeProto.FromString(original.SerializeToString())
            for index, value in self._new_constants(node, size).items():
                node.input[index] = "" if value is None else f"{node.output[0]}.{index}"
                if value is not None:
                    constants[node.input[index]] = numpy_helper.from_array(value, node.input[index])
            needed.update(node.input)
            nodes.append(node)
        kept = [tensor for tensor in self._model.graph.initializer if tensor.name in needed]
        results = [helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, None) for n in outputs]
        graph = helper.make_graph(nodes[::-1], "yolo", [], results, [*kept, *constants.values()])
        return helper.make_model(
            graph, opset_imports=self._model.opset_import, ir_version=self._model.ir_version
        )

    def _new_constants(
        self, node: onnx.NodeProto, size: tuple[int, int]
    ) -> dict[int, np.ndarray | None]:
        """The inputs of a node that name other classes or the exported shape, rewritten."""
        values = {
            index: numpy_helper.to_array(self._constants[name])
            for index, name in enumerate(node.input)
            if name in self._constants
        }
        if any(node.output[0] == level.logits for level in self.levels):
            return {index: value[[self._export.person_class]] for index, value in values.items()}
        if node.op_type == "Resize" and 3 in values:
            scales = values[3] / self._shapes[node.input[0]]
            return {2: scales.astype(np.float32), 3: None}
        if node.op_type == "Reshape" and 1 in values:
            # Only attention reshapes inside the network, and only on the coarsest grid.
            columns, rows = (side // STRIDES[-1] for side in self._export.input_size)
            new_columns, new_rows = (side // STRIDES[-1] for side in size)
            shape = values[1].tolist()
            if shape[-2:] == [rows, columns]:
                return {1: np.array([*shape[:-2], new_rows, new_columns])}
            if shape[-1] == rows * columns:
                return {1: np.array([*shape[:-1], new_rows * new_columns])}
        return {}


def _with_shapes(export: YoloExport) -> onnx.ModelProto:
    model = onnx.ModelProto.FromString(export.model.SerializeToString())
    dimensions = model.graph.input[0].type.tensor_type.shape.dim
    for dimension, value in zip(dimensions, (1, 3, *export.input_size[::-1]), strict=True):
        dimension.dim_value = value
    return onnx.shape_inference.infer_shapes(model, data_prop=True)
