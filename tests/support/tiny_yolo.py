"""A detector with YOLO26's interface that finds one red, one green and one blue figure."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

SIDE = 320
GRAPH = """
<ir_version: 8, opset_import: ["": 17]>
tiny (float[1,3,320,320] images) => (float[1,3,{values}] output0{mask_output}) {{
    mean = ReduceMean<axes=[1]>(images)
    excess = Sub(images, mean)
    is_coloured = Greater(excess, vivid)
    coloured = Cast<to=1>(is_coloured)
    columns = ReduceMax<axes=[2], keepdims=0>(coloured)
    rows = ReduceMax<axes=[3], keepdims=0>(coloured)
    {edges}
    present = ReduceMax<axes=[2]>(rows)
    scores = Mul(present, sure)
    output0 = Concat<axis=2>(columns_low, rows_low, columns_high, rows_high, scores, rest)
    share = AveragePool<kernel_shape=[4,4], strides=[4,4]>(coloured)
    output1 = Sub(share, half)
}}"""
EDGES = """
    X_up = Mul(X, rising)
    X_high = ReduceMax<axes=[2]>(X_up)
    X_down = Mul(X, falling)
    X_from_end = ReduceMax<axes=[2]>(X_down)
    X_low = Sub(side, X_from_end)"""


def write_tiny_yolo(path, masks=True):
    rest = np.hstack([np.zeros((3, 1)), np.eye(3)])[None, :, : 4 if masks else 1]
    model = onnx.parser.parse_model(
        GRAPH.format(
            values=5 + rest.shape[2],
            mask_output=", float[1,3,80,80] output1" if masks else "",
            edges=EDGES.replace("X", "columns") + EDGES.replace("X", "rows"),
        )
    )
    rising = np.arange(1, SIDE + 1)
    constants = {"vivid": 0.2, "sure": 0.9, "half": 0.5, "side": SIDE, "rest": rest}
    for name, value in (constants | {"rising": rising, "falling": rising[::-1]}).items():
        model.graph.initializer.append(numpy_helper.from_array(np.array(value, np.float32), name))
    helper.set_model_props(model, {"names": "{0: 'person'}"})
    onnx.save(model, path)
    return path
