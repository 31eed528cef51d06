"""What every reader shares: decoded lines, and errors that point at one of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import charset_normalizer

from paddle_chner.data.sentence import Sentence, Span
from paddle_chner.data.tags import count_ill_formed, is_tag, spans_from_tags
from paddle_chner.errors import ChnerError

_WHOLE_NUMBER = re.compile(r"[0-9]{1,12}(\.0)?")


class BrokenRecord(Exception):
    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, cause


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Add the file's name to a reader's complaint."""
    try:
        yield
    except BrokenRecord as error:
        raise ChnerError(f"{name}:{error.line}: {error.cause}") from None


def decode(data: bytes, name: object, encoding: str | None = None) -> str:
    try:
        return data.decode(detect_encoding(data, name, encoding)).removeprefix("\ufeff")
    except UnicodeError as error:  # of a very large file, detection reads only a part
        raise ChnerError(f"{name} is damaged: {error}") from error


def detect_encoding(data: bytes, name: object, encoding: str | None = None) -> str:
    # Unrestricted detection misreads short GBK files.
    candidates = [encoding] if encoding else ["utf_8", "utf_16", "gb18030"]
    matches = charset_normalizer.from_bytes(data, cp_isolation=candidates, threshold=10)
    if not matches:
        raise ChnerError(
            f"{name} is not text in {encoding or 'UTF-8, UTF-16 or GBK'}. "
            "Name its encoding with --encoding, or save it as UTF-8."
        )
    # Its own ranking can prefer a GBK reading of valid UTF-8.
    return min(matches, key=lambda match: match.encoding != "utf_8").encoding


def unix_newlines(text: str) -> str:
    """Python's csv module on Windows writes two CRs, which must not become a blank row."""
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def filled(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def from_tokens(tokens: Sequence[str], tags: Sequence[str], line: int) -> Sentence:
    """Join characters or words into a text, and their tags into its entities."""
    if len(tokens) != len(tags):
        raise BrokenRecord(line, f"{len(tokens)} tokens have {len(tags)} tags")
    if bad := [tag for tag in set(tags) if not is_tag(tag)]:
        raise not_a_tag(min(bad), line)
    if "" in tokens:
        raise BrokenRecord(line, f"token {tokens.index('') + 1} is empty")
    spans = spans_from_tags(tags)
    ill_formed = count_ill_formed(tags, spans)
    text, bounds = join_tokens(tokens)
    if len(text) != len(tokens):
        spans = [Span(bounds[start][0], bounds[end - 1][1], label) for start, end, label in spans]
    return Sentence(text, tuple(spans), line, ill_formed)


def join_tokens(tokens: Sequence[str]) -> tuple[str, Sequence[tuple[int, int]]]:
    """The text, and each token's offsets unless all are single characters.

    Nothing goes between tokens, except a space where Latin words would run together.
    """
    text = "".join(tokens)
    if len(text) == len(tokens):
        return text, ()
    text, bounds, previous = "", [], ""
    for token in tokens:
        seam = previous[-1:] + token[0]
        if previous and len(previous + token) > 2 and seam.isascii() and seam.isalnum():
            text += " "
        bounds.append((len(text), len(text) + len(token)))
        text += token
        previous = token
    return text, bounds


def not_a_tag(word: str, line: int) -> BrokenRecord:
    return BrokenRecord(line, f"{word[:40]!r} is not a tag such as O, B-PER or I-PER")


def checked_span(
    text: str, start: object, end: object, label: object, line: int, mention: object = None
) -> Span:
    """A span whose offsets lie in `text` and, if the file spells the entity out, give just that."""
    if not isinstance(label, str) or not label.strip():
        raise BrokenRecord(line, f"an entity's label should be a name, not {label!r:.40}")
    start, end = offset(start), offset(end)
    if type(start) is not int or type(end) is not int or not 0 <= start < end <= len(text):
        offsets = f"{start!r:.20} to {end!r:.20}"
        raise BrokenRecord(line, f"{label} at {offsets} is no part of {len(text)} characters")
    if mention is not None and text[start:end] != mention:
        found = text[start:end]
        raise BrokenRecord(
            line, f"offsets {start} to {end} hold {found!r:.60}, not {mention!r:.60}"
        )
    return Span(start, end, label.strip())


def offset(value: Any) -> Any:
    """3.0 and "3", as spreadsheets and data frames write them, are 3."""
    return int(str(value).removesuffix(".0")) if _WHOLE_NUMBER.fullmatch(str(value)) else value


def checked_sentences(sentences: Iterable[Sentence]) -> list[Sentence]:
    """Hold sentences built in Python to the rules of files. Their entities may be plain tuples."""
    checked = []
    for index, sentence in enumerate(sentences, 1):
        with reading("sentence"):
            spans = {checked_span(sentence.text, *span[:3], index) for span in sentence.entities}
        checked.append(replace(sentence, entities=tuple(sorted(spans))))
    if not checked:
        raise ChnerError("there are no sentences")
    return checked
