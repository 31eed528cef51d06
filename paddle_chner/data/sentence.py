"""Text and the entities in it."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Overlap = Literal["coinciding", "nested", "crossing"]


class Span(NamedTuple):
    """Code-point offsets into the text, the end exclusive."""

    start: int
    end: int
    label: str


class Entity(NamedTuple):
    """A prediction: a span, its text, and the probability of exactly that span and label."""

    start: int
    end: int
    label: str
    text: str
    score: float

    @property
    def span(self) -> Span:
        return Span(self.start, self.end, self.label)


@dataclass(frozen=True, slots=True)
class Sentence:
    """One record of a file. It may well be a paragraph or a whole document."""

    text: str
    entities: tuple[Span, ...] = ()
    line: int = field(default=0, compare=False)
    ill_formed_tags: int = field(default=0, compare=False)
    fields: Mapping[str, Any] = field(default_factory=dict, compare=False)

    def describe(self, span: Span) -> dict[str, Any]:
        return {**span._asdict(), "text": self.text[span.start : span.end]}

    def to_record(self) -> dict[str, Any]:
        entities = [self.describe(span) for span in self.entities]
        return {**self.fields, "text": self.text, "entities": entities}


def labels_of(sentences: Iterable[Sentence]) -> list[str]:
    return sorted({span.label for sentence in sentences for span in sentence.entities})


def mentions(sentences: Iterable[Sentence]) -> set[str]:
    return {s.text[start:end] for s in sentences for start, end, _ in s.entities}


def without_overlaps(spans: Iterable[Span]) -> list[Span]:
    """The spans that one row of tags can hold. The longer of two overlapping spans stays."""
    kept = []
    taken: set[int] = set()
    for span in sorted(spans, key=lambda span: (span.start - span.end, span)):
        positions = range(span.start, span.end)
        if taken.isdisjoint(positions):
            taken.update(positions)
            kept.append(span)
    return sorted(kept)


def overlap(a: Span, b: Span) -> Overlap:
    """How two spans that share a character lie."""
    if a[:2] == b[:2]:
        return "coinciding"
    return "nested" if (a.start - b.start) * (a.end - b.end) <= 0 else "crossing"


def overlaps_in(sentences: Iterable[Sentence]) -> set[Overlap]:
    kinds: set[Overlap] = set()
    for sentence in sentences:
        still_open: list[Span] = []
        for span in sorted(sentence.entities):
            still_open = [other for other in still_open if other.end > span.start]
            kinds.update(overlap(span, other) for other in still_open)
            still_open.append(span)
    return kinds


def in_reading_order(entities: Iterable[Entity]) -> list[Entity]:
    """An entity comes before those inside it."""
    return sorted(entities, key=lambda entity: (entity.start, -entity.end, entity.label))


def checksum(sentences: Iterable[Sentence]) -> str:
    """SHA-256 of texts and entities, whatever the format and encoding of their file."""
    content = json.dumps([(sentence.text, sentence.entities) for sentence in sentences])
    return hashlib.sha256(content.encode()).hexdigest()
