"""From a span head's scores to entities, which may nest."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from paddle_chner.data.sentence import Entity, Overlap, Span
from paddle_chner.decoding.decoder import Decoder
from paddle_chner.decoding.selection import select
from paddle_chner.decoding.stream import TextDecoder, trimmed


class SpanDecoder(NamedTuple):
    """A character's scores are the log-odds of the spans that start there: [reach, labels]."""

    labels: Sequence[str]
    reach: int  # the length of the longest span
    threshold: float  # the probability that an entity must exceed
    overlaps: Collection[Overlap]
    multiline: bool

    @property
    def width(self) -> int:
        return self.reach * len(self.labels)


class SpanTextDecoder:
    """One text, as its scores arrive. Only the likely spans are held."""

    def __init__(self, text: str, decoder: SpanDecoder) -> None:
        self.text, self.decoder = text, decoder
        self.candidates: list[Entity] = []
        self.received = 0

    def add(self, scores: np.ndarray) -> None:
        labels, threshold = self.decoder.labels, self.decoder.threshold
        scores = scores.reshape(len(scores), self.decoder.reach, len(labels))
        for row, extra, label in np.argwhere(scores > np.log(threshold / (1 - threshold))).tolist():
            start = self.received + row
            span = Span(start, start + extra + 1, labels[label])
            entity = trimmed(self.text, span, 1 / (1 + np.exp(-scores[row, extra, label]).item()))
            if entity and (self.decoder.multiline or not {"\r", "\n"} & set(entity.text)):
                self.candidates.append(entity)
        self.received += len(scores)

    def finish(self) -> list[Entity]:
        return select(sorted(self.candidates, key=lambda e: -e.score), self.decoder.overlaps)


def text_decoder(text: str, decoder: Decoder | SpanDecoder) -> TextDecoder | SpanTextDecoder:
    if isinstance(decoder, SpanDecoder):
        return SpanTextDecoder(text, decoder)
    return TextDecoder(text, decoder)
