"""A whole run: start or resume it, choose its epoch on dev, and score test once."""

import json
import logging
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from paddle_chner import environment, runtime
from paddle_chner.config import Recipe
from paddle_chner.data.corpus import Corpus
from paddle_chner.encoders.pretrained import load_pretrained
from paddle_chner.encoders.sources import short_name
from paddle_chner.models.saving import load_model
from paddle_chner.models.tagger import Tagger
from paddle_chner.runs import Metrics, Run
from paddle_chner.storage import write_text
from paddle_chner.training.assembly import new_tagger
from paddle_chner.training.board import Board
from paddle_chner.training.history import History
from paddle_chner.training.loop import CHECKPOINT_SECONDS, fit
from paddle_chner.training.tagging import Split, Tagging


@dataclass(frozen=True)
class Options:
    """How a run is carried out. None of this is part of its recipe."""

    device: str = "auto"
    keep_optimizer: bool = False
    checkpoint_seconds: float = CHECKPOINT_SECONDS


def train(recipe: Recipe, corpus: Corpus, folder: Path, options: Options) -> Metrics:
    runtime.start(options.device)
    tagger, checksums = _prepare(recipe, corpus)
    recipe, run = tagger.blueprint.recipe, Run(folder)
    with run.locked():
        earlier = run.read_metrics()
        if earlier:
            run.check_continuable(earlier, recipe, checksums)
        if earlier and earlier["finished"] and earlier["recipe"]["train"] == dict(recipe.train):
            logging.info("%s is already finished", folder)
            metrics = earlier
        else:
            logging.info("%s %s", "Resuming" if run.checkpoint.exists() else "Training", folder)
            metrics = _opening_metrics(recipe, corpus, checksums, earlier)
            _fit(Tagging(tagger, corpus, run.model), run, metrics, options)
            del tagger
            metrics |= _score_test(run, corpus)
            metrics |= {"finished": True, "optimizer_kept": options.keep_optimizer}
            run.write_metrics(metrics)
        if not metrics["optimizer_kept"]:
            run.checkpoint.unlink(missing_ok=True)
    return metrics


def _prepare(recipe: Recipe, corpus: Corpus) -> tuple[Tagger, dict[str, str]]:
    encoder = load_pretrained(recipe.encoder.name) if recipe.encoder else None
    checksums = corpus.checksums() | ({"encoder": encoder.checksum()} if encoder else {})
    return new_tagger(recipe, corpus.train, encoder), checksums


def _opening_metrics(
    recipe: Recipe, corpus: Corpus, checksums: dict[str, str], earlier: Metrics | None
) -> Metrics:
    environments = earlier["environments"] if earlier else []
    if (current := environment.describe()) not in environments:
        environments.append(current)
    return {
        "dataset": corpus.name,
        "encoder": short_name(recipe.encoder.name) if recipe.encoder else None,
        "recipe": recipe.model_dump(mode="json"),
        "checksums": checksums,
        "environments": environments,
        "finished": False,
        "best_epoch": earlier["best_epoch"] if earlier else None,
        "epochs": earlier["epochs"] if earlier else [],
        "test": None,
    }


def _fit(task: Tagging, run: Run, metrics: Metrics, options: Options) -> None:
    recipe = task.model.blueprint.recipe
    run.write_metrics(metrics)
    run.write_recipe(recipe)

    def report(history: History) -> None:
        board.catch_up(history)
        if len(history.epochs) != len(metrics["epochs"]):
            best = history.best_epoch if history.epochs else None
            metrics.update(epochs=list(history.epochs), best_epoch=best)
            run.write_metrics(metrics)

    with closing(Board(run.folder, recipe.settings())) as board:
        report(fit(task, recipe.train, run.checkpoint, report, options.checkpoint_seconds))


def _score_test(run: Run, corpus: Corpus) -> Metrics:
    """With the model as saved, so that the figure is the one that its users get."""
    if not corpus.test:
        return {}
    measures, entities = Split(load_model(run.model), corpus.test).assess("test")
    records = (
        replace(sentence, entities=tuple(found)).to_record()
        for sentence, found in zip(corpus.test, entities, strict=True)
    )
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    write_text(run.test_predictions, "".join(lines))
    return measures
