"""Our rows above the paper's, in the paper's columns."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean, stdev

import yaml
from pydantic import BaseModel
from tabulate import SEPARATING_LINE, tabulate

from paddle_chner.evaluation.scores import Score, micro_average
from paddle_chner.runs import Metrics
from paddle_chner.storage import CONFIGS

_TITLES = {"bert": "BERT", "ernie": "ERNIE", "bigru-crf": "BiGRU-CRF"}
_TITLES |= {f"{encoder}-joint": f"{_TITLES[encoder]}-Joint" for encoder in ("bert", "ernie")}


def _f1_of(suffix: str) -> Callable[[Score], float]:
    def f1(score: Score) -> float:
        rows = (row for label, row in score["labels"].items() if label.endswith(suffix))
        return micro_average(rows)["f1"]

    return f1


_COLUMNS: dict[str, Callable[[Score], float]] = {
    "precision": lambda score: score["precision"],
    "recall": lambda score: score["recall"],
    "f1": _f1_of(""),
    "named": _f1_of(".NAM"),
    "nominal": _f1_of(".NOM"),
    "overall": _f1_of(""),
}


class Table(BaseModel):
    title: str
    dataset: str
    columns: list[str] = ["precision", "recall", "f1"]
    published: dict[str, dict[str, float]] = {}


def table_for(paper: str, dataset: str) -> Table:
    """The paper's table for a corpus, or a plain one if it has none."""
    for path in sorted((CONFIGS / "tables").glob(f"{paper}-*.yaml")):
        table = Table.model_validate(yaml.safe_load(path.read_bytes()))
        if table.dataset == dataset:
            return table
    return Table(title=f"Test scores on {dataset}", dataset=dataset)


def render(table: Table, results: Mapping[str, Sequence[Metrics]], style: str = "simple") -> str:
    headers = ["Model", *map(str.capitalize, table.columns), "Strict F1", "s/epoch", "Seeds"]
    ours = [_our_row(name, runs, table.columns) for name, runs in results.items()]
    theirs = [
        [f"{name} (paper)", *(f"{row[c]:.2f}" if c in row else "-" for c in table.columns)]
        for name, row in table.published.items()
    ]
    rule = [SEPARATING_LINE] if theirs and style == "simple" else []
    alignment = ["left"] + ["right"] * (len(headers) - 1)
    body = tabulate(ours + rule + theirs, headers, style, disable_numparse=True, colalign=alignment)
    footnote = "\n\n* Every epoch was resumed, paused or short of CPU: do not compare this time."
    return body + footnote * any(row[-2].endswith("*") for row in ours)


def _our_row(name: str, runs: Sequence[Metrics], columns: Sequence[str]) -> list[str]:
    model, *overrides = name.split("+")
    return [
        " ".join([_TITLES.get(model, model), *overrides]),
        *(_spread([_COLUMNS[column](run["test"]) for run in runs]) for column in columns),
        _spread([run.get("test_strict", run["test"])["f1"] for run in runs]),
        _seconds_per_epoch(runs),
        str(len(runs)),
    ]


def _spread(values: Sequence[float]) -> str:
    return f"{fmean(values):.2f}" + (f" ± {stdev(values):.2f}" if len(values) > 1 else "")


def _seconds_per_epoch(runs: Sequence[Metrics]) -> str:
    epochs = [epoch for run in runs for epoch in run["epochs"]]
    undisturbed = [epoch for epoch in epochs if not epoch["flags"]]
    return f"{fmean(e['seconds'] for e in undisturbed or epochs):.1f}" + "*" * (not undisturbed)
