"""Showing users' text without letting it drive a terminal or break a table."""

import re

# Control characters but for the tab and the newline, and whatever reorders text.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return printable(text).replace("\n", r"\n").replace("\t", r"\t")
