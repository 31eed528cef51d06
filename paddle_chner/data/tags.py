"""Between entities and rows of tags."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from paddle_chner.data.sentence import Span

OUTSIDE = "O"


class Scheme(NamedTuple):
    """The prefix that a scheme gives to each place in an entity."""

    first: str
    middle: str
    last: str
    only: str


SCHEMES = {
    "bio": Scheme(*"BIIB"),
    "bioes": Scheme(*"BIES"),
    "bmes": Scheme(*"BMES"),
    "bilou": Scheme(*"BILU"),
}
_PREFIXES = {prefix for scheme in SCHEMES.values() for prefix in scheme}
_OPENING, _CLOSING = "BSU", "ELSU"


@lru_cache(maxsize=4096)
def is_tag(word: str) -> bool:
    return word == OUTSIDE or (len(word) > 2 and word[0] in _PREFIXES and word[1] in "-_")


def tag_names(labels: Sequence[str]) -> list[str]:
    """A model's tags, in the order of its outputs: O, then B and I for each label."""
    return [OUTSIDE, *(f"{prefix}-{label}" for label in labels for prefix in "BI")]


def tags_from_spans(spans: Iterable[Span], length: int, scheme: str = "bio") -> list[str]:
    """The spans must not overlap."""
    first, middle, last, only = SCHEMES[scheme]
    tags = [OUTSIDE] * length
    for start, end, label in spans:
        prefixes = only if end - start == 1 else first + middle * (end - start - 2) + last
        tags[start:end] = (f"{prefix}-{label}" for prefix in prefixes)
    return tags


def spans_from_tags(tags: Sequence[str], *, strict: bool = False) -> list[Span]:
    """Read tags of any scheme.

    A stray tag, which continues an entity where none is open, starts one, as in conlleval.
    With `strict` that entity is dropped.
    """
    spans: list[Span] = []
    open_until = -1
    for position, tag in enumerate(tags):
        if tag == OUTSIDE:
            continue
        prefix, label = tag[0], tag[2:]
        if prefix not in _OPENING and open_until == position and spans[-1].label == label:
            spans[-1] = Span(spans[-1].start, position + 1, label)
        else:
            spans.append(Span(position, position + 1, label))
        open_until = -1 if prefix in _CLOSING else position + 1
    return [span for span in spans if not strict or tags[span.start][0] in _OPENING]


def count_ill_formed(tags: Sequence[str], spans: Iterable[Span]) -> int:
    """How many of the spans read from `tags` open with a stray tag, or break off at an M."""
    return sum(tags[start][0] not in _OPENING or tags[end - 1][0] == "M" for start, end, _ in spans)
