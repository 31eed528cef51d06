"""Our rows above the paper's, in the paper's columns."""

from collections.abc import Mapping, Sequence
from statistics import fmean, stdev

import yaml
from pydantic import BaseModel
from tabulate import SEPARATING_LINE, tabulate

from paddle_chner.evaluation.scores import MEASURES, Score, micro_average
from paddle_chner.runs import Metrics
from paddle_chner.storage import CONFIGS

Runs = Sequence[Metrics]  # one model's seeds
_LABEL_SUFFIXES = {"named": ".NAM", "nominal": ".NOM", "overall": ""}
_TITLES = {
    "bert": "BERT",
    "ernie": "ERNIE",
    "bigru-crf": "BiGRU-CRF",
    "joint": "Joint",
    "bilstm-crf": "BiLSTM-CRF",
    "strided": "Strided",
    "glynn": "GLYNN",
    "glynn-dropout": "GLYNN + dropout .5",
}


class Table(BaseModel):
    title: str
    dataset: str
    columns: list[str] = list(MEASURES)
    published: dict[str, dict[str, float | str]] = {}


def table_for(paper: str, dataset: str) -> Table:
    """The paper's table for a corpus, or a plain one if it has none."""
    for path in sorted((CONFIGS / "tables").glob(f"{paper}-*.yaml")):
        table = Table.model_validate(yaml.safe_load(path.read_bytes()))
        if table.dataset == dataset:
            return table
    return Table(title=f"Test scores on {dataset}", dataset=dataset)


def render(table: Table, results: Mapping[str, Runs], style: str = "simple") -> str:
    """A p-value compares a row with the first."""
    first = next(iter(results.values()))
    # Only argmax can leave the stray tags that make the strict score differ.
    by_argmax = any("test_strict" in runs[0] for runs in results.values())
    columns = [*table.columns, *["strict F1"] * by_argmax, "s/epoch", "seeds"]
    ours = [
        [_title(name), *(_cell(column, runs, first) for column in columns)]
        for name, runs in results.items()
    ]
    theirs = [
        [f"{name} (paper)", *(_published(row.get(column, "-")) for column in columns)]
        for name, row in table.published.items()
    ]
    rule = [SEPARATING_LINE] if theirs and style == "simple" else []
    headers = ["Model", *(column.replace("f1", "F1") for column in columns)]
    alignment = ["left"] + ["right"] * len(columns)
    body = tabulate(ours + rule + theirs, headers, style, disable_numparse=True, colalign=alignment)
    footnote = "\n\n* Every epoch was resumed, paused or short of CPU: do not compare this time."
    return body + footnote * any(row[-2].endswith("*") for row in ours)


def _title(name: str) -> str:
    model, *overrides = name.split("+")
    encoder, _, recipe = model.partition("-")
    if encoder in ("bert", "ernie") and recipe in _TITLES:
        model = f"{_TITLES[encoder]}-{_TITLES[recipe]}"
    return " ".join([_TITLES.get(model, model), *overrides])


def _published(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.2f}"


def _cell(column: str, runs: Runs, first: Runs) -> str:
    f1s = [run["test"]["f1"] for run in runs]
    match column:
        case "mean":
            return f"{fmean(f1s):.2f}"
        case "std":
            return f"{stdev(f1s):.2f}" if len(f1s) > 1 else "-"
        case "max":
            return f"{max(f1s):.2f}"
        case "p-value":
            return "-" if runs is first else _welch(f1s, [run["test"]["f1"] for run in first])
        case "strict F1":
            return _spread([(run.get("test_strict") or run["test"])["f1"] for run in runs])
        case "s/epoch":
            return _seconds_per_epoch(runs)
        case "seeds":
            return str(len(runs))
    return _spread([_measure(column, run["test"]) for run in runs])


def _measure(column: str, score: Score) -> float:
    if column in MEASURES:
        return score[column]
    suffix = _LABEL_SUFFIXES[column]
    return micro_average(row for name, row in score["labels"].items() if name.endswith(suffix))[
        "f1"
    ]


def _spread(values: Sequence[float]) -> str:
    return f"{fmean(values):.2f}" + (f" ± {stdev(values):.2f}" if len(values) > 1 else "")


def _welch(ours: Sequence[float], theirs: Sequence[float]) -> str:
    if min(len(ours), len(theirs)) < 2 or not stdev(ours) + stdev(theirs):
        return "-"
    from scipy import stats

    return f"{stats.ttest_ind(ours, theirs, equal_var=False).pvalue:.3f}"


def _seconds_per_epoch(runs: Runs) -> str:
    epochs = [epoch for run in runs for epoch in run["epochs"]]
    undisturbed = [epoch for epoch in epochs if not epoch["flags"]]
    return f"{fmean(e['seconds'] for e in undisturbed or epochs):.1f}" + "*" * (not undisturbed)
