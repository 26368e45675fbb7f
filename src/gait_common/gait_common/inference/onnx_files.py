"""Opening an ONNX file and reading its interface."""

from pathlib import Path

import onnx
from google.protobuf.message import DecodeError
from onnx import numpy_helper

from gait_common.errors import GaitError

HALF, BYTES = ".half", ".bytes"
WIDENED_BY = {"Cast": HALF, "DequantizeLinear": BYTES}
DEAD_WEIGHT = 1e-12


def read_model(path: Path) -> onnx.ModelProto:
    try:
        model = onnx.load(path, format="protobuf")
    except (OSError, DecodeError) as error:
        raise GaitError(f"cannot read {path} as an ONNX model: {error}") from error
    if not model.graph.input or not model.graph.output:
        raise GaitError(f"cannot read {path} as an ONNX model: it holds no graph")
    _widen_weights(model.graph)
    _zero_dead_weights(model.graph)
    return model


def _widens(node: onnx.NodeProto) -> bool:
    return node.op_type in WIDENED_BY and node.input[0] == node.output[0] + WIDENED_BY[node.op_type]


def _widen_weights(graph: onnx.GraphProto) -> None:
    """Our files keep large weights as half floats behind a Cast, or as bytes behind a
    DequantizeLinear. This makes them plain weights."""
    stored = {tensor.name: tensor for tensor in graph.initializer}
    for node in [one for one in graph.node if _widens(one) and one.input[0] in stored]:
        values = numpy_helper.to_array(stored[node.input[0]]).astype("float32")
        if node.op_type == "DequantizeLinear":
            steps, axis = numpy_helper.to_array(stored[node.input[1]]), node.attribute[0].i
            values = (values.swapaxes(axis, -1) * steps).swapaxes(axis, -1)
            graph.initializer.remove(stored[node.input[1]])
        stored[node.input[0]].CopyFrom(numpy_helper.from_array(values, node.output[0]))
        graph.node.remove(node)


def _zero_dead_weights(graph: onnx.GraphProto) -> None:
    """They give denormal numbers, with which an Intel CPU takes four times as long for re-ID."""
    layers = (node for node in graph.node if node.op_type in ("Conv", "Gemm", "MatMul"))
    weights = {name for node in layers for name in node.input}
    for tensor in (one for one in graph.initializer if one.name in weights):
        values = numpy_helper.to_array(tensor)
        if values[is_dead := abs(values) < DEAD_WEIGHT].any():
            tensor.CopyFrom(numpy_helper.from_array(values * ~is_dead, tensor.name))


def shape_of(value: onnx.ValueInfoProto) -> tuple[int, ...]:
    """A free dimension is 0."""
    return tuple(dimension.dim_value for dimension in value.type.tensor_type.shape.dim)


def metadata_of(model: onnx.ModelProto) -> dict[str, str]:
    return {entry.key: entry.value for entry in model.metadata_props}
