"""Tables and JSON for the terminal."""

import json
from collections.abc import Sequence
from typing import Any

from paddle_chner.text import one_line


def table(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """The first column left, the others right. Text from users' files shows as it is spelt."""
    from tabulate import tabulate

    cells = [[one_line(str(cell)) for cell in row] for row in (headers, *rows)]
    alignment = ["left"] + ["right"] * (len(headers) - 1)
    return tabulate(cells[1:], cells[0], disable_numparse=True, colalign=alignment)


def score_table(score: dict[str, Any], title: str = "label") -> str:
    rows = [*score["labels"].items(), ("micro average", score), ("macro average", score["macro"])]
    return table(
        [title, "precision", "recall", "F1", "gold", "predicted"],
        [
            [
                name,
                *(f"{row[measure]:.2f}" for measure in ("precision", "recall", "f1")),
                *(row.get(count, "") for count in ("gold", "predicted")),
            ]
            for name, row in rows
        ],
    )


def as_json(content: object) -> str:
    return json.dumps(content, ensure_ascii=False, indent=2)
