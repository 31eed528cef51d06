"""Which runs a comparison needs, what they are called, and running them."""

import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from paddle_chner.config import Recipe, Settings, load_recipe
from paddle_chner.data.corpus import Corpus
from paddle_chner.encoders.sources import short_name
from paddle_chner.errors import ChnerError
from paddle_chner.progress import log
from paddle_chner.runs import Metrics, Run, conflicts
from paddle_chner.training.recording import Options
from paddle_chner.training.trainer import train

_LONGEST_NAME = 120
_SOURCES = ("encoder.name", "glyphs.font")  # naming a file never adds its part to a model


@dataclass(frozen=True)
class Model:
    """A row of a table. Its name is also its folder's."""

    name: str
    recipe: Recipe


def choose_models(names: Sequence[str], corpus: str, overrides: Settings) -> list[Model]:
    """An override of a part that only some of the models have applies to those alone."""
    recipes = {name: load_recipe(name, corpus) for name in names}

    def applies(key: str, recipe: Recipe) -> bool:
        section = key.partition(".")[0]
        holders = [other for other in recipes.values() if getattr(other, section, None)]
        return recipe in holders or not (holders or key in _SOURCES)

    models = []
    for name, recipe in recipes.items():
        changed = recipe.changed({k: v for k, v in overrides.items() if applies(k, recipe)})
        models.append(Model(_model_name(Path(name).stem, recipe, changed), changed))
    if len({model.name for model in models}) < len(models):
        raise ChnerError("two of the recipes have the same name; rename one file")
    return models


def run_trials(
    models: Sequence[Model], corpus: Corpus, seeds: int, root: Path, options: Options
) -> dict[str, list[Metrics]]:
    """Seed by seed, so that an unfinished comparison has as many runs of each model."""
    results: dict[str, list[Metrics]] = {model.name: [] for model in models}
    for offset in range(seeds):
        for model in models:
            seed = model.recipe.train.seed + offset
            recipe = model.recipe.changed({"train.seed": seed})
            folder = root / corpus.name / model.name / f"seed-{seed}"
            if not folder.exists():
                _branch_from_shorter_run(recipe, folder)
            results[model.name].append(train(recipe, corpus, folder, options))
    return results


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
