"""GLYNN's starting weights, from learning to reconstruct its pictures."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import paddle
from paddle import Tensor

from paddle_chner import cache, environment, runtime
from paddle_chner.arrays import save_arrays
from paddle_chner.config import TrainSettings
from paddle_chner.data.batch import chunks
from paddle_chner.data.drawing import Typeface, contact_sheet
from paddle_chner.errors import ChnerError
from paddle_chner.models.glyphs.networks import Autoencoder, as_input
from paddle_chner.models.state import named_tensors, to_arrays
from paddle_chner.progress import log
from paddle_chner.runs import Metrics, Run
from paddle_chner.training.board import Board
from paddle_chner.training.history import Validation
from paddle_chner.training.recording import Options, fit_and_record

SHIPPED = Path(__file__).parent.parent / "models" / "glyphs"
SETTINGS = TrainSettings(
    batch_size=256, optimizer="rmsprop", learning_rate=1e-3, weight_decay=0, clip_norm=None
)


class Reconstruction:
    """A fifth of the pictures is held out to choose the epoch."""

    def __init__(self, pixels: np.ndarray, weights: Path) -> None:
        runtime.seed(SETTINGS.seed)
        self.model, self.weights = Autoencoder(), weights
        shuffled = runtime.generator().permutation(pixels)
        self.dev, self.train = np.split(shuffled, [max(1, len(pixels) // 5)])
        self.sizes: Sequence[int] = [1] * len(self.train)

    def losses(self, indices: Sequence[int]) -> Tensor:
        return self._errors(self.train[indices])

    def validate(self) -> Validation:
        with paddle.no_grad():
            batches = chunks(self.dev, lambda _: 1, SETTINGS.batch_size)
            loss = sum(self._errors(np.stack(b)).sum().item() for b in batches) / len(self.dev)
        return Validation(-loss, {"dev_loss": loss})

    def keep(self) -> None:
        save_arrays(self.weights, to_arrays(named_tensors(self.model.encoder)))

    def illustrate(self, board: Board) -> None:
        """Some held-out pictures, above their reconstructions."""
        self.model.eval()
        originals = self.dev[:16]
        with paddle.no_grad():
            copies = (255 * self.model(as_input(originals)).numpy()[..., 0]).astype(np.uint8)
        sheet = contact_sheet(np.concatenate([originals, copies]), len(originals))
        board.add_picture("glyphs/reconstructions", sheet)

    def _errors(self, pixels: np.ndarray) -> Tensor:
        pictures = as_input(pixels)
        return (self.model(pictures) - pictures).square().flatten(1).mean(axis=1)


def starting_weights(typeface: Typeface, epochs: int, options: Options) -> Path:
    """The shipped weights if they are for these pictures; else trained once, in the cache."""
    name = weights_name(typeface, epochs)
    if (SHIPPED / name).exists():
        return SHIPPED / name
    folder = cache.folder("autoencoders") / Path(name).stem
    return train_autoencoder(typeface, epochs, folder, replace(options, pause_after_epoch=None))


def weights_name(typeface: Typeface, epochs: int) -> str:
    return f"glynn-{typeface.checksum()[:12]}-{epochs}.safetensors"


def train_autoencoder(typeface: Typeface, epochs: int, folder: Path, options: Options) -> Path:
    settings = SETTINGS.model_copy(update={"epochs": epochs})
    run, weights = Run(folder), folder / weights_name(typeface, epochs)
    metrics: Metrics = {
        "recipe": {"train": settings.model_dump()},
        "checksums": {"pictures": typeface.checksum()},
    }
    with run.locked():
        earlier = run.read_metrics()
        if earlier and (
            earlier["checksums"] != metrics["checksums"]
            or TrainSettings.model_validate(earlier["recipe"]["train"]) != settings
        ):
            raise ChnerError(f"{folder} holds a different run; choose another --out")
        if not (earlier and earlier["finished"] and weights.exists()):
            log.info("Training GLYNN's autoencoder in %s", folder)
            metrics |= {"environments": [environment.describe()], "finished": False, "epochs": []}
            run.write_metrics(metrics)
            with closing(Board(folder, {f"train.{k}": v for k, v in settings})) as board:
                task = Reconstruction(typeface.draw().pixels[2:], weights)
                fit_and_record(task, settings, run, metrics, board, options)
                task.illustrate(board)
            run.write_metrics(metrics | {"finished": True})
        run.checkpoint.unlink(missing_ok=True)
    return weights
