"""Writes a network as ONNX, after checking that it gives what torch gives."""

import copy
import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from gait_common.errors import GaitError
from gait_common.inference.onnx_files import BYTES, HALF
from gait_common.inference.sessions import OnnxRuntimeSession
from gait_common.io.files import replacing

TOLERANCE = 0.01
"""Relative error of an output. Storing weights as half floats costs about a tenth of it."""
LARGEST_FILE, BYTES_TOLERANCE = 5e6, 0.1
"""A larger file's weights are stored as bytes. An error of this much moves a cosine by 0.005."""


def export_onnx(
    model: nn.Module,
    inputs: dict[str, Tensor],
    outputs: list[str],
    free_first_axis: list[str],
    metadata: dict[str, str],
    path: Path,
    keeps_layers: bool = False,
) -> None:
    """With `keeps_layers` no batch norm is folded, so that training can start from the file."""
    model = model.cpu().eval()
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor needs an opset that is too new.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            model,
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {0: "count"} for name in free_first_axis},
            opset_version=17,
            dynamo=False,
            do_constant_folding=not keeps_layers,
        )
    exported = onnx.load_from_string(buffer.getvalue())
    helper.set_model_props(exported, metadata)
    # One sample fewer than was traced, to catch a count that became a constant.
    check = {
        name: value[1:] if name in free_first_axis else value for name, value in inputs.items()
    }
    with torch.no_grad():
        values = model(*check.values())
    expected = dict(zip(outputs, values if len(outputs) > 1 else [values], strict=True))
    if not (error := _largest_error(exported, check, expected)) <= TOLERANCE:
        raise GaitError(f"the exported network differs from torch's by {error:.1%}")
    smallest = exported
    # Whitening that was fitted on few walks magnifies the rounding.
    if _largest_error(halved := _with_half_weights(exported), check, expected) <= TOLERANCE:
        smallest = halved
    if smallest.ByteSize() > LARGEST_FILE:
        in_bytes = _with_byte_weights(exported)
        if _largest_error(in_bytes, check, expected) <= BYTES_TOLERANCE:
            smallest = in_bytes
    with replacing(path) as draft:
        draft.write_bytes(smallest.SerializeToString())


def _largest_error(
    model: onnx.ModelProto, inputs: dict[str, Tensor], expected: dict[str, Tensor]
) -> float:
    session = OnnxRuntimeSession(model.SerializeToString(), threads=1)
    results = session.run({name: value.numpy() for name, value in inputs.items()})
    errors = [
        np.linalg.norm(results[name] - value.numpy()) / np.linalg.norm(value.numpy())
        for name, value in expected.items()
    ]
    return float(np.max(errors))


def _large_weights(graph: onnx.GraphProto) -> list[tuple[onnx.TensorProto, np.ndarray]]:
    pairs = ((tensor, numpy_helper.to_array(tensor)) for tensor in graph.initializer)
    return [pair for pair in pairs if pair[1].dtype == np.float32 and pair[1].size > 4096]


def _with_half_weights(model: onnx.ModelProto) -> onnx.ModelProto:
    """Half the file. They are widened again at load."""
    model = copy.deepcopy(model)
    for tensor, values in _large_weights(model.graph):
        name, half = tensor.name, tensor.name + HALF
        tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), half))
        cast = helper.make_node("Cast", [half], [name], to=onnx.TensorProto.FLOAT)
        model.graph.node.insert(0, cast)
    return model


def _with_byte_weights(model: onnx.ModelProto) -> onnx.ModelProto:
    """A quarter of the file, with a step for each slice along the axis that gives the finest."""
    model = copy.deepcopy(model)
    for tensor, values in _large_weights(model.graph):
        name, axes = tensor.name, range(values.ndim)
        by_axis = {
            axis: np.abs(values).max(tuple(set(axes) - {axis}), keepdims=True) / 127 + 1e-12
            for axis in axes
            if 16 * values.shape[axis] <= values.size
        }
        if not by_axis:
            continue
        axis, steps = min(by_axis.items(), key=lambda one: one[1].mean())
        tensor.CopyFrom(
            numpy_helper.from_array((values / steps).round().astype("i1"), name + BYTES)
        )
        model.graph.initializer.append(numpy_helper.from_array(steps.ravel(), name + ".steps"))
        inputs = [name + BYTES, name + ".steps"]
        model.graph.node.insert(0, helper.make_node("DequantizeLinear", inputs, [name], axis=axis))
    return model
