"""CoNLL columns: a token and its tag on each line, and a blank line after each sentence."""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from paddle_chner.data.formats.source import BrokenRecord, from_tokens, not_a_tag
from paddle_chner.data.sentence import Sentence
from paddle_chner.data.tags import is_tag

# Weibo follows each character with its position in the word. A broken emoji is two U+FFFD.
_WITH_POSITION = re.compile(r"(\ufffd+|.)([0-9]{1,2})")
_Row = list[str]


def recognises(line: str) -> bool:
    return any(map(is_tag, _fields(line)[1:]))


def parse(lines: Sequence[str]) -> Iterator[Sentence]:
    sentences = blocks(lines)
    opening = list(itertools.islice(sentences, 50))
    sample = [rows for _, rows in opening]
    token_column, tag_column = _token_column(sample), _tag_column(sample)
    with_positions = _has_positions([row[0] for rows in sample for row in rows])
    for line, rows in itertools.chain(opening, sentences):
        try:
            tokens, tags = [row[token_column] for row in rows], [row[tag_column] for row in rows]
            sound = min(map(len, rows)) > 1 and all(map(is_tag, set(tags)))
        except IndexError:
            sound = False
        if not sound:
            raise _first_fault(rows, tag_column, line)
        if with_positions:
            tokens = [_without_position(token, line + i) for i, token in enumerate(tokens)]
        yield from_tokens(tokens, tags, line)


def _fields(line: str) -> _Row:
    """A line that opens with its separator has a space for its token."""
    fields = line.rstrip(" \t").split("\t" if "\t" in line else " ")
    if len(fields) == 2 and fields[0] and fields[1]:
        return fields if "\t" not in line else [fields[0].strip(" ") or " ", fields[1].strip(" ")]
    if len(fields) == 1 and " " in fields[0]:  # spaces between the columns, and a tab at the end
        return _fields(fields[0])
    return [fields[0].strip(" ") or " ", *(field.strip(" ") for field in fields[1:] if field)]


def blocks(lines: Sequence[str]) -> Iterator[tuple[int, list[_Row]]]:
    """Each sentence's first line number and rows."""
    # A million lines are a few thousand different ones, so each is split once.
    row_of = functools.cache(
        lambda line: _fields(line) if line.strip() and not line.startswith("-DOCSTART-") else []
    )
    end = 0
    for filled, run in itertools.groupby(map(row_of, lines), bool):
        rows = list(run)
        start, end = end, end + len(rows)
        while start < end and lines[start].startswith("#") and not recognises(lines[start]):
            start += 1  # a comment
        if filled and start < end:
            yield start + 1, rows[start - end :]


def _tag_column(sample: list[list[_Row]]) -> int:
    """The last of the columns that most often hold a tag."""
    rows = [row for rows in sample for row in rows]
    votes = Counter(i for row in rows for i, field in enumerate(row) if i and is_tag(field))
    if not votes or sum(is_tag(row[-1]) for row in rows) >= 0.9 * max(votes.values()):
        return -1
    return max(votes, key=lambda column: (votes[column], column))


def _token_column(sample: list[list[_Row]]) -> int:
    """The first, unless that one numbers the tokens."""
    numbered = all(
        len(row) > 2 and row[0] in (str(index), str(index + 1))
        for rows in sample
        for index, row in enumerate(rows)
    )
    return int(numbered)


def _has_positions(tokens: list[str]) -> bool:
    """Numbers alone could be words, so some character must be something else."""
    matches = [match for token in tokens if (match := _WITH_POSITION.fullmatch(token))]
    return len(matches) > 0.9 * len(tokens) and not all(match[1].isascii() for match in matches)


def _without_position(token: str, line: int) -> str:
    if match := _WITH_POSITION.fullmatch(token):
        return match[1]
    raise BrokenRecord(
        line, f"{token!r:.40} is not a character and its position, as the others are"
    )


def _first_fault(rows: list[_Row], tag_column: int, first_line: int) -> BrokenRecord:
    for line, row in enumerate(rows, first_line):
        if len(row) < max(2, tag_column + 1):
            return BrokenRecord(line, f"expected a token and its tag, found {' '.join(row)!r:.60}")
        if not is_tag(row[tag_column]):
            return not_a_tag(row[tag_column], line)
    raise AssertionError("called on sound rows")
