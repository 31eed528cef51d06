"""What a model learns from: windows of text with their tags and entity counts."""

import itertools
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paddle_chner.data.sentence import Sentence, without_overlaps
from paddle_chner.data.tags import tag_names, tags_from_spans
from paddle_chner.data.windows import Window, windows


class Example(NamedTuple):
    sentence: int
    window: Window
    text: str
    tags: np.ndarray
    entity_count: int
    spans: list[tuple[int, int, int]]  # for a span head: offsets into `text`, and a label's index


def make_examples(
    sentences: Sequence[Sentence], labels: Sequence[str], size: int, reach: int = 0
) -> list[Example]:
    """Entities that a head cannot express, by overlap, length or label, are left out."""
    tag_ids = {tag: index for index, tag in enumerate(tag_names(labels))}
    examples = []
    for index, sentence in enumerate(sentences):
        known = [span for span in sentence.entities if span.label in labels]
        flat = without_overlaps(known)
        tags = np.array([tag_ids[tag] for tag in tags_from_spans(flat, len(sentence.text))])
        ordered = sorted(sentence.entities)
        for window in windows(sentence.text, size, reach):
            start, end = window.start, window.end
            opening = ordered[bisect_left(ordered, (start,)) : bisect_left(ordered, (end,))]
            spans = [
                (span.start - start, span.end - start, labels.index(span.label))
                for span in opening
                if span.end <= min(end, span.start + reach) and span.label in labels
            ]
            text = sentence.text[start:end]
            examples.append(Example(index, window, text, tags[start:end], len(opening), spans))
    return examples


def sentence_classes(entity_counts: Sequence[int], edges: Sequence[int]) -> np.ndarray:
    """Each edge is the count at which a class begins: [1, 3] means 0, 1 to 2, and 3 or more."""
    return np.digitize(entity_counts, edges)


def balanced_edges(entity_counts: Sequence[int]) -> tuple[int, ...]:
    """The edges of the three classes (two, if counts vary too little) closest to equal size."""
    values, frequencies = np.unique(entity_counts, return_counts=True)
    candidates = values[1:].tolist() or [int(values[0]) + 1]

    def imbalance(edges: tuple[int, ...]) -> float:
        return float(np.square(np.bincount(np.digitize(values, edges), frequencies)).sum())

    return min(itertools.combinations(candidates, min(2, len(candidates))), key=imbalance)
