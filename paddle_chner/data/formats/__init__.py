"""Reading annotated text, in whichever format it comes."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from paddle_chner.data.formats import brat, columns, json_dialects, ontonotes, tsv, word_tag
from paddle_chner.data.formats.json_records import looks_like_json
from paddle_chner.data.formats.source import decode, filled, reading, unix_newlines
from paddle_chner.data.sentence import Sentence
from paddle_chner.errors import ChnerError

_LINE_FORMATS = {"tsv": tsv, "conll": columns, "word-tag": word_tag, "ontonotes": ontonotes}
FORMATS = (*_LINE_FORMATS, *json_dialects.DIALECTS, "brat")


def read(path: Path, format: str | None = None, encoding: str | None = None) -> list[Sentence]:
    if format not in (None, *FORMATS):
        raise ChnerError(f"no format named {format!r}; choose from {', '.join(FORMATS)}")
    if not path.exists():
        raise ChnerError(f"{path} does not exist")
    if format == "brat" or (format is None and brat.is_brat(path)):
        return list(brat.read(path, encoding))
    return read_bytes(path.read_bytes(), str(path), format, encoding)


def read_bytes(
    data: bytes, name: str, format: str | None = None, encoding: str | None = None
) -> list[Sentence]:
    with reading(name):
        sentences = list(_parse(unix_newlines(decode(data, name, encoding)), name, format))
    if not sentences:
        raise ChnerError(f"{name} holds no annotated text")
    return sentences


def recognise_lines(lines: list[str]) -> str | None:
    """The line-based format that fits most of the first lines, if one fits half of them."""
    sample = [line for _, line in itertools.islice(filled(lines), 100)]
    votes = {name: sum(map(reader.recognises, sample)) for name, reader in _LINE_FORMATS.items()}
    if votes["tsv"]:  # a TSV's one-character sentences look like columns
        votes["tsv"] = sum("\t" in line for line in sample)
    best = max(votes, key=votes.__getitem__)
    return best if 2 * votes[best] >= len(sample) else None


def _parse(text: str, name: str, format: str | None) -> Iterator[Sentence]:
    if format in json_dialects.DIALECTS or (format is None and looks_like_json(text)):
        return json_dialects.parse(text, format)
    lines = text.split("\n")
    if not (format := format or recognise_lines(lines)):
        number, line = next(filled(lines))
        raise ChnerError(
            f"{name}:{number}: {line!r:.60} is in no format that holds entities. "
            f"If it is one of {', '.join(FORMATS)}, say so with --format."
        )
    return _LINE_FORMATS[format].parse(lines)
