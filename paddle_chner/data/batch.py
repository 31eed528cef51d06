"""Sentences laid end to end, with no padding."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from paddle_chner.data.vocabulary import Vocabulary

T = TypeVar("T")
Lengths = np.ndarray | None  # None in an export, which reads one sentence of any length


@dataclass(frozen=True)
class Batch:
    text: str
    ids: np.ndarray  # [characters]
    lengths: np.ndarray  # [sentences]
    frozen: np.ndarray | None = None  # the output of an encoder's frozen part, if cached
    whole: str = ""  # the text of the whole batch, if this is one worker's share of it

    @classmethod
    def pack(cls, texts: Sequence[str], vocabulary: Vocabulary) -> "Batch":
        text = "".join(texts)
        return cls(text, vocabulary.encode(text), np.array([*map(len, texts)], np.int64))

    def unpack(self, rows: np.ndarray) -> list[np.ndarray]:
        return np.split(rows, np.cumsum(self.lengths)[:-1])


def sentence_ends(lengths: np.ndarray) -> np.ndarray:
    """For each row, the first row after its sentence."""
    return np.repeat(np.cumsum(lengths), lengths)


def sentence_indices(lengths: np.ndarray) -> np.ndarray:
    """For each packed row, the sentence that it belongs to."""
    return np.repeat(np.arange(len(lengths)), lengths)


def positions(lengths: np.ndarray) -> np.ndarray:
    """For each packed row, its position in its sentence."""
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)


def chunks(
    items: Iterable[T], size: Callable[[T], int], budget: int | Iterator[int]
) -> Iterator[list[T]]:
    """Runs of items whose sizes add up to at most the (next) budget. A larger item goes alone."""
    budgets = itertools.repeat(budget) if isinstance(budget, int) else budget
    chunk: list[T] = []
    room = next(budgets)
    for item in items:
        if chunk and size(item) > room:
            yield chunk
            chunk, room = [], next(budgets)
        chunk.append(item)
        room -= size(item)
    if chunk:
        yield chunk
