"""`chner compare`: the test scores of any runs, with their statistics."""

import argparse
from pathlib import Path

from paddle_chner.cli import arguments
from paddle_chner.errors import ChnerError


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(commands, "compare", run, "compare runs' test scores")
    parser.add_argument(
        "folders",
        type=Path,
        nargs="+",
        metavar="RUN_DIR",
        help="a run, or a folder of seed-N runs; the first is the baseline",
    )
    arguments.add_style(parser)


def run(options: argparse.Namespace) -> None:
    from paddle_chner.experiments.report import report
    from paddle_chner.experiments.specs import Table
    from paddle_chner.experiments.tables import Result
    from paddle_chner.runs import find_runs

    results: dict[Path, Result] = {}
    for folder in (path.resolve() for path in options.folders):
        runs = find_runs(folder)
        if not runs or not all(run["test"] for run in runs):
            raise ChnerError(f"{folder} holds no finished run with a test score")
        model = folder.parent if folder.name.startswith("seed-") else folder
        seeds = results.setdefault(model, Result(model.name, [])).runs
        seeds += [run for run in runs if run not in seeds]
    table = Table(title="Test F1", columns=("mean", "std"))
    print(report(table, list(results.values()), options.to))
