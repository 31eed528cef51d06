"""JSON values with their line numbers, from JSON Lines or from one JSON array."""

import json
import re
from collections.abc import Iterator
from typing import Any

from paddle_chner.data.formats.source import BrokenRecord

Record = dict[str, Any]
_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"')
_GAP = re.compile(r"[\s,]*")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder(strict=False)


def looks_like_json(text: str) -> bool:
    return bool(_OPENING.match(text))


def records(text: str, first_line: int = 1) -> Iterator[tuple[int, Record]]:
    text = text.rstrip()
    in_array = text.lstrip().startswith("[")
    if in_array and not text.endswith("]"):
        raise BrokenRecord(first_line + text.count("\n"), "the JSON array is cut off: no final ]")
    position, end = (text.index("[") + 1, len(text) - 1) if in_array else (0, len(text))
    line, counted = first_line, 0
    while (position := _GAP.match(text, position).end()) < end:  # type: ignore[union-attr]
        line += text.count("\n", counted, position)
        counted = position
        try:
            record, position = _DECODER.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too large or too deep").removesuffix(" at")
            raise BrokenRecord(line, f"the record is not valid JSON: {cause}") from None
        if not isinstance(record, dict):
            raise BrokenRecord(line, f"expected a JSON object, found {record!r:.40}")
        escaped = "\\ud" in text[counted:position].lower()
        if escaped and _LONE_SURROGATE.search(json.dumps(record, ensure_ascii=False)):
            raise BrokenRecord(line, "the record holds half of an emoji (a lone surrogate escape)")
        yield line, record
