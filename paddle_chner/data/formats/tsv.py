r"""ERNIE's and PaddleNLP's TSV: tokens, a tab, and tags, each list joined by \x02 or by spaces."""

from collections.abc import Iterator, Sequence

from paddle_chner.data.formats.source import BrokenRecord, filled, from_tokens
from paddle_chner.data.sentence import Sentence
from paddle_chner.data.tags import is_tag

HEADER, SEPARATOR = "text_a\tlabel", "\x02"
_TEXT_NAMES = ("text_a", "text", "tokens", "words", "sentence")
_TAG_NAMES = ("label", "labels", "tag", "tags")


def recognises(line: str) -> bool:
    """Several tags in a field, or ERNIE's header: a file of columns has neither."""
    fields = [_split(field) for field in line.split("\t")]
    several_tags = any(len(field) > 1 and all(map(is_tag, field)) for field in fields)
    return len(fields) > 1 and (several_tags or ["text_a"] in fields)


def parse(lines: Sequence[str]) -> Iterator[Sentence]:
    columns = (-2, -1)
    for number, line in filled(lines):
        fields = line.rstrip(" \t").split("\t")
        if named := _header(fields):
            columns = named
            continue
        if len(fields) < max(2, max(columns) + 1):
            raise BrokenRecord(number, "expected tokens, a tab, and tags")
        text, tag_field = fields[columns[0]], fields[columns[1]].strip(" ")
        tags = _split(tag_field)
        if len(text) == 1 and not all(map(is_tag, tags)):  # one tag, whose label holds a space
            tags = [tag_field]
        unseparated = SEPARATOR not in text and len(text) == len(tags)
        yield from_tokens(list(text) if unseparated else _split(text), tags, number)


def _header(fields: list[str]) -> tuple[int, int] | None:
    """The columns of the text and the tags, if this line names them."""
    names = [field.strip().lower() for field in fields]
    text, tags = (
        [i for i, n in enumerate(names) if n in known] for known in (_TEXT_NAMES, _TAG_NAMES)
    )
    return (text[0], tags[0]) if text and tags else None


def _split(field: str) -> list[str]:
    if SEPARATOR in field:
        return field.split(SEPARATOR)
    return [item for item in field.split(" ") if item]
