"""Check a glyph CNN as an image classifier. The paper reports about 93% on Fashion-MNIST.

python -m tools.fashion_mnist glynn /usr/share/datasets/fashion-mnist --out runs/fashion/glynn

The folder holds the four `*-ubyte.gz` files; Debian's dataset-fashion-mnist puts them there.
"""

import argparse
import gzip
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import paddle
from PIL import Image

from paddle_chner import environment, runtime
from paddle_chner.arrays import load_arrays, save_arrays
from paddle_chner.config import GlyphSettings, TrainSettings
from paddle_chner.data.pictures import SIZE
from paddle_chner.models.glyphs.networks import as_input, make_network
from paddle_chner.models.layers import Linear
from paddle_chner.models.state import named_tensors, restore, to_arrays
from paddle_chner.runs import Metrics, Run
from paddle_chner.training.board import Board
from paddle_chner.training.history import Validation
from paddle_chner.training.recording import Options, fit_and_record

Labelled = tuple[np.ndarray, np.ndarray]
DEV_SIZE = 5000


class Classification:
    def __init__(self, settings: GlyphSettings, data: Labelled, weights: Path) -> None:
        network = make_network(settings)
        self.model = paddle.nn.LayerList([network, Linear(network.width, 10)])
        self.data, self.weights = data, weights
        self.sizes: Sequence[int] = [1] * (len(data[0]) - DEV_SIZE)

    def losses(self, indices: Sequence[int]) -> paddle.Tensor:
        pixels, labels = (part[indices] for part in self.data)
        return _losses(self._scores(pixels), labels)

    def validate(self) -> Validation:
        loss, accuracy = self.assess(*(part[-DEV_SIZE:] for part in self.data))
        return Validation(accuracy, {"dev_loss": loss, "dev_accuracy": accuracy})

    def keep(self) -> None:
        save_arrays(self.weights, to_arrays(named_tensors(self.model)))

    def assess(self, pixels: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
        self.model.eval()
        with paddle.no_grad():
            scores = paddle.concat([self._scores(part) for part in np.split(pixels, 100)])
        return _losses(scores, labels).mean().item(), 100 * np.mean(
            scores.numpy().argmax(1) == labels
        )

    def _scores(self, pixels: np.ndarray) -> paddle.Tensor:
        shares = np.full(len(pixels), 1 / len(pixels)) if self.model.training else None
        return self.model[1](self.model[0](as_input(pixels), shares))


def _losses(scores: paddle.Tensor, labels: np.ndarray) -> paddle.Tensor:
    return paddle.nn.functional.cross_entropy(scores, paddle.to_tensor(labels), reduction="none")


def read(folder: Path, split: str) -> Labelled:
    """Pictures enlarged from 28 to 64 pixels, and their labels."""
    images, labels = (
        np.frombuffer(gzip.decompress((folder / f"{split}-{kind}-ubyte.gz").read_bytes()), np.uint8)
        for kind in ("images-idx3", "labels-idx1")
    )
    small = map(Image.fromarray, images[16:].reshape(-1, 28, 28))
    enlarged = [
        np.asarray(image.resize((SIZE, SIZE), Image.Resampling.BILINEAR)) for image in small
    ]
    return np.stack(enlarged), labels[8:].astype(np.int64)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a glyph CNN on Fashion-MNIST.")
    parser.add_argument("network", choices=["strided", "glynn"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--epochs", type=int, default=10)
    options = parser.parse_args()
    runtime.start()
    steps = options.epochs * -(-(60_000 - DEV_SIZE) // 64)
    settings = TrainSettings(
        epochs=options.epochs,
        batch_size=64,
        learning_rate=2e-3,
        schedule="cosine-restarts",
        first_decay_steps=steps,
    )
    runtime.seed(settings.seed)
    run, weights = Run(options.out), options.out / "weights.safetensors"
    task = Classification(
        GlyphSettings(network=options.network), read(options.data, "train"), weights
    )
    metrics: Metrics = {
        "network": options.network,
        "train": settings.model_dump(),
        "environments": [environment.describe()],
        "epochs": [],
    }
    with run.locked():
        run.write_metrics(metrics)
        with closing(Board(run.folder, dict(settings))) as board:
            fit_and_record(task, settings, run, metrics, board, Options())
        restore(named_tensors(task.model), load_arrays(weights), weights)
        _, metrics["test_accuracy"] = task.assess(*read(options.data, "t10k"))
        run.write_metrics(metrics)
    print(f"{options.network}: {metrics['test_accuracy']:.2f}% on test")


if __name__ == "__main__":
    main()
