"""A pretrained encoder, read from its files."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from paddle_chner.arrays import Arrays, hex_digest, load_arrays
from paddle_chner.data.vocabulary import END, START, UNKNOWN, Vocabulary
from paddle_chner.encoders import layouts
from paddle_chner.encoders.architecture import Architecture
from paddle_chner.encoders.pickles import load_pickled_arrays
from paddle_chner.encoders.sources import locate
from paddle_chner.errors import ChnerError, explain


@dataclass(frozen=True)
class Pretrained:
    architecture: Architecture
    tokens: list[str]
    weights: Arrays

    def checksum(self) -> str:
        """SHA-256 of what the encoder computes with, whichever layout its files had."""
        config = self.architecture.model_dump(exclude_defaults=True)
        digest = hashlib.sha256(json.dumps([config, self.tokens], sort_keys=True).encode())
        return hex_digest(digest, self.weights)


def load_pretrained(name: str) -> Pretrained:
    files = locate(name)
    architecture = _read_architecture(files.config, name)
    tokens = read_tokens(files.vocabulary)
    if len(tokens) > architecture.vocab_size:
        raise ChnerError(
            f"{files.vocabulary} has {len(tokens)} tokens, and the encoder only "
            f"{architecture.vocab_size} rows: it belongs to another model"
        )
    load = load_arrays if files.weights.suffix == ".safetensors" else load_pickled_arrays
    checkpoint = layouts.without_prefixes(load(files.weights))
    architecture.has_pooler = any(key.startswith("pooler.") for key in checkpoint)
    if architecture.model_type == "ernie" and not layouts.is_hugging_face(checkpoint):
        architecture.layer_norm_eps = 1e-12  # PaddleNLP's ErnieModel ignores the config's
    weights = layouts.convert(checkpoint, architecture, files.weights)
    return Pretrained(architecture, tokens, weights)


def load_vocabulary(name: str) -> Vocabulary:
    return Vocabulary(read_tokens(locate(name).vocabulary))


def read_tokens(path: Path) -> list[str]:
    """One token a line. ERNIE's own file adds a tab and the line's number."""
    # Not splitlines(): BERT's vocabulary holds U+2028.
    lines = path.read_text(encoding="utf-8-sig", errors="replace").rstrip("\n").split("\n")
    tokens = [line.partition("\t")[0] for line in lines]
    if missing := {UNKNOWN, START, END}.difference(tokens):
        raise ChnerError(f"{path} is not a BERT vocabulary: it lacks {', '.join(sorted(missing))}")
    return tokens


def _read_architecture(config: dict[str, Any], name: str) -> Architecture:
    # PaddleNLP's older configs name a class, and nest the encoder's inside a task model's.
    config = (config.get("init_args") or [config])[0]
    model_type = str(config.get("init_class", "")).removesuffix("Model").lower()
    try:
        return Architecture.model_validate({"model_type": model_type, **config})
    except ValidationError as error:
        raise ChnerError(
            f"{name} is not a supported encoder: {explain(error)}, "
            f"not {str(error.errors()[0]['input'])[:40]!r}. It must be shaped like BERT or ERNIE."
        ) from error
