"""Texts of any length in, entities out."""

import itertools
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Self, overload

import numpy as np

from paddle_chner.blueprint import Blueprint
from paddle_chner.data.batch import Batch, chunks
from paddle_chner.data.sentence import Entity
from paddle_chner.data.vocabulary import Vocabulary
from paddle_chner.data.windows import Window, windows
from paddle_chner.decoding.decoder import Decoder
from paddle_chner.decoding.spans import SpanDecoder, SpanTextDecoder, text_decoder
from paddle_chner.decoding.stream import TextDecoder

# Matrix products reach full speed at about 2,000 rows. Batches start small, to answer sooner.
_FIRST_BUDGETS, _BUDGET = (64, 256, 1024), 2048
Scorer = Callable[[Batch], np.ndarray]  # gives a row of scores for each character


class _Piece(NamedTuple):
    owner: TextDecoder | SpanTextDecoder
    window: Window

    @property
    def text(self) -> str:
        return self.owner.text[self.window.start : self.window.end]


class TextTagger(ABC):
    """Call it on a text, or on a list of texts. It is safe to share between threads."""

    labels: Sequence[str]

    @overload
    def __call__(self, texts: str) -> list[Entity]: ...  # type: ignore[overload-overlap]

    @overload
    def __call__(self, texts: Iterable[str]) -> list[list[Entity]]: ...

    def __call__(self, texts: str | Iterable[str]) -> list[Entity] | list[list[Entity]]:
        if isinstance(texts, str):
            return self([texts])[0]
        return list(self.entities(texts, ()))

    def stream(self, texts: Iterable[str]) -> Iterator[list[Entity]]:
        """Each text's entities, in order, reading about one batch ahead."""
        return self.entities([texts] if isinstance(texts, str) else texts, _FIRST_BUDGETS)

    @abstractmethod
    def entities(
        self, texts: Iterable[str], first_budgets: Sequence[int]
    ) -> Iterator[list[Entity]]:
        """The budgets are the sizes of the first batches, in characters."""


class Recognizer(TextTagger):
    """One model or export."""

    def __init__(
        self, score: Scorer, vocabulary: Vocabulary, decoder: Decoder | SpanDecoder, window: int
    ) -> None:
        self.labels, self.overlaps, self.window = decoder.labels, decoder.overlaps, window
        self._score, self._vocabulary, self._decoder = score, vocabulary, decoder
        self._lock = threading.Lock()

    @classmethod
    def of(cls, blueprint: Blueprint, score: Scorer, transitions: np.ndarray | None) -> Self:
        decoder = blueprint.decoder(transitions)
        return cls(score, Vocabulary(blueprint.tokens), decoder, blueprint.window)

    def entities(
        self, texts: Iterable[str], first_budgets: Sequence[int]
    ) -> Iterator[list[Entity]]:
        return itertools.chain.from_iterable(self.by_batch(texts, first_budgets))

    def by_batch(
        self, texts: Iterable[str], first_budgets: Sequence[int]
    ) -> Iterator[list[list[Entity]]]:
        """After each batch, the entities of the texts that ended in it, if any."""
        budgets = itertools.chain(first_budgets, itertools.repeat(_BUDGET))
        for pieces in chunks(self._pieces(texts), lambda piece: len(piece.text) + 2, budgets):
            scores = iter(self.scores([piece.text for piece in pieces if piece.text]))
            for owner, window in pieces:
                if owner.text:
                    owner.add(next(scores)[window.owned])
            yield [owner.finish() for owner, window in pieces if window.own_end == len(owner.text)]

    def _pieces(self, texts: Iterable[str]) -> Iterator[_Piece]:
        for text in texts:
            if not isinstance(text, str):
                raise TypeError(f"a text must be a str, not {type(text).__name__}")
            owner = text_decoder(text, self._decoder)
            cuts = windows(text, self.window, self._decoder.reach) if text else [Window(0, 0, 0, 0)]
            for window in cuts:
                yield _Piece(owner, window)

    def scores(self, texts: list[str]) -> list[np.ndarray]:
        """Each text must fit in a window."""
        if not texts:
            return []
        with self._lock:
            batch = Batch.pack(texts, self._vocabulary)
            return batch.unpack(self._score(batch))
