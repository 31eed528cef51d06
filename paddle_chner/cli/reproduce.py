"""`chner reproduce`: run whatever one of the papers' tables still needs, and print it."""

import argparse

from paddle_chner.cli import arguments
from paddle_chner.errors import ChnerError


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(commands, "reproduce", run, "regenerate a paper's table")
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument(
        "table", nargs="?", metavar="TABLE", help="a name from --list, or a YAML file"
    )
    which.add_argument("--list", action="store_true", help="name the tables and figures")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--dry-run", action="store_true", help="estimate the time that it would take")
    mode.add_argument("--report-only", action="store_true", help="print what has been run so far")
    arguments.add_slice(parser)
    arguments.add_style(parser)
    arguments.add_trials(parser, seeds=3)
    arguments.add_training(parser)


def run(options: argparse.Namespace) -> None:
    from paddle_chner.experiments.specs import load_table, shipped_tables

    if options.list:
        print("\n".join(f"{name:<28}{load_table(name).title}" for name in shipped_tables()))
        return
    table = load_table(options.table)

    from paddle_chner.experiments.counts import count_sheet
    from paddle_chner.experiments.report import report
    from paddle_chner.experiments.reproduction import Reproduction
    from paddle_chner.experiments.sheets import render
    from paddle_chner.training.recording import Options

    training = Options(**arguments.training_options(options))
    if table.kind == "counts":
        work = Reproduction(table, options.data_dir, None)
        print(render(count_sheet(table, work.corpora), options.to))
    else:
        work = Reproduction(table, options.data_dir, options.sentences)
        work.plan(arguments.overrides(options), options.seeds, options.out)
        if options.dry_run:
            print(render(work.estimate(training), options.to))
        else:
            if not options.report_only:
                work.run(training)
            print(report(table, work.results(), options.to))
    if work.failures:
        raise ChnerError(f"the table is incomplete: {', '.join(work.failures)} failed; see above")
