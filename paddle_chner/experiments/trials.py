"""Which runs a comparison needs, what they are called, and running them."""

import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from paddle_chner.config import SOURCES, Recipe, Settings, load_recipe
from paddle_chner.data.corpus import Corpus
from paddle_chner.encoders.sources import short_name
from paddle_chner.errors import ChnerError
from paddle_chner.progress import log
from paddle_chner.runs import Metrics, Run, conflicts
from paddle_chner.training.recording import Options
from paddle_chner.training.team import launched
from paddle_chner.training.trainer import train

_LONGEST_NAME = 120


@dataclass(frozen=True)
class Model:
    """A row of a table. Its name is also its folder's."""

    name: str
    dataset: str
    recipe: Recipe

    @property
    def path(self) -> str:
        return f"{self.dataset}/{self.name}"


@dataclass(frozen=True)
class Trial:
    model: Model
    recipe: Recipe  # the model's, with this trial's seed
    folder: Path


def choose_models(names: Sequence[str], dataset: str, overrides: Settings) -> list[Model]:
    recipes = {name: load_recipe(name, dataset) for name in names}
    models = [
        make_model(name, dataset, applicable(overrides, recipe, recipes.values()))
        for name, recipe in recipes.items()
    ]
    if len({model.name for model in models}) < len(models):
        raise ChnerError("two of the recipes have the same name; rename one file")
    return models


def make_model(recipe_name: str, dataset: str, overrides: Settings) -> Model:
    original = load_recipe(recipe_name, dataset)
    recipe = original.changed(overrides)
    return Model(_model_name(Path(recipe_name).stem, original, recipe), dataset, recipe)


def applicable(overrides: Settings, recipe: Recipe, rivals: Collection[Recipe]) -> Settings:
    """An override of a part that only some of the rivals have applies to those alone."""

    def applies(key: str) -> bool:
        holders = [other for other in rivals if getattr(other, key.partition(".")[0], None)]
        # Naming a file never adds its part to a model.
        return recipe in holders or not (holders or key in SOURCES)

    return {key: value for key, value in overrides.items() if applies(key)}


def plan_trials(models: Sequence[Model], seeds: int, root: Path) -> list[Trial]:
    """Seed by seed, so that an unfinished comparison has as many runs of each model."""
    trials = []
    for offset in range(seeds):
        for model in models:
            seed = model.recipe.train.seed + offset
            folder = root / model.path / f"seed-{seed}"
            trials.append(Trial(model, model.recipe.changed({"train.seed": seed}), folder))
    return trials


def run_trial(trial: Trial, corpus: Corpus, options: Options) -> Metrics:
    if launched().leads or not options.split_batches:
        Run(trial.folder).check_free()
        if not trial.folder.exists():
            _branch_from_shorter_run(trial.recipe, trial.folder)
    return train(trial.recipe, corpus, trial.folder, options)


def _model_name(recipe_name: str, original: Recipe, recipe: Recipe) -> str:
    """`bert-joint`, or `bert-joint+train.epochs=1`: a quick trial never blocks the real run."""
    name = recipe_name
    if recipe.encoder:
        name = f"{short_name(recipe.encoder.name)}-{recipe_name}".removesuffix("-plain")
    for key, value in sorted(recipe.differences(original).items()):
        if key == "glyphs.font" and value:
            value = Path(value).stem
        if key not in ("encoder.name", "train.seed"):
            name += f"+{key}=" + re.sub(r'["\[\] ]', "", json.dumps(value, ensure_ascii=False))
    name = re.sub(r"[^\w.,+=-]", "_", name)
    if len(name) > _LONGEST_NAME:
        return f"{name[: _LONGEST_NAME - 9]}~{hashlib.sha256(name.encode()).hexdigest()[:8]}"
    return name


def _branch_from_shorter_run(recipe: Recipe, folder: Path) -> None:
    """More epochs mean another folder. Start it from a run that kept its optimizer, if any."""

    def family(run_folder: Path) -> str:
        return re.sub(r"\+train\.epochs=\d+", "", run_folder.parent.name)

    shorter = {}
    for sibling in folder.parent.parent.glob(f"*/{folder.name}"):
        run = Run(sibling)
        if family(sibling) == family(folder) and run.checkpoint.exists():
            metrics = run.read_metrics()
            if metrics and metrics["finished"] and not conflicts(metrics, recipe):
                shorter[len(metrics["epochs"])] = run
    if shorter:
        source = shorter[max(shorter)]
        log.info("Continuing from %s", source.folder)
        folder.parent.mkdir(exist_ok=True)
        with source.locked(), tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as drafts:
            shutil.copytree(source.folder, Path(drafts, "run")).rename(folder)
