"""A table's results in one of the styles, with charts if that is a page."""

from collections.abc import Sequence

from paddle_chner.experiments.sheets import render
from paddle_chner.experiments.specs import Table
from paddle_chner.experiments.tables import Result, curve_sheet, score_sheet


def report(table: Table, results: Sequence[Result], style: str) -> str:
    if table.kind == "curves":
        sheet = curve_sheet(table, results)
    else:
        with_p = tuple(dict.fromkeys((*table.columns, "max", "p-value")))
        sheet = score_sheet(table.model_copy(update={"columns": with_p}), results)
    if style != "html":
        return render(sheet, style)
    from paddle_chner.experiments.figures import figures

    return render(sheet, style, figures(table, results))
