"""Charts for the HTML report, as inline SVG."""

import io
from collections.abc import Sequence

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from paddle_chner.experiments.specs import Table
from paddle_chner.experiments.tables import CURVES, Result


# Text stays text: the browser draws it, and a $ in a name is not mathematics.
@matplotlib.rc_context({"svg.fonttype": "none", "text.parse_math": False})
def figures(table: Table, results: Sequence[Result]) -> list[str]:
    results = [result for result in results if result.runs]
    if not results:
        return []
    if table.kind == "curves":
        return [_curves(name, results) for name in table.columns]
    return [_spread(results), *(_curves(name, results) for name in ("dev F1", "loss", "seconds"))]


def _spread(results: Sequence[Result]) -> str:
    axes = _axes("Test F1 of each seed", height=1.2 + 0.4 * len(results))
    for place, result in enumerate(results):
        axes.plot(result.f1s, [place] * len(result.f1s), "o", color=f"C{place}", alpha=0.7)
    axes.set_yticks(range(len(results)), [result.title for result in results])
    axes.set_ylim(len(results) - 0.5, -0.5)
    return _svg(axes)


def _curves(name: str, results: Sequence[Result]) -> str:
    timing = name == "seconds"
    axes = _axes("Seconds per epoch, flagged epochs left out" if timing else f"{name} by epoch")
    for place, result in enumerate(results):
        label = f"{result.title}, {result.runs[0]['dataset']}"
        for index, run in enumerate(result.runs):
            epochs = [epoch for epoch in run["epochs"] if not (timing and epoch["flags"])]
            points = [epoch["epoch"] for epoch in epochs], [*map(CURVES[name], epochs)]
            axes.plot(*points, ".-", color=f"C{place}", alpha=0.8, label=None if index else label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(frameon=False)
    return _svg(axes)


def _axes(title: str, height: float = 3.5) -> Axes:
    return Figure((8, height), layout="constrained").add_subplot(title=title)


def _svg(axes: Axes) -> str:
    text = io.StringIO()
    assert isinstance(axes.figure, Figure)
    axes.figure.savefig(
        text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    )
    return text.getvalue()[text.getvalue().index("<svg") :]
