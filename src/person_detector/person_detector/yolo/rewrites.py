"""Rewrites of a YOLO graph that give the same values for less work."""

import numpy as np
import onnx
from onnx import NodeProto, helper, numpy_helper

from gait_common.inference.onnx_files import shape_of


class Rewriter:
    """Changes a graph in place. The nodes that it no longer needs stay, for whoever cuts it."""

    def __init__(self, graph: onnx.GraphProto) -> None:
        """`graph` has its shapes."""
        self._graph, self._shapes = graph, {one.name: shape_of(one) for one in graph.value_info}
        self._weights = {tensor.name: tensor for tensor in graph.initializer}
        self._producers: dict[str, NodeProto] = {}

    def rewrite(self) -> None:
        for rule in (self._without_split, self._before_enlarging):
            old = [NodeProto.FromString(node.SerializeToString()) for node in self._graph.node]
            self._producers = {name: node for node in old for name in node.output}
            self._graph.ClearField("node")
            self._graph.node.extend(new for node in old for new in rule(node) or [node])

    def _without_split(self, split: NodeProto) -> list[NodeProto]:
        """Each half gets its own convolution and SiLU, and so stays in the runtime's layout."""
        if split.op_type != "Split" or _attribute(split, "axis").i != 1:
            return []
        product = self._made_by("Mul", split.input[0])
        sigmoid = product and self._made_by("Sigmoid", product.input[1])
        whole = sigmoid and self._made_by("Conv", sigmoid.input[0])
        if not (product and whole and self._is_plain(whole) and whole.output[0] in product.input):
            return []
        (kernel, bias), nodes, first = self._weights_of(whole), [], 0
        for name in split.output:
            own, linear = slice(first, first := first + self._shapes[name][1]), f"{name}.linear"
            nodes += [
                self._convolution(whole.input[0], linear, kernel[own], bias[own]),
                helper.make_node("Sigmoid", [linear], [f"{name}.gate"]),
                helper.make_node("Mul", [linear, f"{name}.gate"], [name]),
            ]
        return nodes

    def _before_enlarging(self, whole: NodeProto) -> list[NodeProto]:
        """An enlarged map has each cell four times, so its share is convolved before that."""
        joined = self._made_by("Concat", whole.input[0]) if self._is_plain(whole) else None
        enlarged = joined and self._made_by("Resize", joined.input[0])
        if not (joined and enlarged and len(joined.input) == 2):
            return []
        (kernel, bias), (name,) = self._weights_of(whole), whole.output
        count, shape = self._shapes[joined.input[0]][1], self._shapes[enlarged.input[0]]
        scales = np.divide(self._shapes[joined.input[0]], shape).astype(np.float32)
        inputs = [f"{name}.coarse", enlarged.input[1], self._constant(f"{name}.scales", scales)]
        resize = helper.make_node("Resize", inputs, [f"{name}.enlarged"])
        resize.attribute.extend(enlarged.attribute)
        return [
            self._convolution(enlarged.input[0], f"{name}.coarse", kernel[:, :count], bias),
            resize,
            self._convolution(joined.input[1], f"{name}.fine", kernel[:, count:], 0 * bias),
            helper.make_node("Add", [f"{name}.fine", f"{name}.enlarged"], [name]),
        ]

    def _made_by(self, kind: str, name: str) -> NodeProto | None:
        node = self._producers.get(name)
        return node if node and node.op_type == kind else None

    def _is_plain(self, node: NodeProto) -> bool:
        """A 1x1 convolution with a bias, and with neither groups nor a stride."""
        return (
            node.op_type == "Conv"
            and [name in self._weights for name in node.input[1:]] == [True, True]
            and self._weights[node.input[1]].dims[2:] == [1, 1]
            and max(_attribute(node, "group").i, *_attribute(node, "strides").ints, 1) == 1
        )

    def _weights_of(self, node: NodeProto) -> list[np.ndarray]:
        return [numpy_helper.to_array(self._weights[name]) for name in node.input[1:]]

    def _convolution(
        self, source: str, name: str, kernel: np.ndarray, bias: np.ndarray
    ) -> NodeProto:
        weights = self._constant(f"{name}.kernel", kernel), self._constant(f"{name}.bias", bias)
        return helper.make_node("Conv", [source, *weights], [name])

    def _constant(self, name: str, values: np.ndarray) -> str:
        self._graph.initializer.append(numpy_helper.from_array(values, name))
        self._weights[name] = self._graph.initializer[-1]
        return name


def _attribute(node: NodeProto, name: str) -> onnx.AttributeProto:
    return next((one for one in node.attribute if one.name == name), onnx.AttributeProto())
