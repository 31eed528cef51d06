"""Cutting a long text into pieces that a model can read, the same way in training and use."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# A title or a bracketed aside matches whole, so that a stop inside it ends nothing.
_ASIDE_OR_STOP = re.compile(
    r"《[^《》\n]{1,40}》|（[^（）\n]{1,40}）"
    r"|(?P<stop>(?:[。！？；\n]|[!?;](?![!-~]))[。！？!?”’」』）\s]*)"
)


class Window(NamedTuple):
    """The model reads `start:end` and answers for `own_start:own_end`.

    The owned parts of a text's windows tile it exactly.
    """

    start: int
    end: int
    own_start: int
    own_end: int

    @property
    def owned(self) -> slice:
        """The owned rows among the window's own."""
        return slice(self.own_start - self.start, self.own_end - self.start)


def windows(text: str, size: int, reach: int = 0) -> Iterator[Window]:
    """A text that fits stays whole. A longer one is cut into sentences, then into windows.

    Inside a sentence, a span of up to `reach` lies whole in the window that owns its start.
    """
    start = 0
    if len(text) > size:
        for match in _ASIDE_OR_STOP.finditer(text):
            if match["stop"]:
                yield from _overlapping(start, match.end(), size, reach)
                start = match.end()
    yield from _overlapping(start, len(text), size, reach)


def _overlapping(start: int, end: int, size: int, reach: int) -> Iterator[Window]:
    """Each window reads at least an eighth of its size beyond what it owns, on both sides."""
    margin = size // 8
    own_start = start
    while own_start < end:
        left = max(start, min(own_start - margin, end - size))
        right = min(end, left + size)
        own_end = end if right == end else right - max(margin, reach)
        yield Window(left, right, own_start, own_end)
        own_start = own_end
