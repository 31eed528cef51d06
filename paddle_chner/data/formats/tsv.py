r"""ERNIE's and PaddleNLP's TSV: tokens, a tab, and tags, each list joined by \x02 or by spaces."""

import re
from collections.abc import Iterator, Sequence

from paddle_chner.data.formats.source import BrokenRecord, filled, from_tokens
from paddle_chner.data.sentence import Sentence
from paddle_chner.data.tags import is_tag

HEADER, SEPARATOR = "text_a\tlabel", "\x02"
_HEADER = re.compile(r"(\w*\t)?(text_a|text|tokens|words|sentence)\t(label|tag)s?\s*", re.I)


def recognises(line: str) -> bool:
    if _HEADER.fullmatch(line):
        return True
    tags = _split(line.rstrip().rpartition("\t")[2].strip())
    return "\t" in line.strip() and len(tags) > 1 and all(map(is_tag, tags))


def parse(lines: Sequence[str]) -> Iterator[Sentence]:
    for number, line in filled(lines):
        if _HEADER.fullmatch(line):
            continue
        fields = line.rstrip(" \t").split("\t")
        if len(fields) not in (2, 3):
            raise BrokenRecord(
                number, f"expected [id,] tokens and tags between tabs, found {len(fields)} field(s)"
            )
        text, tags = fields[-2], _split(fields[-1].strip(" "))
        if len(text) == 1 and not all(map(is_tag, tags)):  # one tag, whose label holds a space
            tags = [fields[-1]]
        unseparated = SEPARATOR not in text and len(text) == len(tags)
        yield from_tokens(list(text) if unseparated else _split(text), tags, number)


def _split(field: str) -> list[str]:
    if SEPARATOR in field:
        return field.split(SEPARATOR)
    return [item for item in field.split(" ") if item]
