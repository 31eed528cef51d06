"""Decoding one text as its scores arrive, in bounded memory."""

import re

import numpy as np

from paddle_chner.data.sentence import Entity, Span
from paddle_chner.decoding.decoder import Decoder

# Scores this far ahead no longer change a decision.
_LOOKAHEAD, _BLOCK = 512, 8192
_LINE_BREAK = re.compile("[\r\n]")


class TextDecoder:
    """Windows are joined before decoding, so a seam can neither cut nor double an entity."""

    def __init__(self, text: str, decoder: Decoder) -> None:
        self.text, self.decoder = text, decoder
        self.entities: list[Entity] = []
        self.pending: list[np.ndarray] = []
        self.settled = self.received = 0
        self.next_attempt = _BLOCK

    def add(self, scores: np.ndarray) -> None:
        if not self.decoder.multiline:
            breaks = _LINE_BREAK.finditer(self.text, self.received, self.received + len(scores))
            scores = scores.copy()
            scores[[match.start() - self.received for match in breaks], 1:] = -np.inf  # only O
        self.pending.append(scores)
        self.received += len(scores)
        if self.received >= self.next_attempt:
            self._settle(self.received - self.settled - _LOOKAHEAD)
            self.next_attempt = self.received + max(_BLOCK, self.received - self.settled)

    def finish(self) -> list[Entity]:
        if self.received > self.settled:
            self._settle(self.received - self.settled)
        return self.entities

    def _settle(self, cut: int) -> None:
        """Decide the first `cut` pending positions, or fewer if an entity lies across the cut."""
        scores, offset = np.concatenate(self.pending), self.settled
        spans = self.decoder.best(scores)
        cut = next((span.start for span in spans if span.start < cut < span.end), cut)
        spans = [span for span in spans if span.end <= cut]
        for span, share in zip(spans, self.decoder.probabilities(scores, spans), strict=True):
            placed = Span(offset + span.start, offset + span.end, span.label)
            if entity := trimmed(self.text, placed, share):
                self.entities.append(entity)
        self.pending, self.settled = [scores[cut:]], offset + cut


def trimmed(text: str, span: Span, score: float) -> Entity | None:
    """A model trained without spaces takes one for an unknown character of a name."""
    mention = text[span.start : span.end]
    if not (bare := mention.strip()):
        return None
    start = span.start + mention.index(bare)
    return Entity(start, start + len(bare), span.label, bare, score)
