"""Keep the documents' tables equal to the records under results/.

python -m tools.publish runs/weibo/bert/seed-1 ...   copy finished runs' records, then refresh
python -m tools.publish                              refresh

A table stands between one of these comments and `<!-- end -->`:

    <!-- results PAPER DATASET MODEL... -->    test scores, beside the paper's
    <!-- curves FIGURE DATASET MODEL... -->    a figure's points
    <!-- screening RECIPE DATASET... -->       dev scores of a recipe and of changes to it
    <!-- benchmark JOB... -->
    <!-- rows NAME -->                         the "rows" of results/NAME.json
"""

import re
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from tabulate import tabulate

from paddle_chner.experiments.sheets import render_body
from paddle_chner.experiments.specs import load_table, table_for
from paddle_chner.experiments.tables import Result, curve_sheet, score_sheet, spread
from paddle_chner.runs import Run, find_runs, kept_epoch
from paddle_chner.storage import read_json
from tools.benchmark.jobs import JOBS
from tools.benchmark.summary import summary

ROOT = Path(__file__).parent.parent
RESULTS = ROOT / "results"
DOCUMENTS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_TABLE = re.compile(r"(<!-- (?!end )(\w+) (.+?) -->\n).*?(<!-- end -->)", re.S)


def refreshed(document: str) -> str:
    def fill(match: re.Match[str]) -> str:
        makers: dict[str, Callable[..., str]] = {
            "results": _results,
            "curves": _curves,
            "screening": _screening,
            "benchmark": _benchmark,
            "rows": _rows,
        }
        table = makers[match[2]]
        return f"{match[1]}{table(*match[3].split())}\n{match[4]}"

    return _TABLE.sub(fill, document)


def _results(paper: str, dataset: str, *models: str) -> str:
    return render_body(score_sheet(table_for(paper, dataset), _runs(dataset, models)), "markdown")


def _curves(figure: str, dataset: str, *models: str) -> str:
    return render_body(curve_sheet(load_table(figure), _runs(dataset, models)), "markdown")


def _runs(dataset: str, models: Sequence[str]) -> list[Result]:
    return [Result(model, find_runs(RESULTS / dataset / model)) for model in models]


def _screening(recipe: str, *datasets: str) -> str:
    """A folder is named after the recipe and its overrides, as in `fast+context=null`."""
    rows: dict[str, dict[str, str]] = {}
    for dataset in datasets:
        for folder in (RESULTS / "screening" / dataset).glob(f"{recipe}*"):
            f1s = [kept_epoch(run)["dev"]["f1"] for run in find_runs(folder)]
            rows.setdefault(folder.name, {})[dataset] = spread(f1s)
    lines = (
        [f"`{name.replace('+', ' -o ')}`", *(rows[name].get(dataset, "") for dataset in datasets)]
        for name in sorted(rows)
    )
    return tabulate(lines, ["Dev F1", *datasets], "pipe", disable_numparse=True)


def _rows(name: str) -> str:
    return tabulate(read_json(RESULTS / f"{name}.json")["rows"], "keys", "pipe", floatfmt=".2f")


def _benchmark(*jobs: str) -> str:
    names = (f"{job}-{corpus}.json" for job in jobs for corpus in JOBS[job].corpora)
    return summary((read_json(RESULTS / "benchmarks" / name) for name in names), "pipe")


def main(folders: list[Path]) -> None:
    for folder in folders:
        run = Run(folder)
        if not (run.read_metrics() or {}).get("finished"):
            sys.exit(f"{folder} is not a finished run")
        record = RESULTS.joinpath(*folder.resolve().parts[-3:])
        record.mkdir(parents=True, exist_ok=True)
        shutil.copy(run.metrics_file, record)
    for path in DOCUMENTS:
        path.write_text(refreshed(path.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
