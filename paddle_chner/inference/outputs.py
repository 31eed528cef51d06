"""Predictions for programs and for people."""

import html
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from paddle_chner.data.formats.json_records import Record
from paddle_chner.data.formats.writers import columns, json_line
from paddle_chner.data.sentence import Entity, Sentence
from paddle_chner.text import printable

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
    return columns(Sentence(record["text"], tuple(entity.span for entity in entities)))


def _terminal(record: Record, entities: Sequence[Entity]) -> str:
    def mark(entity: Entity) -> str:
        colour = 31 + _shade(entity.label) % 6
        return f"\x1b[1;{colour}m[{printable(entity.text)} {printable(entity.label)}]\x1b[0m"

    return "".join(_marked(record["text"], entities, printable, mark)) + "\n"


def _html(record: Record, entities: Sequence[Entity]) -> str:
    def mark(entity: Entity) -> str:
        return (
            f'<mark data-label="{html.escape(entity.label)}" title="{entity.score:.3f}" '
            f'style="--hue: {_shade(entity.label) % 360}">{html.escape(entity.text)}</mark>'
        )

    return f"<p>{''.join(_marked(record['text'], entities, html.escape, mark))}</p>\n"


def _shade(label: str) -> int:
    """The same number for a label in every run, which hash() is not."""
    return zlib.crc32(label.encode())


def _marked(
    text: str,
    entities: Sequence[Entity],
    plain: Callable[[str], str],
    mark: Callable[[Entity], str],
) -> Iterator[str]:
    position = 0
    for entity in entities:
        yield plain(text[position : entity.start]) + mark(entity)
        position = entity.end
    yield plain(text[position:])


OUTPUTS = {
    "jsonl": Output(_jsonl),
    "conll": Output(_conll),
    "terminal": Output(_terminal),
    "html": Output(_html, _PAGE_OPENING),
}
