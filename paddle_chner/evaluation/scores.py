"""Precision, recall and F1 of entities, in percent. Both ends and the label must match."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean
from typing import Any

from paddle_chner.data.sentence import Span

Score = dict[str, Any]
MEASURES = ("precision", "recall", "f1")
_COUNTS = ("gold", "predicted", "correct")


def score(gold: Iterable[Iterable[Span]], predicted: Iterable[Iterable[Span]]) -> Score:
    """The micro average, with `macro` and each of the `labels` inside it."""
    counts: dict[str, Counter[str]] = {name: Counter() for name in _COUNTS}
    for wanted, found in zip(map(set, gold), map(set, predicted), strict=True):
        for name, spans in zip(_COUNTS, (wanted, found, wanted & found), strict=True):
            counts[name].update(span.label for span in spans)
    labels = {
        label: _measure(*(counts[name][label] for name in _COUNTS))
        for label in sorted(counts["gold"] | counts["predicted"])
    }
    macro = {name: fmean([row[name] for row in labels.values()] or [0]) for name in MEASURES}
    return {**micro_average(labels.values()), "macro": macro, "labels": labels}


def micro_average(rows: Iterable[Score]) -> Score:
    rows = list(rows)
    return _measure(*(sum(row[name] for row in rows) for name in _COUNTS))


def _measure(gold: int, predicted: int, correct: int) -> Score:
    return {
        "precision": 100 * correct / predicted if predicted else 0.0,
        "recall": 100 * correct / gold if gold else 0.0,
        "f1": 200 * correct / (gold + predicted) if correct else 0.0,
        "gold": gold,
        "predicted": predicted,
        "correct": correct,
    }
