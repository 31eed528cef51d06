"""What a set of files holds, and what in them will hurt training or scoring."""

import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from paddle_chner.data.examples import balanced_edges, sentence_classes
from paddle_chner.data.sentence import Sentence, labels_of, without_overlaps
from paddle_chner.data.vocabulary import Vocabulary

Audit = dict[str, Any]
_SHOWN = 5


def audit(
    files: Mapping[str, Sequence[Sentence]], vocabulary: Vocabulary | None = None
) -> dict[str, Audit]:
    """By file. The first is taken to be the training data.

    Unknown characters are those outside `vocabulary` or, without one, outside the first file.
    """
    train = next(iter(files.values()))
    edges = balanced_edges([len(sentence.entities) for sentence in train])
    labels = labels_of(train)
    knows = vocabulary.knows if vocabulary else set("".join(s.text for s in train)).__contains__
    audits: dict[str, Audit] = {}
    for name, sentences in files.items():
        characters = Counter("".join(sentence.text for sentence in sentences))
        unknown = {c: count for c, count in characters.most_common() if not knows(c)}
        audits[name] = {
            **_contents(sentences, edges),
            "unknown_characters": {"count": sum(unknown.values()), "examples": [*unknown][:20]},
            **_faults(sentences),
            "labels_missing_from_train": [x for x in labels_of(sentences) if x not in labels],
            "leakage": {earlier: _shared(sentences, files[earlier]) for earlier in audits},
        }
    return audits


def _contents(sentences: Sequence[Sentence], edges: Sequence[int]) -> Audit:
    lengths = [len(sentence.text) for sentence in sentences]
    counts = [len(sentence.entities) for sentence in sentences]
    classes = Counter(sentence_classes(counts, edges).tolist())
    ranges = [
        str(low) if high == low + 1 else f"{low}-{high - 1}" if high else f"{low}+"
        for low, high in zip([0, *edges], [*edges, 0], strict=True)
    ]
    return {
        "sentences": len(sentences),
        "characters": sum(lengths),
        "entities": sum(counts),
        "labels": dict(sorted(Counter(e.label for s in sentences for e in s.entities).items())),
        "lengths": {
            "min": min(lengths),
            "median": statistics.median_low(lengths),
            "max": max(lengths),
        },
        "sentence_classes": {name: classes[index] for index, name in enumerate(ranges)},
    }


def _faults(sentences: Sequence[Sentence]) -> Audit:
    firsts: dict[str, Sentence] = {}
    for sentence in sentences:
        firsts.setdefault(sentence.text, sentence)
    repeats = [s for s in sentences if s is not firsts[s.text]]
    return {
        "ill_formed_tags": _finding((s, s.ill_formed_tags) for s in sentences),
        "overlapping_entities": _finding(
            (s, len(s.entities) - len(without_overlaps(s.entities))) for s in sentences
        ),
        "entities_edged_with_space": _finding(
            (s, sum(s.text[a].isspace() or s.text[b - 1].isspace() for a, b, _ in s.entities))
            for s in sentences
        ),
        "duplicates": _finding((s, 1) for s in repeats),
        "conflicting_duplicates": _finding((s, s != firsts[s.text]) for s in repeats),
    }


def _shared(sentences: Sequence[Sentence], others: Sequence[Sentence]) -> Audit:
    texts = {sentence.text for sentence in others}
    return _finding((sentence, sentence.text in texts) for sentence in sentences)


def _finding(counts: Iterable[tuple[Sentence, int]]) -> Audit:
    """A total, and where the first few affected records begin."""
    affected = [(sentence, count) for sentence, count in counts if count]
    return {
        "count": sum(count for _, count in affected),
        "lines": [s.line or s.fields.get("id") for s, _ in affected[:_SHOWN]],
    }
