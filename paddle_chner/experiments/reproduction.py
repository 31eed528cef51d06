"""One of the papers' tables: which runs it needs, running the missing ones, and its results."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from paddle_chner.config import Settings, load_recipe
from paddle_chner.data.corpora import load_corpus
from paddle_chner.data.corpus import Corpus, slice_name
from paddle_chner.encoders.sources import short_name
from paddle_chner.errors import ChnerError
from paddle_chner.experiments.estimate import epoch_seconds
from paddle_chner.experiments.scheduling import work_through
from paddle_chner.experiments.sheets import Sheet
from paddle_chner.experiments.specs import Row, Table
from paddle_chner.experiments.tables import Result
from paddle_chner.experiments.trials import (
    Model,
    Trial,
    applicable,
    make_model,
    plan_trials,
    run_trial,
)
from paddle_chner.experiments.verdicts import verdict
from paddle_chner.progress import log
from paddle_chner.runs import Busy, Metrics, Run, conflicts
from paddle_chner.training.recording import Options


class Reproduction:
    def __init__(self, table: Table, data_dir: Path | None, sentences: int | None) -> None:
        """With `sentences`, each split is cut to that many, and the corpus is named accordingly."""
        self.table, self.sentences = table, sentences
        self.failures: list[str] = []
        self.corpora: dict[str, Corpus] = {}
        self.models: list[Model] = []
        self.trials: list[Trial] = []
        for name in dict.fromkeys(map(self._dataset, table.rows)):
            try:
                corpus = load_corpus(name, data_dir).first(sentences)
            except ChnerError as error:
                self._fail(name, error)
                continue
            self.corpora[corpus.name] = corpus

    def plan(self, overrides: Settings, seeds: int, root: Path) -> None:
        recipes = [load_recipe(row.recipe, self._dataset(row)) for row in self.table.rows]
        for row, recipe in zip(self.table.rows, recipes, strict=True):
            settings = row.settings | applicable(overrides, recipe, recipes)
            model = make_model(row.recipe, self._dataset(row), settings)
            self.models.append(replace(model, dataset=slice_name(model.dataset, self.sentences)))
        # Under another encoder, two rows can be the same model.
        distinct = {m.path: m for m in self.models if m.dataset in self.corpora}
        self.trials = plan_trials(list(distinct.values()), seeds, root)

    def missing(self) -> list[Trial]:
        return [trial for trial in self.trials if not self._finished(trial)]

    def run(self, options: Options) -> None:
        work_through(self.missing(), partial(self._advance, replace(options, split_batches=False)))

    def estimate(self, options: Options) -> Sheet:
        rows, total, missing = [], 0.0, self.missing()
        for model in {trial.model.path: trial.model for trial in missing}.values():
            runs = [Run(trial.folder).read_metrics() for trial in missing if trial.model is model]
            epochs = sum(
                model.recipe.train.epochs - len(run["epochs"] if run else ()) for run in runs
            )
            try:
                seconds = epochs * epoch_seconds(model.recipe, self.corpora[model.dataset], options)
            except ChnerError as error:
                self._fail(model.name, error)
                continue
            rows.append([model.path, str(len(runs)), str(epochs), f"{seconds / 60:.1f}"])
            total += seconds
        rows.append(["total", "", "", f"{total / 60:.1f}"])
        note = "Feature caches and autoencoders, each made once, are not counted."
        headers = ["Model", "runs left", "epochs left", "minutes"]
        return Sheet(self.table.title, headers, rows, [note])

    def results(self) -> list[Result]:
        results = []
        for row, model in zip(self.table.rows, self.models, strict=True):
            trials = [trial for trial in self.trials if trial.model.path == model.path]
            result = Result(model.name, [run for trial in trials if (run := self._finished(trial))])
            figures = (row.published.get(key) for key in ("f1", "overall", "mean"))
            published = next((float(figure) for figure in figures if figure), None)
            words = verdict(result.f1s, published, self._departures(row, model))
            results.append(result._replace(verdict=f"{row.name}: {words}"))
        return results

    def _departures(self, row: Row, model: Model) -> list[str]:
        papers = load_recipe(row.recipe, self._dataset(row)).changed(row.settings)
        keys = set(model.recipe.differences(papers)) - {"train.seed", "encoder.name"}
        ours, theirs = model.recipe.encoder, papers.encoder
        if ours and theirs and short_name(ours.name) != short_name(theirs.name):
            keys.add("encoder")
        return sorted(keys | ({"a slice of the corpus"} if self.sentences else set()))

    def _advance(self, options: Options, trial: Trial) -> bool:
        """Returns whether the trial is over."""
        try:
            if self.table.take_turns:
                done = (Run(trial.folder).read_metrics() or {}).get("epochs", ())
                options = replace(options, pause_after_epoch=len(done) + 1)
            return run_trial(trial, self.corpora[trial.model.dataset], options)["finished"]
        except Busy:
            raise
        except (ChnerError, OSError, MemoryError) as error:
            self._fail(trial.folder, error)
            return True

    def _finished(self, trial: Trial) -> Metrics | None:
        """The trial's record, if it is of this very recipe and data."""
        metrics = Run(trial.folder).read_metrics()
        if not metrics or not metrics["finished"] or conflicts(metrics, trial.recipe):
            return None
        checksums = self.corpora[trial.model.dataset].checksums
        same_data = checksums.items() <= metrics["checksums"].items()
        same_length = metrics["recipe"]["train"]["epochs"] == trial.recipe.train.epochs
        return metrics if same_data and same_length else None

    def _dataset(self, row: Row) -> str:
        return row.dataset or self.table.dataset

    def _fail(self, what: object, error: BaseException) -> None:
        log.warning("%s failed: %s", what, error)
        self.failures.append(str(what))
