"""A whole run: start or resume it, choose its epoch on dev, and score test once."""

import math
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from paddle_chner import environment, runtime
from paddle_chner.config import SOURCES, Recipe
from paddle_chner.data.corpus import Corpus
from paddle_chner.data.formats.writers import json_line, render
from paddle_chner.data.sentence import mentions
from paddle_chner.encoders.sources import short_name
from paddle_chner.errors import ChnerError
from paddle_chner.evaluation.significance import sentence_counts
from paddle_chner.models.saving import load_model
from paddle_chner.models.tagger import Tagger
from paddle_chner.progress import log
from paddle_chner.runs import Metrics, Run
from paddle_chner.storage import write_text
from paddle_chner.training.assembly import new_tagger
from paddle_chner.training.board import Board
from paddle_chner.training.loop import fit
from paddle_chner.training.recording import Options, fit_and_record
from paddle_chner.training.tagging import Split, Tagging
from paddle_chner.training.team import ALONE, Team, join
from paddle_chner.training.transfer import continued_tagger

_GLYPHS_SHOWN = 1000


def train(
    recipe: Recipe, corpus: Corpus, folder: Path, options: Options, init: Path | None = None
) -> Metrics:
    runtime.start(options.device)
    team = join() if options.split_batches else ALONE
    tagger, checksums = (
        continued_tagger(recipe, corpus.train, init)
        if init
        else new_tagger(recipe, corpus.train, options, team)
    )
    checksums |= corpus.checksums
    recipe, run = tagger.blueprint.recipe, Run(folder)
    _require_agreement(team, recipe, checksums)
    if not team.leads:
        if not team.leaders(None):  # whether the run is finished
            task = Tagging(tagger, corpus, run.model, checksums.get("encoder"), team)
            fit(task, recipe.train, run.checkpoint, lambda _: None, math.inf, team)
        return team.leaders(None)
    with run.locked():
        metrics = run.read_metrics() or {}
        if metrics:
            run.check_continuable(metrics, recipe, checksums)
        if team.leaders(metrics.get("finished") and _epochs(metrics) == recipe.train.epochs):
            log.info("%s is already finished", folder)
        else:
            log.info("%s %s", "Resuming" if run.checkpoint.exists() else "Training", folder)
            metrics = _opening_metrics(recipe, corpus, checksums, metrics, team)
            _describe(run, metrics, recipe, corpus, init)
            with closing(Board(folder, recipe.settings())) as board:
                task = Tagging(tagger, corpus, run.model, checksums.get("encoder"), team)
                if not fit_and_record(task, recipe.train, run, metrics, board, options, team):
                    return metrics
                del task, tagger
                # The model as saved, so that the figures are the ones that its users get.
                best = load_model(run.model)
                _show_glyphs(best, corpus, board)
            metrics |= _score_test(best, run, corpus, checksums.get("encoder"))
            metrics |= {"finished": True, "optimizer_kept": options.keep_optimizer}
            run.write_metrics(metrics)
        if not metrics["optimizer_kept"]:
            run.checkpoint.unlink(missing_ok=True)
    return team.leaders(metrics)


def _require_agreement(team: Team, recipe: Recipe, checksums: dict[str, str]) -> None:
    ours = checksums | {k: v for k, v in recipe.settings().items() if k not in SOURCES}
    if team.total(int(team.leaders(ours) != ours)):
        raise ChnerError("the workers were given different recipes, data or encoders")


def _epochs(metrics: Metrics) -> int:
    return metrics["recipe"]["train"]["epochs"]


def _opening_metrics(
    recipe: Recipe, corpus: Corpus, checksums: dict[str, str], earlier: Metrics, team: Team
) -> Metrics:
    environments = earlier["environments"] if earlier else []
    current = environment.describe()
    if team.size > 1:
        current["hardware"]["workers"] = team.size
    if current not in environments:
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


def _describe(
    run: Run, metrics: Metrics, recipe: Recipe, corpus: Corpus, init: Path | None
) -> None:
    run.write_metrics(metrics)  # first, since it is what marks the folder as a run
    run.write_recipe(recipe)
    if not run.dev_file.exists():  # for checking an export
        bare = [replace(sentence, fields={}) for sentence in corpus.dev]
        write_text(run.dev_file, "".join(render(bare, "jsonl")))
    inherited = Run.around(init).read_mentions() if init else None
    run.write_mentions(mentions(corpus.train) | (inherited or set()))


def _show_glyphs(tagger: Tagger, corpus: Corpus, board: Board) -> None:
    if tagger.glyphs:
        counts = Counter(character for sentence in corpus.train for character in sentence.text)
        pictured = sorted(tagger.blueprint.pictured, key=lambda character: -counts[character])
        shown = "".join(pictured[:_GLYPHS_SHOWN])
        board.add_embeddings("glyphs", tagger.glyphs(shown).numpy(), shown)


def _score_test(tagger: Tagger, run: Run, corpus: Corpus, encoder_checksum: str | None) -> Metrics:
    if not corpus.test:
        return {}
    measures, entities = Split(tagger, corpus.test, encoder_checksum).assess("test")
    lines = (
        json_line(replace(sentence, entities=tuple(found)).to_record())
        for sentence, found in zip(corpus.test, entities, strict=True)
    )
    write_text(run.test_predictions, "".join(lines))
    gold = (sentence.entities for sentence in corpus.test)
    return measures | {"test_counts": sentence_counts(gold, entities)}
