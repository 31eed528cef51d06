"""From runs to a table: our rows above the paper's, in the paper's columns."""

from collections.abc import Callable, Sequence
from statistics import fmean, stdev
from typing import Any, NamedTuple

from paddle_chner.errors import ChnerError
from paddle_chner.evaluation.scores import MEASURES, Score, micro_average
from paddle_chner.evaluation.significance import paired_bootstrap, welch
from paddle_chner.experiments.sheets import Sheet
from paddle_chner.experiments.specs import Table
from paddle_chner.runs import Metrics

Runs = Sequence[Metrics]  # one model's seeds
CURVES: dict[str, Callable[[dict[str, Any]], float]] = {
    "seconds": lambda epoch: epoch["seconds"],
    "loss": lambda epoch: epoch["loss"],
    "dev loss": lambda epoch: epoch["dev_loss"],
    "dev F1": lambda epoch: epoch["dev"]["f1"],
    "test F1": lambda epoch: epoch["test"]["f1"],
}
_LABEL_SUFFIXES = {"named": ".NAM", "nominal": ".NOM", "overall": ""}
_TITLES = {
    "bert": "BERT",
    "ernie": "ERNIE",
    "bigru-crf": "BiGRU-CRF",
    "joint": "Joint",
    "fast": "fast",
    "best": "best",
    "bilstm-crf": "BiLSTM-CRF",
    "strided": "Strided",
    "glynn": "GLYNN",
    "glynn-dropout": "GLYNN + dropout .5",
}
_FLAGGED = "* Resumed, paused or short of CPU: do not compare this time."
_MIXED = "These runs had different hardware or thread counts: do not compare their times."
_BOOTSTRAP = "† A paired bootstrap over test sentences, which ignores the spread over seeds."


class Result(NamedTuple):
    name: str  # the model's folder
    runs: list[Metrics]
    verdict: str = ""

    @property
    def title(self) -> str:
        model, *overrides = self.name.split("+")
        encoder, _, recipe = model.partition("-")
        if encoder in ("bert", "ernie") and recipe in _TITLES:
            model = f"{_TITLES[encoder]}-{_TITLES[recipe]}"
        return " ".join([_TITLES.get(model, model), *overrides])

    @property
    def f1s(self) -> list[float]:
        return [run["test"]["f1"] for run in self.runs]


def score_sheet(table: Table, results: Sequence[Result]) -> Sheet:
    """A p-value compares a row with the first."""
    runs = [run for result in results for run in result.runs]
    if len({run["checksums"]["test"] for run in runs}) > 1:
        raise ChnerError(
            "these runs were scored on different test data, so they cannot be compared"
        )
    # Only argmax can leave the stray tags that make the strict score differ.
    columns = [*table.columns, *["strict F1"] * any("test_strict" in run for run in runs)]
    columns += ["s/epoch", "seeds", *["verdict"] * any(result.verdict for result in results)]
    ours = [[r.title, *(_cell(column, r, results[0]) for column in columns)] for r in results]
    theirs = [
        [f"{row.name} (paper)", *(_published(row.published.get(column, "")) for column in columns)]
        for row in table.rows
        if row.published
    ]
    headers = ["Model", *(column.replace("f1", "F1") for column in columns)]
    return Sheet(table.title, headers, ours + theirs, _notes(table, ours, results))


def curve_sheet(table: Table, results: Sequence[Result]) -> Sheet:
    """A figure's points: a line for each epoch, as means over seeds."""
    if unknown := set(table.columns) - CURVES.keys():
        raise ChnerError(f"no curve named {min(unknown)!r}; choose from {', '.join(CURVES)}")
    rows = []
    for result in results:
        if not result.runs:
            rows.append([result.title, "not run"])
        for epochs in zip(*(run["epochs"] for run in result.runs), strict=False):
            cells = (
                _seconds(epochs) if column == "seconds" else spread([*map(CURVES[column], epochs)])
                for column in table.columns
            )
            dataset = result.runs[0]["dataset"]
            rows.append([result.title, dataset, str(epochs[0]["epoch"]), *cells, str(len(epochs))])
    headers = ["Model", "corpus", "epoch", *table.columns, "seeds"]
    rows = [row + [""] * (len(headers) - len(row)) for row in rows]
    return Sheet(table.title, headers, rows, _notes(table, rows, results))


def _notes(table: Table, rows: list[list[str]], results: Sequence[Result]) -> list[str]:
    marks = {cell[-1:] for row in rows for cell in row[1:]}
    notes = [note for note in (_FLAGGED, _BOOTSTRAP) if note[0] in marks]
    runs = (run for result in results for run in result.runs)
    timed = (run for run in runs if not all(epoch["flags"] for epoch in run["epochs"]))
    if len({str(where["hardware"]) for run in timed for where in run["environments"]}) > 1:
        notes.append(_MIXED)
    return [*notes, table.note] if table.note else notes


def _published(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.2f}"


def _cell(column: str, result: Result, first: Result) -> str:
    runs, f1s = result.runs, result.f1s
    match column:
        case "verdict":
            return result.verdict
        case "seeds":
            return str(len(runs))
        case _ if not runs:
            return "-"
        case "mean":
            return f"{fmean(f1s):.2f}"
        case "std":
            return f"{stdev(f1s):.2f}" if len(f1s) > 1 else "-"
        case "max":
            return f"{max(f1s):.2f}"
        case "p-value":
            return "-" if result is first else _p_value(result, first)
        case "strict F1":
            return spread([(run.get("test_strict") or run["test"])["f1"] for run in runs])
        case "s/epoch":
            return _seconds([epoch for run in runs for epoch in run["epochs"]])
    return spread([_measure(column, run["test"]) for run in runs])


def _measure(column: str, score: Score) -> float:
    if column in MEASURES:
        return score[column]
    if (suffix := _LABEL_SUFFIXES.get(column)) is None:
        raise ChnerError(f"no column named {column!r}")
    return micro_average(row for name, row in score["labels"].items() if name.endswith(suffix))[
        "f1"
    ]


def spread(values: Sequence[float]) -> str:
    return f"{fmean(values):.2f}" + (f" ± {stdev(values):.2f}" if len(values) > 1 else "")


def _p_value(result: Result, first: Result) -> str:
    counts = [run.get("test_counts", "") for run in (*result.runs, *first.runs)]
    if len(result.runs) == len(first.runs) == 1 and all(counts):
        return f"{paired_bootstrap(*counts):.4f}†"
    p = welch(result.f1s, first.f1s)
    return "-" if p is None else f"{p:.4f}"


def _seconds(epochs: Sequence[dict[str, Any]]) -> str:
    """The mean of the undisturbed epochs or, marked, of all."""
    undisturbed = [epoch for epoch in epochs if not epoch["flags"]]
    return f"{fmean(e['seconds'] for e in undisturbed or epochs):.1f}" + "*" * (not undisturbed)
