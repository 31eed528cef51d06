"""Running an export's graph. The ONNX engine never imports Paddle."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from paddle_chner import threads
from paddle_chner.data.batch import Batch
from paddle_chner.data.pictures import PictureIndex
from paddle_chner.errors import ChnerError
from paddle_chner.exporting.manifest import ONNX_FILE, PADDLE_FILES, read_manifest
from paddle_chner.inference.recognizer import Recognizer

Inputs = dict[str, np.ndarray]  # one window's
Engine = Callable[[list[Inputs]], list[np.ndarray]]


def load_export(folder: Path, device: str) -> Recognizer:
    manifest = read_manifest(folder)
    blueprint, pictures = manifest.blueprint, PictureIndex(manifest.blueprint.pictured)
    run = (_paddle if manifest.kind == "paddle" else _onnx)(folder, device)

    def score(batch: Batch) -> np.ndarray:
        columns = {"ids": batch.unpack(batch.ids)}
        if blueprint.recipe.glyphs:
            columns["pictures"] = batch.unpack(pictures.rows(batch.text))
        windows = zip(*columns.values(), strict=True)
        return np.concatenate(run([dict(zip(columns, row, strict=True)) for row in windows]))

    transitions = None if manifest.transitions is None else np.array(manifest.transitions)
    return Recognizer.of(blueprint, score, transitions)


def _onnx(folder: Path, device: str) -> Engine:
    import onnxruntime

    if device not in ("auto", "cpu"):
        raise ChnerError(f"an ONNX export runs on the CPU; for {device}, use the model itself")

    def session(thread_count: int) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = thread_count
        return onnxruntime.InferenceSession(folder / ONNX_FILE, options, ["CPUExecutionProvider"])

    # A thread for each window is a quarter faster than all on one, if there are windows enough.
    narrow = session(1)
    wide = session(threads.count()) if threads.count() > 1 else narrow

    def run(windows: list[Inputs]) -> list[np.ndarray]:
        if len(windows) < threads.count():
            return [wide.run(None, inputs)[0] for inputs in windows]
        sizes = [len(inputs["ids"]) for inputs in windows]
        return threads.each(lambda inputs: narrow.run(None, inputs)[0], windows, sizes)

    return run


def _paddle(folder: Path, device: str) -> Engine:
    from paddle_chner import runtime
    from paddle_chner.runtime import paddle

    runtime.start(device)
    config = paddle.inference.Config(*(str(folder / name) for name in PADDLE_FILES))
    config.disable_glog_info()
    if runtime.on_cpu():
        config.disable_mkldnn()  # it plans anew for each length, which halves the speed
        config.set_cpu_math_library_num_threads(threads.count())
    else:
        config.enable_use_gpu(100, int(paddle.get_device().removeprefix("gpu:")))
    predictor = paddle.inference.create_predictor(config)

    def run_one(inputs: Inputs) -> np.ndarray:
        for name, array in inputs.items():
            predictor.get_input_handle(name).copy_from_cpu(array)
        predictor.run()
        return predictor.get_output_handle(predictor.get_output_names()[0]).copy_to_cpu()

    return lambda windows: [*map(run_one, windows)]
