"""One JSON record to a sentence, in our own form or an annotation tool's."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from paddle_chner.data.formats.json_records import Record, records
from paddle_chner.data.formats.source import (
    BrokenRecord,
    checked_span,
    from_tokens,
    join_tokens,
    offset,
)
from paddle_chner.data.sentence import Sentence, Span
from paddle_chner.progress import log

_ANNOTATION_KEYS = ("entities", "label", "labels", "ner_tags", "tags", "annotations")
_CONTENT_KEYS = {"text", "data", "tokens", *_ANNOTATION_KEYS}


def parse(text: str, dialect: str | None = None) -> Iterator[Sentence]:
    for line, record in records(text):
        name = dialect or _dialect_of(record, line)
        if name == "label-studio" and not _finished_annotations(record):
            log.warning("line %d: skipped a task that has no annotation yet", line)
            continue
        try:
            yield DIALECTS[name](record, line)
        except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else "a field is malformed"
            raise BrokenRecord(line, f"not a {name} record: {cause}") from None


def _dialect_of(record: Record, line: int) -> str:
    if isinstance(record.get("data"), dict) and "entities" not in record:
        return "label-studio"
    annotations = _annotations(record, line)
    if isinstance(annotations, dict):
        return "cluener"
    first = annotations[0] if annotations and isinstance(annotations, list) else None
    has_text = isinstance(record.get("text", record.get("data")), str)
    if isinstance(first, str) or (not has_text and "tokens" in record):
        return "tokens"
    if isinstance(first, dict) and "start_offset" not in first:
        return "label-studio" if "labels" in first else "jsonl"
    return "doccano"


def _annotations(record: Record, line: int) -> Any:
    if "entities" in record:  # a prediction may carry the gold labels along in another field
        return record["entities"] or []
    present = [record[key] for key in _ANNOTATION_KEYS if key in record]
    if not present and "annotation_id" not in record:  # Label Studio omits an empty list
        raise BrokenRecord(line, 'the record has no "entities"; write [] if the text has none')
    return next(filter(None, present), [])


def text_of(record: Record, line: int) -> str:
    text = record.get("text", record.get("data", record.get("tokens")))
    if isinstance(text, dict):  # Label Studio's data, under whichever key the project chose
        strings = [value for value in text.values() if isinstance(value, str)]
        text = strings[0] if len(strings) == 1 else text.get("text")
    elif isinstance(text, list) and all(token and isinstance(token, str) for token in text):
        text, _ = join_tokens(text)
    if not isinstance(text, str):
        raise BrokenRecord(line, 'the record has no "text" string')
    return text


def _sentence(text: str, spans: Iterable[Span], record: Record, line: int) -> Sentence:
    fields = {key: value for key, value in record.items() if key not in _CONTENT_KEYS}
    return Sentence(text, tuple(sorted(set(spans))), line, fields=fields)


def _ours(record: Record, line: int) -> Sentence:
    text = text_of(record, line)
    spans = (
        checked_span(text, item["start"], item["end"], item["label"], line, item.get("text"))
        for item in _annotations(record, line)
    )
    return _sentence(text, spans, record, line)


def _tokens(record: Record, line: int) -> Sentence:
    tokens, tags = record.get("tokens") or record["text"], _annotations(record, line)
    if any(isinstance(tag, int) for tag in tags):
        raise BrokenRecord(line, "the tags are numbers; replace them with names such as B-PER")
    tagged = from_tokens(list(tokens), tags, line)
    fields = _sentence(tagged.text, (), record, line).fields
    return Sentence(tagged.text, tagged.entities, line, tagged.ill_formed_tags, fields)


def _cluener(record: Record, line: int) -> Sentence:
    text = text_of(record, line)
    spans = (
        checked_span(text, start, last + 1, label, line, mention)  # its ends are inclusive
        for label, mentions in record["label"].items()
        for mention, places in mentions.items()
        for start, last in places
    )
    return _sentence(text, spans, record, line)


def _doccano(record: Record, line: int) -> Sentence:
    text = text_of(record, line)
    # doccano counts as JavaScript does, in UTF-16 units, of which an emoji has two.
    code_points = {units: index for index, units in enumerate(utf16_offsets(text))}
    spans = []
    for item in _annotations(record, line):
        if isinstance(item, dict):
            item = item["start_offset"], item["end_offset"], item["label"]
        start, end, label = item
        start, end = offset(start), offset(end)
        if start not in code_points or end not in code_points:
            raise BrokenRecord(
                line,
                f"{label} at {start!r:.20} to {end!r:.20} lies outside the text or splits a "
                "character (doccano counts UTF-16 units)",
            )
        spans.append(checked_span(text, code_points[start], code_points[end], label, line))
    return _sentence(text, spans, record, line)


def utf16_offsets(text: str) -> list[int]:
    """For each code-point offset, up to the text's end, the same place in UTF-16 units."""
    offsets = [0]
    for character in text:
        offsets.append(offsets[-1] + 1 + (character > "\uffff"))
    return offsets


def _finished_annotations(record: Record) -> list[Any]:
    if not isinstance(record.get("data"), dict):  # the minimal export has one record for each
        return [record]
    annotations = record.get("annotations", record.get("completions"))
    return [
        annotation
        for annotation in (annotations if isinstance(annotations, list) else ())
        if not (isinstance(annotation, dict) and annotation.get("was_cancelled"))
    ]


def _label_studio(record: Record, line: int) -> Sentence:
    text = text_of(record, line)
    if isinstance(record.get("data"), dict):
        versions = [
            [item["value"] for item in annotation["result"] if "labels" in item.get("value", ())]
            for annotation in _finished_annotations(record)
        ]
        record = {key: record[key] for key in ("id",) if key in record}
    else:
        versions = [_annotations(record, line)]

    def spans(regions: list[Record]) -> Iterator[Span]:
        for region in regions:
            start, end, mention = region["start"], region["end"], region.get("text")
            if mention and mention.replace("\\n", "\n") == text[start:end]:
                mention = None  # it spells a line break out
            for label in region["labels"]:
                yield checked_span(text, start, end, label, line, mention)

    readings = {frozenset(spans(regions)) for regions in versions}
    if len(readings) > 1:
        raise BrokenRecord(line, "the task has several annotations that disagree; keep one")
    return _sentence(text, readings.pop(), record, line)


DIALECTS: dict[str, Callable[[Record, int], Sentence]] = {
    "jsonl": _ours,
    "tokens": _tokens,
    "cluener": _cluener,
    "doccano": _doccano,
    "label-studio": _label_studio,
}
