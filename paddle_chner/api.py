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
    from paddle_chner.exporting.manifest import Kind
    from paddle_chner.inference.recognizer import Recognizer, TextTagger
    from paddle_chner.inference.shared_encoder import SharedEncoder

PathLike = str | os.PathLike[str]
Data = PathLike | Iterable[Sentence]  # a file or a BRAT folder, or its sentences


def load(model: PathLike | Sequence[PathLike], device: str = "auto") -> TextTagger:
    """Open a run's folder, its model folder or an export, to tag text. Several models vote."""
    from paddle_chner.inference.ensemble import Ensemble

    if len(paths := _paths(model)) == 1:
        return _load_one(paths[0], device, None)
    encoders: list[SharedEncoder] = []
    return Ensemble([_load_one(path, device, encoders) for path in paths])


def export(
    model: PathLike, out: PathLike, *, to: str = "onnx", int8: bool = False, dev: Data | None = None
) -> dict[str, Any]:
    """Write a model as `onnx` or `paddle`, and compare the two on `dev`: by default, its run's."""
    from paddle_chner.exporting import exporter
    from paddle_chner.runs import Run

    if to not in ("onnx", "paddle"):
        raise ChnerError(f"cannot export to {to!r}; choose from onnx, paddle")
    if int8 and to != "onnx":
        raise ChnerError("int8 is only for ONNX exports")
    if dev is None and (own := Run.around(Path(model)).dev_file).exists():
        dev = own
    kind: Kind = "paddle" if to == "paddle" else "onnx-int8" if int8 else "onnx"
    return exporter.export(Path(model), Path(out), kind, None if dev is None else _sentences(dev))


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

    `options` are `device`, `keep_optimizer`, `checkpoint_seconds` and `split_batches`.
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
    model: PathLike | Sequence[PathLike] | TextTagger | None = None,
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
    if not callable(model):
        from paddle_chner.runs import Run

        known = [Run.around(path).read_mentions() for path in _paths(model)]
        if seen is None and known and None not in known:
            seen = {mention for some in known for mention in some or ()}
        model = load(model, device)
    found = [
        Sentence(sentence.text, tuple(entity.span for entity in entities))
        for sentence, entities in zip(wanted, model(s.text for s in wanted), strict=True)
    ]
    return report(wanted, found, seen, examples)


def _paths(models: PathLike | Sequence[PathLike]) -> list[Path]:
    return [Path(models)] if isinstance(models, str | os.PathLike) else [*map(Path, models)]


def _load_one(model: Path, device: str, encoders: list[SharedEncoder] | None) -> Recognizer:
    from paddle_chner.exporting.engines import load_export
    from paddle_chner.exporting.manifest import is_export

    if is_export(model):
        return load_export(model, device)
    from paddle_chner.inference.paddle_models import load_tagger, recognizer_of

    return recognizer_of(load_tagger(model, device), encoders)


def _sentences(data: Data) -> Sequence[Sentence]:
    from paddle_chner.data.formats.source import checked_sentences

    return read(data) if isinstance(data, str | os.PathLike) else checked_sentences(data)
