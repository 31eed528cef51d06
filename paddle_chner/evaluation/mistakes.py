"""Sorting a sentence's errors into kinds."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from paddle_chner.data.sentence import Span

KINDS = ("boundary", "type", "missed", "spurious")


class Mistake(NamedTuple):
    kind: str
    gold: Span | None
    predicted: Span | None


def mistakes(gold: Iterable[Span], predicted: Iterable[Span]) -> Iterator[Mistake]:
    """Each wrong entity on either side is in exactly one mistake.

    The same offsets with another label are a `type` error, and any other overlap is a `boundary`
    error. The closest pairs are matched first.
    """
    wanted, found = set(gold), set(predicted)
    wanted, found = wanted - found, found - wanted
    covering: dict[int, list[Span]] = {}
    for span in found:
        for position in range(span.start, span.end):
            covering.setdefault(position, []).append(span)
    pairs = {(g, p) for g in wanted for i in range(g.start, g.end) for p in covering.get(i, ())}
    for g, p in sorted(pairs, key=lambda pair: (_distance(*pair), pair)):
        if g in wanted and p in found:
            wanted.remove(g)
            found.remove(p)
            yield Mistake("boundary" if _distance(g, p) else "type", g, p)
    yield from (Mistake("missed", span, None) for span in sorted(wanted))
    yield from (Mistake("spurious", None, span) for span in sorted(found))


def _distance(a: Span, b: Span) -> int:
    return abs(a.start - b.start) + abs(a.end - b.end)
