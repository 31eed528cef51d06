"""A model's folder: `model.json` and `weights.safetensors`, which need nothing else."""

from pathlib import Path

from paddle_chner.arrays import Arrays, load_arrays, save_arrays
from paddle_chner.blueprint import Blueprint
from paddle_chner.data.pictures import SIZE
from paddle_chner.errors import ChnerError
from paddle_chner.models.state import named_tensors, restore, to_arrays
from paddle_chner.models.tagger import Tagger
from paddle_chner.storage import read_versioned, write_json

FORMAT_VERSION = 1
BLUEPRINT, WEIGHTS = "model.json", "weights.safetensors"
_PICTURES = "glyphs.pictures"


def save_model(tagger: Tagger, folder: Path) -> None:
    pictures = {_PICTURES: tagger.glyphs.pictures.pixels} if tagger.glyphs else {}
    save_arrays(folder / WEIGHTS, to_arrays(named_tensors(tagger)) | pictures)
    blueprint = tagger.blueprint.model_dump(mode="json")
    write_json(folder / BLUEPRINT, {"format_version": FORMAT_VERSION, **blueprint})


def find_model(path: Path) -> Path:
    """The model's folder, given it or its run's."""
    for folder in (path, path / "model"):
        if (folder / BLUEPRINT).is_file():
            return folder
    inside = sorted(path.glob(f"**/model/{BLUEPRINT}")) if path.name else []
    hint = f"Did you mean {inside[0].parent.parent}?" if inside else "Give a run's folder."
    raise ChnerError(f"no model in {path}: it has no {BLUEPRINT}. {hint}")


def load_model(path: Path) -> Tagger:
    folder = find_model(path)
    blueprint = read_versioned(folder / BLUEPRINT, Blueprint, FORMAT_VERSION)
    arrays = load_arrays(folder / WEIGHTS)
    encoder = encoder_weights(arrays)
    if blueprint.architecture:
        blueprint.architecture.check(encoder, folder / WEIGHTS)
    pixels = arrays.get(_PICTURES)
    shape = (2 + len(blueprint.pictured), SIZE, SIZE)
    if blueprint.recipe.glyphs and (pixels is None or pixels.shape != shape):
        raise ChnerError(f"{folder / WEIGHTS} is damaged: its pictures do not match {BLUEPRINT}")
    tagger = Tagger(blueprint, encoder, pixels)
    others = {n: t for n, t in named_tensors(tagger).items() if not n.startswith("encoder.")}
    restore(others, arrays, folder / WEIGHTS)
    tagger.eval()
    return tagger


def encoder_weights(arrays: Arrays) -> Arrays:
    prefix = "encoder."
    return {n.removeprefix(prefix): array for n, array in arrays.items() if n.startswith(prefix)}
