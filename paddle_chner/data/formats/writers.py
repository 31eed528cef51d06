"""Writing annotated text."""

import functools
import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from paddle_chner.data.formats import tsv
from paddle_chner.data.formats.json_dialects import utf16_offsets
from paddle_chner.data.sentence import Sentence, without_overlaps
from paddle_chner.data.tags import SCHEMES, tags_from_spans
from paddle_chner.errors import ChnerError
from paddle_chner.progress import log

# What cannot be a token in a file of lines and tabs. A space takes its place, so offsets hold.
_UNWRITABLE = re.compile("[\t\n\r\x02\ufeff]")
_UNICODE_BREAK = re.compile("[\x7f-\x9f\u2028\u2029]")


def json_line(record: dict[str, Any]) -> str:
    """Readable Chinese, with escapes for what some programs would take as a line break."""
    line = json.dumps(record, ensure_ascii=False)
    return _UNICODE_BREAK.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def columns(sentence: Sentence, scheme: str = "bio") -> str:
    rows = zip(*_tokens_and_tags(sentence, scheme), strict=True)
    return "".join(f"{token}\t{tag}\n" for token, tag in rows) + "\n"


def _tsv(sentence: Sentence) -> str:
    return "\t".join(map(tsv.SEPARATOR.join, _tokens_and_tags(sentence, "bio"))) + "\n"


def _tokens_and_tags(sentence: Sentence, scheme: str) -> tuple[str, list[str]]:
    tags = tags_from_spans(without_overlaps(sentence.entities), len(sentence.text), scheme)
    return _UNWRITABLE.sub(" ", sentence.text), tags


def _doccano(sentence: Sentence) -> str:
    units = utf16_offsets(sentence.text)
    label = [[units[start], units[end], label] for start, end, label in sentence.entities]
    return json_line({**sentence.fields, "text": sentence.text, "label": label})


_TAGGED: dict[str, Callable[[Sentence], str]] = {
    "conll": columns,
    **{scheme: functools.partial(columns, scheme=scheme) for scheme in SCHEMES},
    "tsv": _tsv,
}
WRITERS = {
    "jsonl": lambda sentence: json_line(sentence.to_record()),
    "doccano": _doccano,
    **_TAGGED,
}


def render(
    sentences: Sequence[Sentence], format: str, drop_overlaps: bool = False
) -> Iterator[str]:
    """The file's pieces. Whatever would lose an entity is refused before the first."""
    if format not in WRITERS:
        raise ChnerError(f"cannot write {format!r}; choose from {', '.join(WRITERS)}")
    if format in _TAGGED:
        _check_taggable(sentences, drop_overlaps)
        sentences = [sentence for sentence in sentences if sentence.text]
    if format == "tsv":
        yield tsv.HEADER + "\n"
    yield from map(WRITERS[format], sentences)


def _check_taggable(sentences: Sequence[Sentence], drop_overlaps: bool) -> None:
    for label in {span.label for sentence in sentences for span in sentence.entities}:
        if _UNWRITABLE.search(label) or label != label.strip():
            raise ChnerError(f"the label {label!r} cannot be part of a tag; rename it")
    lost = [(s, e) for s in sentences for e in set(s.entities) - set(without_overlaps(s.entities))]
    if lost:
        sentence, (start, end, label) = lost[0]
        message = (
            f"tags cannot hold overlapping entities: {len(lost)} would be lost, such as {label} "
            f"{sentence.text[start:end]!r} in the record on line {sentence.line}."
        )
        if not drop_overlaps:
            raise ChnerError(f"{message} Write jsonl, or pass --drop-overlaps to keep the longer.")
        log.warning("overlapping entities dropped: %d", len(lost))
    if changed := sum(bool(_UNWRITABLE.search(sentence.text)) for sentence in sentences):
        log.warning("texts whose line breaks or tabs were written as spaces: %d", changed)
    if empty := sum(not sentence.text for sentence in sentences):
        log.warning("empty texts left out: %d", empty)
