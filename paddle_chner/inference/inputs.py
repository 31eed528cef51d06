"""Text to tag, from a file or a pipe, as records with a "text"."""

import codecs
import io
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

from paddle_chner.data import formats
from paddle_chner.data.formats import brat
from paddle_chner.data.formats.json_dialects import text_of
from paddle_chner.data.formats.json_records import Record, looks_like_json, records
from paddle_chner.data.formats.source import detect_encoding, reading
from paddle_chner.errors import ChnerError

_BLOCK_BYTES = 2**18
_STREAMED = ("lines", "document", "jsonl")


def read_groups(
    path: Path | None, format: str | None, encoding: str | None
) -> Iterator[list[Record]]:
    """Records in groups of whatever has arrived, so that a pipe gets its answers line by line."""
    name = str(path or "standard input")
    if path and (brat.is_brat(path) or format in formats.FORMATS) and format not in _STREAMED:
        yield [sentence.to_record() for sentence in formats.read(path, format, encoding)]
        return
    if format not in (None, *_STREAMED, *formats.FORMATS):
        choices = ", ".join(dict.fromkeys((*_STREAMED, *formats.FORMATS)))
        raise ChnerError(f"no format named {format!r}; choose from {choices}")
    if path and path.is_file():
        encoding = detect_encoding(path.read_bytes(), path, encoding)
    with path.open("rb") if path else open(sys.stdin.fileno(), "rb", closefd=False) as file:
        blocks = _text_blocks(file, name, encoding or "utf-8", keep_newlines=format == "document")
        opening = ""
        while not opening.strip(" \t\n[") and (block := next(blocks, "")):
            opening += block
        with reading(name):
            yield from _groups(
                itertools.chain([opening], blocks), name, format or _recognise(opening)
            )


def _recognise(opening: str) -> str:
    if looks_like_json(opening):
        return "jsonl"
    lines = opening.split("\n", 200)[:-1]
    # A line or two of raw text can look like a token and its tag.
    return (sum(map(bool, lines)) > 2 and formats.recognise_lines(lines)) or "lines"


def _groups(blocks: Iterator[str], name: str, format: str) -> Iterator[list[Record]]:
    if format == "document":
        yield [{"text": "".join(blocks)}]
    elif format == "lines":
        for block in filter(None, blocks):
            yield [{"text": line} for line in block.removesuffix("\n").split("\n")]
    elif format == "jsonl":
        first_line = 1
        for block in blocks:
            if not all(line[0] == "{" for line in block.split("\n") if line.strip()):
                block += "".join(blocks)  # an array, or records spread over several lines
            yield [
                record | {"text": text_of(record, n)} for n, record in records(block, first_line)
            ]
            first_line += block.count("\n")
    else:
        sentences = formats.read_bytes("".join(blocks).encode(), name, format, "utf_8")
        yield [sentence.to_record() for sentence in sentences]


def _text_blocks(
    file: io.BufferedReader, name: str, encoding: str, keep_newlines: bool
) -> Iterator[str]:
    """Whole lines, as many as can be had without waiting."""
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        decoder = io.IncrementalNewlineDecoder(
            codecs.getincrementaldecoder(codec)(), not keep_newlines
        )
        unfinished: list[str] = []
        while data := file.read1(_BLOCK_BYTES):
            lines, newline, rest = decoder.decode(data).rpartition("\n")
            if newline:
                yield "".join([*unfinished, lines, newline])
                unfinished.clear()
            unfinished.append(rest)
        yield "".join([*unfinished, decoder.decode(b"", final=True)])
    except (UnicodeError, LookupError) as error:
        raise ChnerError(
            f"{name} is not text in {encoding}; name its encoding with --encoding"
        ) from error
