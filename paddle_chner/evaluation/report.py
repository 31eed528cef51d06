"""Everything that `chner evaluate` says about a set of predictions."""

import os
from collections.abc import Collection, Sequence
from typing import Any

from paddle_chner.data.sentence import Sentence, Span
from paddle_chner.errors import ChnerError
from paddle_chner.evaluation.mistakes import KINDS, Mistake, mistakes
from paddle_chner.evaluation.scores import Score, score

_CONTEXT = 10


def report(
    gold: Sequence[Sentence],
    predicted: Sequence[Sentence],
    train_mentions: Collection[str] | None = None,
    examples: int = 5,
) -> Score:
    """A score, with `errors` and, given the training data's entities, `seen` and `unseen`."""
    pairs = _aligned(gold, predicted)
    result = score((g.entities for g, _ in pairs), (p.entities for _, p in pairs))
    result["errors"] = {kind: {"count": 0, "examples": []} for kind in KINDS}
    for wanted, found in pairs:
        for mistake in mistakes(wanted.entities, found.entities):
            entry = result["errors"][mistake.kind]
            entry["count"] += 1
            if entry["count"] <= examples:
                entry["examples"].append(_example(wanted, mistake))
    if train_mentions is not None:
        for name, familiar in (("seen", True), ("unseen", False)):
            subsets = (
                [e for e in g.entities if (g.text[e.start : e.end] in train_mentions) == familiar]
                for g, _ in pairs
            )
            part = score(subsets, (p.entities for _, p in pairs))
            result[name] = {key: part[key] for key in ("recall", "gold", "correct")}
    return result


def _aligned(
    gold: Sequence[Sentence], predicted: Sequence[Sentence]
) -> list[tuple[Sentence, Sentence]]:
    """Blank lines that passed through `predict` hold nothing, and are no difference."""
    gold, predicted = (
        [s for s in side if s.text.strip() or s.entities] for side in (gold, predicted)
    )
    for wanted, found in zip(gold, predicted, strict=False):
        if wanted.text != found.text:
            at = len(os.path.commonprefix([wanted.text, found.text]))  # noqa: RUF071
            raise ChnerError(
                f"the texts differ at character {at} of the gold record on line {wanted.line} and "
                f"the prediction on line {found.line}: {wanted.text[at : at + 20]!r} against "
                f"{found.text[at : at + 20]!r}. Predict from the gold file itself."
            )
    if len(gold) != len(predicted):
        raise ChnerError(f"there are {len(gold)} gold texts and {len(predicted)} predicted ones")
    return list(zip(gold, predicted, strict=True))


def _example(sentence: Sentence, mistake: Mistake) -> dict[str, Any]:
    def described(span: Span | None) -> dict[str, Any] | None:
        return sentence.describe(span) if span else None

    spans = [span for span in (mistake.gold, mistake.predicted) if span]
    start, end = min(span.start for span in spans), max(span.end for span in spans)
    return {
        "line": sentence.line,
        "context": sentence.text[max(0, start - _CONTEXT) : end + _CONTEXT],
        "gold": described(mistake.gold),
        "predicted": described(mistake.predicted),
    }
