"""OntoNotes 5 as `*_conll` files: the word in column 4, bracketed entities in column 11."""

import re
from collections.abc import Iterator, Sequence

from paddle_chner.data.formats.columns import blocks
from paddle_chner.data.formats.source import BrokenRecord, from_tokens
from paddle_chner.data.sentence import Sentence
from paddle_chner.data.tags import OUTSIDE

_WORD, _ENTITY = 3, 10
_BRACKETS = re.compile(r"(?:\((\w+)\*?|\*)(\))?")


def recognises(line: str) -> bool:
    fields = line.split()
    has_brackets = len(fields) > _ENTITY and bool(_BRACKETS.fullmatch(fields[_ENTITY]))
    return has_brackets or line.startswith(("#begin document", "#end document"))


def parse(lines: Sequence[str]) -> Iterator[Sentence]:
    for first_line, rows in blocks(lines):
        words, tags, label = [], [], None
        for line, row in enumerate(rows, first_line):
            if row[0] == "#end":
                continue
            if len(row) <= _ENTITY or not (brackets := _BRACKETS.fullmatch(row[_ENTITY])):
                raise BrokenRecord(line, "column 11 should hold *, (LABEL*, *) or (LABEL)")
            opened, closed = brackets.groups()
            if (opened and label) or (closed and not (opened or label)):
                raise BrokenRecord(line, "the entity brackets do not pair up")
            words.append(row[_WORD])
            tags.append(f"B-{opened}" if opened else f"I-{label}" if label else OUTSIDE)
            label = None if closed else opened or label
        if label:
            raise BrokenRecord(line, f"the sentence ends inside a {label} entity")
        yield from_tokens(words, tags, first_line)
