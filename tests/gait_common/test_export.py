import numpy as np
import onnx
import pytest
import torch

from gait_common.inference.onnx_files import read_model
from gait_common.inference.sessions import OnnxRuntimeSession
from gait_common.training.export import export_onnx


@pytest.mark.parametrize(("width", "bytes_a_weight", "error"), [(500, 2, 0.001), (1700, 1, 0.02)])
def test_a_large_network_is_stored_smaller_and_gives_the_same(
    tmp_path, width, bytes_a_weight, error
):
    torch.manual_seed(0)
    network, values, path = torch.nn.Linear(width, width), torch.randn(3, width), tmp_path / "a"
    export_onnx(network, {"in": values}, ["out"], ["in"], {}, path)
    assert path.stat().st_size / width**2 == pytest.approx(bytes_a_weight, abs=0.02)
    model, expected = read_model(path), network(values).detach().numpy()
    assert [node.op_type for node in model.graph.node] == ["Gemm"]
    given = OnnxRuntimeSession(model.SerializeToString(), 1).run({"in": values.numpy()})["out"]
    assert np.linalg.norm(given - expected) < error * np.linalg.norm(expected)


def test_a_users_network_keeps_its_own_tensors_whatever_they_are_called(tmp_path):
    model = onnx.parser.parse_model("""
        <ir_version: 8, opset_import: ["" : 17]>
        theirs (float16[2] "x.half") => (float[2] y) <float[2] "b.bytes" = {1, 2}> {
            x = Cast<to = 1>("x.half")
            y = Add("b.bytes", x)
        }""")
    onnx.save(model, tmp_path / "theirs.onnx")
    assert read_model(tmp_path / "theirs.onnx") == model


def test_dead_weights_are_read_as_zeros_and_other_small_numbers_are_kept(tmp_path):
    model = onnx.parser.parse_model("""
        <ir_version: 8, opset_import: ["" : 17]>
        theirs (float[1, 4] x) => (float[1, 1] y)
        <float[4, 1] kernel = {1e-30, -1e-14, 1e-9, 2}, float[1] epsilon = {1e-20}> {
            product = MatMul(x, kernel)
            y = Add(product, epsilon)
        }""")
    onnx.save(model, tmp_path / "theirs.onnx")
    kernel, epsilon = map(
        onnx.numpy_helper.to_array, read_model(tmp_path / "theirs.onnx").graph.initializer
    )
    assert (kernel.ravel() == np.float32([0, 0, 1e-9, 2])).all()
    assert epsilon == np.float32(1e-20)
