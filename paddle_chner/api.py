"""The Python interface. Each function imports what it needs, so importing this is instant."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from paddle_chner.data.sentence import Sentence, mentions
from paddle_chner.errors import ChnerError
from paddle_chner.progress import log

if TYPE_CHECKING:
    from paddle_chner.inference.recognizer import Recognizer

PathLike = str | os.PathLike[str]
Data = PathLike | Iterable[Sentence]  # a file or a BRAT folder, or its sentences


def load(model: PathLike, device: str = "auto") -> Recognizer:
    """Open a run's folder or its model folder, to tag text."""
    from paddle_chner.inference.loading import load_recognizer

    return load_recognizer(Path(model), device)


def read(path: PathLike, format: str | None = None, encoding: str | None = None) -> list[Sentence]:
    """Read an annotated file or a BRAT folder. Format and encoding are recognised unless named."""
    from paddle_chner.data import formats

    sentences = formats.read(Path(path), format, encoding)
    if lines := [sentence.line for sentence in sentences if sentence.ill_formed_tags]:
        message = "%s:%d: ill-formed tags, read as conlleval reads them (texts affected: %d)"
        log.warning(message, path, lines[0], len(lines))
    return sentences


def write(data: Data, path: PathLike, format: str = "jsonl", drop_overlaps: bool = False) -> None:
    """Write `jsonl`, `doccano`, `bio`, `bioes`, `bmes`, `bilou` or `tsv`."""
    from paddle_chner.data.formats.writers import render
    from paddle_chner.storage import write_text

    write_text(Path(path), "".join(render(_sentences(data), format, drop_overlaps)))


def inspect(
    *files: PathLike | Mapping[str, Data], encoder: PathLike | None = None
) -> dict[str, dict[str, Any]]:
    """Count what each file holds and find its faults. The first is the training data.

    Sentences in memory go in a mapping from their names: `inspect({"train": sentences})`.
    """
    from paddle_chner.data.audit import audit

    named: dict[str, Data] = {}
    for file in files:
        named |= file if isinstance(file, Mapping) else {os.fspath(file): file}
    vocabulary = None
    if encoder:
        from paddle_chner.encoders.pretrained import load_vocabulary

        vocabulary = load_vocabulary(os.fspath(encoder))
    return audit({name: _sentences(data) for name, data in named.items()}, vocabulary)


def train(
    recipe: PathLike,
    train: Data,
    dev: Data | None = None,
    test: Data | None = None,
    *,
    out: PathLike,
    encoder: PathLike | None = None,
    overrides: Mapping[str, Any] | None = None,
    init: PathLike | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Train a recipe in the folder `out`, or resume it there, and return its metrics.

    `options` are `device`, `keep_optimizer` and `checkpoint_seconds`.
    """
    from paddle_chner.config import SOURCES, load_recipe
    from paddle_chner.data.corpus import Corpus, hold_out

    changes = dict(overrides or {}) | ({"encoder.name": os.fspath(encoder)} if encoder else {})
    if init and changes.keys() & SOURCES:
        raise ChnerError("the initial model brings its own encoder and pictures; name neither")
    resolved = load_recipe(os.fspath(recipe)).changed(changes)
    splits = hold_out(_sentences(train)) if dev is None else (_sentences(train), _sentences(dev))
    corpus = Corpus("own", *splits, () if test is None else _sentences(test))

    if dev is None:
        log.info(
            "Holding out %d texts as dev, and training on %d", len(corpus.dev), len(corpus.train)
        )
    if not mentions(corpus.dev):
        log.warning("dev holds no entities, so its loss alone will choose the epoch")

    from paddle_chner.training import recording, trainer

    initial = Path(init) if init else None
    return trainer.train(resolved, corpus, Path(out), recording.Options(**options), initial)


def evaluate(
    gold: Data,
    *,
    model: PathLike | Recognizer | None = None,
    predictions: Data | None = None,
    train: Data | None = None,
    examples: int = 5,
    device: str = "auto",
) -> dict[str, Any]:
    """Score a model, or its predictions, against gold entities.

    Recall on seen and unseen entities needs `train`, or a model given by its run's folder.
    """
    from paddle_chner.evaluation.report import report

    wanted = _sentences(gold)
    seen = None if train is None else mentions(_sentences(train))
    if predictions is not None and model is None:
        return report(wanted, _sentences(predictions), seen, examples)
    if predictions is not None or model is None:
        raise ChnerError("give either a model or its predictions")
    if isinstance(model, str | os.PathLike):
        from paddle_chner.runs import Run

        seen = Run.around(Path(model)).read_mentions() if seen is None else seen
        model = load(model, device)
    found = [
        Sentence(sentence.text, tuple(entity.span for entity in entities))
        for sentence, entities in zip(wanted, model(s.text for s in wanted), strict=True)
    ]
    return report(wanted, found, seen, examples)


def _sentences(data: Data) -> Sequence[Sentence]:
    from paddle_chner.data.formats.source import checked_sentences

    return read(data) if isinstance(data, str | os.PathLike) else checked_sentences(data)
