"""A finished table, and the ways to print it."""

import csv
import html
import io
import re
from collections.abc import Sequence
from typing import NamedTuple

from tabulate import tabulate

from paddle_chner.text import one_line

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ max-width: 64rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.5 sans-serif }}
table {{ border-collapse: collapse; margin-bottom: 1.5rem }}
td, th {{ padding: .3rem .7rem; border-bottom: 1px solid #ccc }}
svg {{ max-width: 100%; height: auto }}
</style>
<h1>{title}</h1>
{body}
"""


class Sheet(NamedTuple):
    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()


def render(sheet: Sheet, style: str = "terminal", figures: Sequence[str] = ()) -> str:
    """`figures` are SVG, which only a page can show."""
    body = render_body(sheet, style)
    if style == "html":
        return _PAGE.format(title=html.escape(sheet.title), body="\n".join([body, *figures]))
    if style == "csv":
        return body
    return f"{'% ' * (style == 'latex')}{one_line(sheet.title)}\n\n{body}"


def render_body(sheet: Sheet, style: str) -> str:
    headers, *rows = [[one_line(cell) for cell in row] for row in (sheet.headers, *sheet.rows)]
    notes = [one_line(note) for note in sheet.notes]
    if style == "csv":
        text = io.StringIO()
        # A spreadsheet would run a cell that opens like a formula.
        inert = ([re.sub(r"^(?=[=+@-].)", "'", cell) for cell in row] for row in (headers, *rows))
        csv.writer(text, lineterminator="\n").writerows(inert)
        return text.getvalue().rstrip("\n")
    if style == "markdown":
        headers, *rows = [
            [re.sub(r"([\\|<\[*`])", r"\\\1", c) for c in row] for row in (headers, *rows)
        ]
        notes = [note.replace("*", r"\*") for note in notes]
    elif style == "html":
        notes = [f"<p>{html.escape(note)}</p>" for note in notes]
    elif style == "latex":
        notes = [f"% {note}" for note in notes]
    layout = {"terminal": "simple", "markdown": "pipe", "latex": "latex_booktabs"}.get(style, style)
    alignment = ["left" if name in ("Model", "verdict", "") else "right" for name in sheet.headers]
    table = tabulate(rows, headers, layout, disable_numparse=True, colalign=alignment)
    return "\n\n".join([table, *notes])
