"""Keep the documents' tables equal to the records under results/.

python -m tools.publish runs/weibo/bert/seed-1 ...   copy finished runs' records, then refresh
python -m tools.publish                              refresh

A table stands between `<!-- results PAPER DATASET MODEL... -->` or `<!-- benchmark JOB... -->`
and `<!-- end -->`.
"""

import re
import shutil
import sys
from pathlib import Path

from paddle_chner.experiments.sheets import render_body
from paddle_chner.experiments.specs import table_for
from paddle_chner.experiments.tables import Result, score_sheet
from paddle_chner.runs import Run, find_runs
from paddle_chner.storage import read_json
from tools.benchmark.jobs import JOBS
from tools.benchmark.summary import summary

ROOT = Path(__file__).parent.parent
RESULTS = ROOT / "results"
DOCUMENTS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_TABLE = re.compile(r"(<!-- (results|benchmark) (.+?) -->\n).*?(<!-- end -->)", re.S)


def refreshed(document: str) -> str:
    def fill(match: re.Match[str]) -> str:
        table = _results if match[2] == "results" else _benchmark
        return f"{match[1]}{table(*match[3].split())}\n{match[4]}"

    return _TABLE.sub(fill, document)


def _results(paper: str, dataset: str, *models: str) -> str:
    results = [Result(model, find_runs(RESULTS / dataset / model)) for model in models]
    return render_body(score_sheet(table_for(paper, dataset), results), "markdown")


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
