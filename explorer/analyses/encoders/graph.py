"""Building an ONNX graph, with 8-bit products in which no text affects another."""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from explorer.algorithms.arrays import Floats

RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
_OPSET, _IR_VERSION = 17, 8
# With larger weights, processors without VNNI overflow the 16 bits in which they add products.
_LARGEST_WEIGHT = 63
_STEP, _ZERO, _TINY = np.float32(1 / 127), np.uint8(128), np.float32(1e-12)


class Graph:
    """Collects nodes. An input is another node's output, by name, or an array."""

    def __init__(self, opset: int = _OPSET) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._opset = opset
        self._quantised: dict[str, tuple[str, str]] = {}

    def _named(self, given: Any) -> str:
        if isinstance(given, str):
            return given
        name = f"built-constant-{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(given), name))
        return name

    def add(self, operator: str, *inputs: Any, domain: str = "", **attributes: Any) -> str:
        """Add a node, and return the name of its output."""
        names, output = list(map(self._named, inputs)), f"built-{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def _of_each_token(self, operator: str, states: str) -> str:
        if self._opset < 18:
            return self.add(operator, states, axes=[-1])
        return self.add(operator, states, np.array([-1], np.int64))

    def _in_bytes(self, states: str) -> tuple[str, str]:
        if states not in self._quantised:
            lowest = self.add("Neg", self._of_each_token("ReduceMin", states))
            largest = self.add("Max", self._of_each_token("ReduceMax", states), lowest, _TINY)
            scaled = self.add("Mul", states, self.add("Reciprocal", largest))
            self._quantised[states] = self.add("QuantizeLinear", scaled, _STEP, _ZERO), largest
        return self._quantised[states]

    def integer_product(self, states: str, weights: Any, scales: Any, zeros: Any = "") -> str:
        """States times quantised weights. Each token is rounded on a scale of its own."""
        rounded, largest = self._in_bytes(states)
        inputs = (rounded, weights, _STEP, scales, _ZERO, zeros)
        return self.add("Mul", self.add("MatMulIntegerToFloat", *inputs, domain=RUNTIME), largest)

    def product(self, states: str, weights: Floats, *, in_bytes: bool) -> str:
        """States times weights that have a row for each output, as PyTorch stores them."""
        if not in_bytes:
            return self.add("MatMul", states, weights.T)
        scales = np.abs(weights).max(axis=1).clip(_TINY) / _LARGEST_WEIGHT
        return self.integer_product(states, np.rint(weights.T / scales).astype(np.int8), scales)

    def serialised(self, inputs: dict[str, list[int | str]], output: str) -> bytes:
        """The model, given the shapes of its inputs. They and its output hold floats."""
        given = [
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)
            for name, shape in inputs.items()
        ]
        made = [helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, None)]
        graph = helper.make_graph(self.nodes, "encoder", given, made, self.constants)
        opsets = [helper.make_opsetid("", self._opset), helper.make_opsetid(RUNTIME, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        return bytes(model.SerializeToString())


def rescaled_by_token(content: bytes) -> bytes | None:
    """A dynamically quantised network with `Graph.integer_product` in place of its products.

    As exported, it rounds a whole batch on one scale, so that a text's vector depends on the
    others. None if the network has not the usual form.
    """
    model = onnx.load_from_string(content)
    if any(map(onnx.external_data_helper.uses_external_data, model.graph.initializer)):
        return None
    opset = next(each.version for each in model.opset_import if each.domain in ("", "ai.onnx"))
    graph, makers = Graph(opset), {name: n for n in model.graph.node for name in n.output}

    def made_by(name: str, operator: str) -> Any:
        return node if (node := makers.get(name)) and node.op_type == operator else None

    def replacement(node: Any) -> str | None:
        if (
            node.op_type == "Mul"
            and (cast := made_by(node.input[0], "Cast"))
            and (scales := made_by(node.input[1], "Mul"))
            and (product := made_by(cast.input[0], "MatMulInteger"))
            and (rounding := made_by(product.input[0], "DynamicQuantizeLinear"))
            and scales.input[0] == rounding.output[1]
            and product.input[1] not in makers
        ):
            return graph.integer_product(
                rounding.input[0], product.input[1], scales.input[1], *product.input[3:]
            )
        return None

    for node in model.graph.node:
        if any(each.HasField("g") for each in node.attribute):
            return None
        name = replacement(node)
        graph.nodes.append(helper.make_node("Identity", [name], node.output) if name else node)
    wanted, kept = {each.name for each in model.graph.output}, []
    for node in reversed(graph.nodes):
        if wanted.intersection(node.output):
            wanted.update(node.input)
            kept.append(node)
    if any(node.op_type == "DynamicQuantizeLinear" for node in kept):
        return None
    rebuilt = onnx.GraphProto(node=kept[::-1], initializer=graph.constants)
    model.graph.ClearField("node")
    model.graph.MergeFrom(rebuilt)
    if all(each.domain != RUNTIME for each in model.opset_import):
        model.opset_import.append(helper.make_opsetid(RUNTIME, 1))
    return bytes(model.SerializeToString())
