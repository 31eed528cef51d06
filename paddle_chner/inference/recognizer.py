"""Texts of any length in, entities out."""

import itertools
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, overload

import numpy as np

from paddle_chner.data.batch import Batch, chunks
from paddle_chner.data.sentence import Entity
from paddle_chner.data.vocabulary import Vocabulary
from paddle_chner.data.windows import Window, windows
from paddle_chner.decoding.decoder import Decoder
from paddle_chner.decoding.stream import TextDecoder

# Matrix products reach full speed at about 2,000 rows. Batches start small, to answer sooner.
_FIRST_BUDGETS, _BUDGET = (64, 256, 1024), 2048


class _Piece(NamedTuple):
    owner: TextDecoder
    window: Window

    @property
    def text(self) -> str:
        return self.owner.text[self.window.start : self.window.end]


class Recognizer:
    """Call it on a text, or on a list of texts. It is safe to share between threads."""

    def __init__(
        self,
        score: Callable[[Batch], np.ndarray],
        vocabulary: Vocabulary,
        decoder: Decoder,
        window: int,
    ) -> None:
        self.labels = decoder.labels
        self._score, self._vocabulary = score, vocabulary
        self._decoder, self._window = decoder, window
        self._lock = threading.Lock()

    @overload
    def __call__(self, texts: str) -> list[Entity]: ...  # type: ignore[overload-overlap]

    @overload
    def __call__(self, texts: Iterable[str]) -> list[list[Entity]]: ...

    def __call__(self, texts: str | Iterable[str]) -> list[Entity] | list[list[Entity]]:
        if isinstance(texts, str):
            return self([texts])[0]
        return list(self._entities(texts, ()))

    def stream(self, texts: Iterable[str]) -> Iterator[list[Entity]]:
        """Each text's entities, in order, reading about one batch ahead."""
        return self._entities([texts] if isinstance(texts, str) else texts, _FIRST_BUDGETS)

    def _entities(
        self, texts: Iterable[str], first_budgets: Iterable[int]
    ) -> Iterator[list[Entity]]:
        budgets = itertools.chain(first_budgets, itertools.repeat(_BUDGET))
        for pieces in chunks(self._pieces(texts), lambda piece: len(piece.text) + 2, budgets):
            scores = iter(self._score_texts([piece.text for piece in pieces if piece.text]))
            for owner, window in pieces:
                if owner.text:
                    owner.add(next(scores)[window.owned])
                if window.own_end == len(owner.text):
                    yield owner.finish()

    def _pieces(self, texts: Iterable[str]) -> Iterator[_Piece]:
        for text in texts:
            if not isinstance(text, str):
                raise TypeError(f"a text must be a str, not {type(text).__name__}")
            owner = TextDecoder(text, self._decoder)
            for window in windows(text, self._window) if text else [Window(0, 0, 0, 0)]:
                yield _Piece(owner, window)

    def _score_texts(self, texts: list[str]) -> list[np.ndarray]:
        if not texts:
            return []
        with self._lock:
            batch = Batch.pack(texts, self._vocabulary)
            return batch.unpack(self._score(batch))
