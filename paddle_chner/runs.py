"""A run's folder: what is in it, and who may write there."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock
import yaml

from paddle_chner.config import SOURCES, Recipe
from paddle_chner.errors import ChnerError
from paddle_chner.storage import check_format, read_json, write_json, write_text

FORMAT_VERSION = 1
Metrics = dict[str, Any]  # the content of metrics.json


class Busy(ChnerError):
    """Another process holds the run."""


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.metrics_file = folder / "metrics.json"
        self.checkpoint = folder / "checkpoint.safetensors"
        self.model = folder / "model"
        self.test_predictions = folder / "test-predictions.jsonl"
        self.dev_file = folder / "dev.jsonl"
        self.mentions_file = folder / "train-mentions.json"

    @classmethod
    def around(cls, model: Path) -> "Run":
        """The run that a model belongs to, given either's folder."""
        return cls(model.resolve().parent if (model / "model.json").exists() else model)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system releases the lock when its process dies, so none is ever stale."""
        self.folder.mkdir(parents=True, exist_ok=True)
        if any(self.folder.glob("[!.]*")) and not self.metrics_file.exists():
            raise ChnerError(f"{self.folder} holds files that are not a run; choose another --out")
        try:
            lock = filelock.FileLock(self.folder / ".lock").acquire(blocking=False)
        except filelock.Timeout:
            raise Busy(f"another process is training in {self.folder}") from None
        with lock:
            yield

    def check_free(self) -> None:
        """Raise `Busy` now, before the cost of loading a model."""
        if self.folder.exists():
            with self.locked():
                pass

    def read_metrics(self) -> Metrics | None:
        if not self.metrics_file.exists():
            return None
        metrics = read_json(self.metrics_file)
        check_format(self.metrics_file, metrics, FORMAT_VERSION)
        if missing := {"recipe", "checksums", "finished", "epochs"}.difference(metrics):
            raise ChnerError(f"{self.metrics_file} is damaged: it has no {min(missing)}")
        return metrics

    def write_metrics(self, metrics: Metrics) -> None:
        write_json(self.metrics_file, {"format_version": FORMAT_VERSION, **metrics})

    def read_mentions(self) -> set[str] | None:
        """The entities of the training data. They stay out of the model, which may be shared."""
        if not self.mentions_file.exists():
            return None
        return set(read_json(self.mentions_file).get("mentions", ()))

    def write_mentions(self, mentions: set[str]) -> None:
        write_json(self.mentions_file, {"mentions": sorted(mentions)})

    def write_recipe(self, recipe: Recipe) -> None:
        values = recipe.model_dump(mode="json")
        text = yaml.safe_dump(values, allow_unicode=True, sort_keys=False)
        write_text(self.folder / "recipe.yaml", text)

    def check_continuable(
        self, earlier: Metrics, recipe: Recipe, checksums: dict[str, str]
    ) -> None:
        """Refuse to mix two experiments in one folder. Only the number of epochs may grow."""
        advice = "Choose another --out, or delete the folder to start again."
        if changes := conflicts(earlier, recipe):
            raise ChnerError(f"{self.folder} holds a different recipe: {changes[0]}. {advice}")
        for name in sorted(checksums.keys() | earlier["checksums"].keys()):
            if checksums.get(name) != earlier["checksums"].get(name):
                raise ChnerError(f"{self.folder} was trained with different {name} files. {advice}")
        more = recipe.train.epochs > earlier["recipe"]["train"]["epochs"]
        if more and earlier["finished"] and not self.checkpoint.exists():
            raise ChnerError(
                f"{self.folder} ended without --keep-optimizer, so it cannot take more epochs. "
                + advice
            )


def conflicts(earlier: Metrics, recipe: Recipe) -> list[str]:
    """Why `recipe` is not the earlier run's, or that run's with more epochs."""
    before = Recipe.model_validate(earlier["recipe"])
    changes = recipe.differences(before)
    for key in SOURCES:  # their checksums count, so their files can move
        changes.pop(key, None)
    if recipe.joint and before.joint and not recipe.joint.class_edges:  # left to the data
        del changes["joint.class_edges"]
    # A linear schedule has already been fitted to the old number of epochs.
    if recipe.train.epochs > before.train.epochs and recipe.train.schedule != "linear":
        del changes["train.epochs"]
    old = before.settings()
    return [
        f"{key} is {old[key]}, not {new}" if key in old else f"{key.partition('.')[0]} differs"
        for key, new in changes.items()
    ]


def kept_epoch(metrics: Metrics) -> dict[str, Any]:
    """The record of the epoch whose model was saved."""
    return metrics["epochs"][metrics["best_epoch"] - 1]


def as_predicted(record: dict[str, Any], split: str) -> dict[str, Any]:
    """A split's score as `predict` decodes, even where the recipe itself takes the argmax."""
    return record.get(f"{split}_viterbi", record[split])


def find_runs(folder: Path) -> list[Metrics]:
    """The finished run in a folder, or those in its `seed-N` folders."""
    found = (Run(path).read_metrics() for path in (folder, *sorted(folder.glob("seed-*"))))
    return [metrics for metrics in found if metrics and metrics["finished"]]
