"""From the names and shapes of PaddleNLP's and Hugging Face's checkpoints to ours."""

import re
from pathlib import Path

import numpy as np

from paddle_chner.arrays import Arrays
from paddle_chner.encoders.architecture import Architecture
from paddle_chner.errors import ChnerError

# Our name: (PaddleNLP's, Hugging Face's). A * stands for query, key and value, which we join.
_NAMES = {
    "words": ("embeddings.word_embeddings",) * 2,
    "positions": ("embeddings.position_embeddings",) * 2,
    "segments": ("embeddings.token_type_embeddings",) * 2,
    "tasks": ("embeddings.task_type_embeddings",) * 2,
    "norm": ("embeddings.layer_norm", "embeddings.LayerNorm"),
    "pooler": ("pooler.dense",) * 2,
    "blocks": ("encoder.layers", "encoder.layer"),
    "qkv": ("self_attn.*_proj", "attention.self.*"),
    "merge": ("self_attn.out_proj", "attention.output.dense"),
    "attention_norm": ("norm1", "attention.output.LayerNorm"),
    "expand": ("linear1", "intermediate.dense"),
    "contract": ("linear2", "output.dense"),
    "output_norm": ("norm2", "output.LayerNorm"),
}
_PROJECTIONS = (("q", "k", "v"), ("query", "key", "value"))


def without_prefixes(checkpoint: Arrays) -> Arrays:
    """Drop the task model's "bert." or "ernie.", and the old names of a layer norm's weights."""
    renamed = {}
    for name, array in checkpoint.items():
        name = re.sub(r"^(bert|ernie)\.", "", name)
        renamed[name.replace(".gamma", ".weight").replace(".beta", ".bias")] = array
    return renamed


def is_hugging_face(checkpoint: Arrays) -> bool:
    return any(name.startswith("encoder.layer.") for name in checkpoint)


def convert(checkpoint: Arrays, architecture: Architecture, origin: Path) -> Arrays:
    """Empties `checkpoint` as it goes, so that the weights are never in memory twice."""
    layout = int(is_hugging_face(checkpoint))

    def take(name: str) -> np.ndarray:
        if name not in checkpoint:
            raise ChnerError(f"{origin} lacks the weight {name}")
        if checkpoint[name].dtype.kind != "f":
            raise ChnerError(f"{origin}: {name} is not float32 or float16")
        array = checkpoint.pop(name)
        return array.T if layout and not name.startswith("embeddings.") else array

    weights = {}
    for ours, _ in architecture.shapes():
        parts = (ours if "." in ours else f"{ours}.weight").split(".")
        theirs = ".".join(_NAMES[part][layout] if part in _NAMES else part for part in parts)
        if "*" in theirs:
            array = np.hstack([take(theirs.replace("*", part)) for part in _PROJECTIONS[layout]])
        else:
            array = take(theirs)
        weights[ours] = np.require(array, np.float32, ["C", "W"])
    # Layers or tables that the config does not mention would be ignored without a word.
    for name in checkpoint:
        if name.startswith(("encoder.", "embeddings.")) and not name.endswith("_ids"):
            raise ChnerError(f"{origin} holds {name}, which its config has no place for")
    architecture.check(weights, origin)
    return weights
