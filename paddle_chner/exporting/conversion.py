"""Write a model's graph: `python -m paddle_chner.exporting.conversion MODEL FOLDER KIND`.

It gets a process of its own, because the converters print from C++ and abort on failure.
"""

import sys
from pathlib import Path

import onnx
import onnxruntime

from paddle_chner import runtime
from paddle_chner.exporting.graph import save_graph
from paddle_chner.exporting.manifest import ONNX_FILE, PADDLE_FILES
from paddle_chner.exporting.quantisation import quantise
from paddle_chner.models.saving import load_model

_OPSET = 17  # the first with layer normalisation as one operator


def convert(model: Path, folder: Path, kind: str) -> None:
    runtime.start("cpu")
    program, weights = (folder / name for name in PADDLE_FILES)
    save_graph(load_model(model), program.with_suffix(""))
    if kind != "paddle":
        _to_onnx(program, weights, folder / ONNX_FILE)
    if kind == "onnx-int8":
        quantise(folder / ONNX_FILE)


def _to_onnx(program: Path, weights: Path, path: Path) -> None:
    import paddle2onnx  # only here: it is built against one release of Paddle

    # Its own optimiser installs packages as it runs, so ONNX Runtime folds the constants.
    raw = paddle2onnx.export(str(program), str(weights), opset_version=_OPSET, optimize_tool=None)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(path)
    onnxruntime.InferenceSession(raw, options, providers=["CPUExecutionProvider"])

    model = onnx.load(path)
    del model.opset_import[:]  # ONNX Runtime lists all its own domains, though none is used
    model.opset_import.append(onnx.helper.make_opsetid("", _OPSET))
    [output] = model.graph.output
    model.graph.node.append(onnx.helper.make_node("Identity", [output.name], ["scores"]))
    output.name = "scores"
    onnx.save(model, path)


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
