"""Predictions for programs and for people."""

import heapq
import html
import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

from paddle_chner.data.formats.json_records import Record
from paddle_chner.data.formats.writers import columns, json_line
from paddle_chner.data.sentence import Entity, Sentence, overlaps_in
from paddle_chner.errors import ChnerError
from paddle_chner.text import printable

_RESET = "\x1b[0m"
_PAGE_OPENING = """<!doctype html>
<html lang="zh">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Entities</title>
<style>
body { max-width: 50rem; margin: 2rem auto; padding: 0 1rem; font: 1.1rem/2.1 sans-serif }
p { white-space: pre-wrap; overflow-wrap: anywhere }
mark { padding: .15em .3em; border-radius: .3em; background: hsl(var(--hue) 85% 86%) }
mark::after { content: attr(data-label); margin-left: .4em; font-size: .65em; font-weight: bold }
</style>
"""


class Output(NamedTuple):
    render: Callable[[Record, Sequence[Entity]], str]
    opening: str = ""


def _jsonl(record: Record, entities: Sequence[Entity]) -> str:
    found = [entity._asdict() | {"score": round(entity.score, 6)} for entity in entities]
    return json_line(record | {"entities": found})


def _conll(record: Record, entities: Sequence[Entity]) -> str:
    sentence = Sentence(record["text"], tuple(entity.span for entity in entities))
    if overlaps_in([sentence]):
        raise ChnerError("the model found overlapping entities, which tags cannot hold; use jsonl")
    return columns(sentence)


def _terminal(record: Record, entities: Sequence[Entity]) -> str:
    def mark(entity: Entity, inside: str) -> str:
        colour = f"\x1b[1;{31 + _shade(entity.label) % 6}m"
        return f"{colour}[{inside.replace(_RESET, colour)} {printable(entity.label)}]{_RESET}"

    return _marked(record["text"], entities, printable, mark) + "\n"


def _html(record: Record, entities: Sequence[Entity]) -> str:
    def mark(entity: Entity, inside: str) -> str:
        return (
            f'<mark data-label="{html.escape(entity.label)}" title="{entity.score:.3f}" '
            f'style="--hue: {_shade(entity.label) % 360}">{inside}</mark>'
        )

    return f"<p>{_marked(record['text'], entities, html.escape, mark)}</p>\n"


def _shade(label: str) -> int:
    """The same number for a label in every run, which hash() is not."""
    return zlib.crc32(label.encode())


def _marked(
    text: str,
    entities: Sequence[Entity],
    plain: Callable[[str], str],
    mark: Callable[[Entity, str], str],
) -> str:
    """Marks nest. An entity that crosses the end of another is marked in two parts."""
    waiting = [(entity.start, -entity.end, entity) for entity in entities]
    heapq.heapify(waiting)

    def between(position: int, limit: int) -> str:
        pieces = []
        while waiting and waiting[0][0] < limit:
            start, minus_end, entity = heapq.heappop(waiting)
            end = min(entity.end, limit)
            if entity.end > limit:
                heapq.heappush(waiting, (limit, minus_end, entity))
            pieces += [plain(text[position:start]), mark(entity, between(start, end))]
            position = end
        return "".join([*pieces, plain(text[position:limit])])

    return between(0, len(text))


OUTPUTS = {
    "jsonl": Output(_jsonl),
    "conll": Output(_conll),
    "terminal": Output(_terminal),
    "html": Output(_html, _PAGE_OPENING),
}
