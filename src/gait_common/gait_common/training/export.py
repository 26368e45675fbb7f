"""Writes a network as ONNX, after checking that it gives what torch gives."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from gait_common.errors import GaitError
from gait_common.files import replacing
from gait_common.inference import OnnxRuntimeSession

TOLERANCE = 0.01
"""Relative error of an output. Storing weights as half floats costs about a tenth of it."""


def export_onnx(
    model: nn.Module,
    inputs: dict[str, Tensor],
    outputs: list[str],
    free_first_axis: list[str],
    metadata: dict[str, str],
    path: Path,
) -> None:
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
        )
    exported = onnx.load_from_string(buffer.getvalue())
    _store_weights_as_half(exported.graph)
    helper.set_model_props(exported, metadata)
    # One sample fewer than was traced, to catch a count that became a constant.
    check = {
        name: value[1:] if name in free_first_axis else value for name, value in inputs.items()
    }
    session = OnnxRuntimeSession(exported.SerializeToString(), threads=1)
    results = session.run({name: value.numpy() for name, value in check.items()})
    with torch.no_grad():
        expected = model(*check.values())
    for name, value in zip(outputs, expected if len(outputs) > 1 else [expected], strict=True):
        error = np.linalg.norm(results[name] - value.numpy()) / np.linalg.norm(value.numpy())
        if not error <= TOLERANCE:
            raise GaitError(f"the exported {name} differs from torch's by {error:.1%}")
    with replacing(path) as draft:
        draft.write_bytes(exported.SerializeToString())


def _store_weights_as_half(graph: onnx.GraphProto) -> None:
    """Halves the file. The runtimes widen them again at load."""
    for tensor in graph.initializer:
        values = numpy_helper.to_array(tensor)
        if values.dtype == np.float32 and values.size > 4096:
            name, half = tensor.name, f"{tensor.name}.half"
            tensor.CopyFrom(numpy_helper.from_array(values.astype(np.float16), half))
            graph.node.insert(
                0, helper.make_node("Cast", [half], [name], to=onnx.TensorProto.FLOAT)
            )
