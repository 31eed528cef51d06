"""An ONNX graph's matrix products in 8-bit integers."""

from pathlib import Path

import numpy as np
import onnx
from onnx.helper import make_node
from onnxruntime.quantization import quantize_dynamic

_FLOOR = "least_row_peak"  # keeps a row of zeros from dividing by zero


def quantise(path: Path) -> None:
    model = onnx.load(path)
    nodes = [part for node in model.graph.node for part in _with_level_rows(node)]
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.array(1e-12, "float32"), _FLOOR))
    # Weights of 7 bits, since products of 8 overflow on processors without VNNI.
    quantize_dynamic(model, path, ["MatMul", "LSTM"], per_channel=True, reduce_range=True)


def _with_level_rows(node: onnx.NodeProto) -> list[onnx.NodeProto]:
    """A linear layer that divides each row by its peak first, and multiplies it back after.

    ONNX Runtime gives all rows one scale, and a few of BERT's are so large that they would leave
    the others only a few levels.
    """
    if node.op_type != "Gemm":
        return [node]
    (x, weight, bias), [output] = node.input, node.output
    sizes, peaks, scales, level, product, restored = (f"{output}.{step}" for step in range(6))
    return [
        make_node("Abs", [x], [sizes]),
        make_node("ReduceMax", [sizes], [peaks], axes=[1]),
        make_node("Add", [peaks, _FLOOR], [scales]),
        make_node("Div", [x, scales], [level]),
        make_node("MatMul", [level, weight], [product]),
        make_node("Mul", [product, scales], [restored]),
        make_node("Add", [restored, bias], [output]),
    ]
