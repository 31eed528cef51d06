"""The VisualDL log. Every model writes the same tags, so that their curves overlay."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL.Image import Image
from visualdl import LogWriter

from paddle_chner.config import Settings
from paddle_chner.evaluation.scores import MEASURES
from paddle_chner.training.history import Epoch, History, Step


class Board:
    def __init__(self, folder: Path, settings: Settings) -> None:
        # A log left by a killed run holds steps that will be taken again, so it is written anew.
        for stale in folder.glob("vdlrecords.*.log"):
            stale.unlink()
        # We flush it ourselves: its own thread would die of a full disk, and leave us waiting.
        self.writer = LogWriter(str(folder), max_queue=10**6, flush_secs=10**6)
        self.steps = self.epochs = 0
        hyper_parameters = {
            key: value if type(value) in (int, float) else str(value)
            for key, value in settings.items()
        }
        self.writer.add_hparams(hyper_parameters, ["dev/f1", "time/epoch_seconds"])

    def catch_up(self, history: History) -> None:
        for step in history.steps[self.steps :]:
            self._add_step(step)
        for epoch in history.epochs[self.epochs :]:
            self._add_epoch(epoch)
        self.writer.flush()

    def add_picture(self, tag: str, picture: Image) -> None:
        self.writer.add_image(tag, np.asarray(picture.convert("RGB")), self.epochs)

    def add_embeddings(self, tag: str, vectors: np.ndarray, names: Sequence[str]) -> None:
        self.writer.add_embeddings(tag, vectors.tolist(), list(names))

    def close(self) -> None:
        self.writer.close()

    def _add_step(self, step: Step) -> None:
        self.steps += 1
        scalars = {
            "train/loss": step.loss,
            "train/learning_rate": step.rate,
            "time/characters_per_second": step.characters / step.timing.seconds,
        }
        for tag, value in scalars.items():
            self.writer.add_scalar(tag, value, self.steps)

    def _add_epoch(self, epoch: Epoch) -> None:
        self.epochs += 1
        scalars = {
            "time/epoch_seconds": epoch["seconds"],
            "time/epoch_flagged": int(bool(epoch["flags"])),
            "train/epoch_loss": epoch["loss"],
            "dev/loss": epoch["dev_loss"],
            "dev/sentence_accuracy": epoch.get("dev_sentence_accuracy"),
            **{f"dev/{name}": epoch.get("dev", {}).get(name) for name in MEASURES},
        }
        for tag, value in scalars.items():
            if value is not None:
                self.writer.add_scalar(tag, value, self.epochs)
        if epoch["flags"]:
            warning = f"{', '.join(epoch['flags'])}: do not compare this epoch's time"
            self.writer.add_text("time/flags", warning, self.epochs)
