"""`chner joint` and `chner glyph`: train a paper's models on a corpus and print its table."""

import argparse
import shlex
from pathlib import Path

from paddle_chner.cli import arguments
from paddle_chner.progress import log

_PAPERS = {
    "joint": ("train ERNIE and ERNIE-Joint, and print the paper's table", ["plain", "joint"]),
    "glyph": (
        "train the glyph models, and print the paper's table",
        ["bilstm-crf", "strided", "glynn"],
    ),
}


def register(commands: arguments.Commands) -> None:
    for paper, (summary, models) in _PAPERS.items():
        parser = arguments.add_command(commands, paper, run, summary)
        parser.set_defaults(paper=paper)
        parser.add_argument(
            "--dataset",
            default="weibo",
            help="weibo (the default), weibo-nam, msra, msra-sighan, resume, cluener, "
            "ontonotes or sample",
        )
        parser.add_argument(
            "--models",
            nargs="+",
            default=models,
            metavar="RECIPE",
            help=f"shipped recipes or YAML files (default: {' '.join(models)})",
        )
        parser.add_argument(
            "--seeds", type=arguments.positive, default=1, metavar="N", help="runs of each model"
        )
        parser.add_argument(
            "--data-dir", type=Path, metavar="DIR", help="the corpora (default: $CHNER_DATA)"
        )
        parser.add_argument(
            "--out",
            type=Path,
            default=Path("runs"),
            metavar="DIR",
            help="runs go to DIR/DATASET/MODEL/seed-N (default: runs)",
        )
        arguments.add_training(parser)


def run(options: argparse.Namespace) -> None:
    from paddle_chner.data.corpora import load_corpus
    from paddle_chner.experiments.tables import render, table_for
    from paddle_chner.experiments.trials import choose_models, run_trials
    from paddle_chner.training.recording import Options

    if (options.paper, options.dataset) == ("glyph", "msra"):
        log.info("The glyph paper's MSRA is the SIGHAN split: using msra-sighan.")
        options.dataset = "msra-sighan"
    models = choose_models(options.models, options.dataset, arguments.overrides(options))
    corpus = load_corpus(options.dataset, options.data_dir)
    training = Options(**arguments.training_options(options))
    results = run_trials(models, corpus, options.seeds, options.out, training)
    table = table_for(options.paper, corpus.name)
    print(f"{table.title}\n\n{render(table, results)}")
    log.info("\nFor the curves: chner board %s", shlex.quote(str(options.out / corpus.name)))
