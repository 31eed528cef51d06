"""A sentence on each line, as `word/tag` pairs."""

import re
from collections.abc import Iterator, Sequence

from paddle_chner.data.formats.source import BrokenRecord, filled, from_tokens
from paddle_chner.data.sentence import Sentence
from paddle_chner.data.tags import OUTSIDE, is_tag

_PAIR = re.compile(r"(.+)/([^/]+)")
_SIGHAN_TAGS = {"nr": "S-PER", "ns": "S-LOC", "nt": "S-ORG", "o": OUTSIDE}


def recognises(line: str) -> bool:
    pairs = [_PAIR.fullmatch(item) for item in _items(line)]
    return all(pairs) and any(pair[2] in _SIGHAN_TAGS or is_tag(pair[2]) for pair in pairs if pair)


def parse(lines: Sequence[str]) -> Iterator[Sentence]:
    for number, line in filled(lines):
        words, tags = [], []
        for item in _items(line):
            if not (pair := _PAIR.fullmatch(item)):
                raise BrokenRecord(number, f"{item!r:.40} is not word/tag")
            word, tag = pair.groups()
            words.append(word)
            tags.append(tag if is_tag(tag) else _SIGHAN_TAGS.get(tag, f"S-{tag}"))
        yield from_tokens(words, tags, number)


def _items(line: str) -> list[str]:
    """Not split(): a full-width space can be a word."""
    return [item for item in line.replace("\t", " ").split(" ") if item]
