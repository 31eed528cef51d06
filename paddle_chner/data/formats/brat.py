"""BRAT's standoff format: each document is a `.txt`, with its entities in an `.ann` beside it."""

import re
from collections.abc import Iterator
from pathlib import Path

from paddle_chner.data.formats.source import (
    BrokenRecord,
    checked_span,
    decode,
    filled,
    reading,
    unix_newlines,
)
from paddle_chner.data.sentence import Sentence, Span
from paddle_chner.errors import ChnerError

_ENTITY = re.compile(r"T\S*\s+(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:[\t ](.*))?")
_OTHER_ANNOTATION = re.compile(r"[REAMN#*]\S*\s")


def is_brat(path: Path) -> bool:
    return path.is_dir() or (path.suffix in (".ann", ".txt") and path.with_suffix(".ann").exists())


def read(path: Path, encoding: str | None) -> Iterator[Sentence]:
    files = sorted(path.rglob("[!.]*.ann")) if path.is_dir() else [path.with_suffix(".ann")]
    if not files:
        raise ChnerError(f"{path} is a folder with no BRAT .ann files; name a file in it instead")
    for file in files:
        text_file = file.with_suffix(".txt")
        if not text_file.is_file():
            raise ChnerError(f"{file} has no {text_file.name} beside it")
        text = decode(text_file.read_bytes(), text_file, encoding)
        lines = unix_newlines(decode(file.read_bytes(), file, encoding)).split("\n")
        with reading(file):
            spans = _spans_in_unix_text(text, lines)
        yield Sentence(unix_newlines(text), tuple(sorted(spans)), fields={"id": file.stem})


def _spans_in_unix_text(text: str, lines: list[str]) -> set[Span]:
    """Offsets count each CR if the file had them when it was annotated; the mentions tell."""
    plain = unix_newlines(text)
    try:
        return set(_spans(plain, lines))
    except BrokenRecord as first_fault:
        windows = plain.replace("\n", "\r\n")
        try:
            return {
                Span(
                    start - windows.count("\r", 0, start), end - windows.count("\r", 0, end), label
                )
                for start, end, label in _spans(windows, lines)
            }
        except BrokenRecord as second_fault:
            raise max(first_fault, second_fault, key=lambda fault: fault.line) from None


def _spans(text: str, lines: list[str]) -> Iterator[Span]:
    read_until = 0
    for number, line in filled(lines):
        if number <= read_until or _OTHER_ANNOTATION.match(line):
            continue
        if not (entity := _ENTITY.fullmatch(line)):
            raise BrokenRecord(number, "expected an entity such as 'T1<tab>PER 0 2<tab>张三'")
        label, fragments, mention = entity.groups()
        offsets = [int(offset) for offset in re.split("[ ;]", fragments)]
        if any(text[a:b].strip() for a, b in zip(offsets[1::2], offsets[2::2], strict=False)):
            raise BrokenRecord(number, "the entity is discontinuous; annotate each part on its own")
        start, end = offsets[0], offsets[-1]
        # BRAT writes a line break inside an entity as a space. Other tools write it as it is.
        last = number + text.count("\n", start, end)
        continued = " ".join([mention or "", *lines[number:last]])
        if continued.split() == text[start:end].split():
            mention, read_until = continued, last
        agrees = not mention or mention.split() == text[start:end].split()
        yield checked_span(text, start, end, label, number, None if agrees else mention)
