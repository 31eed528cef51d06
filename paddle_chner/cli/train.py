"""`chner train`: any recipe on your own files."""

import argparse
from pathlib import Path

from paddle_chner import api
from paddle_chner.cli import arguments, printing


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(commands, "train", run, "train a model on your own annotations")
    parser.add_argument("recipe", metavar="RECIPE", help="fast, best, joint... or a YAML file")
    parser.add_argument("--train", type=Path, required=True, metavar="FILE")
    parser.add_argument("--dev", type=Path, metavar="FILE", help="default: a tenth of --train")
    parser.add_argument("--test", type=Path, metavar="FILE", help="scored once, at the end")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the run's folder")
    parser.add_argument("--init", type=Path, metavar="MODEL", help="start from a trained model")
    arguments.add_reading(parser)
    arguments.add_training(parser)


def run(options: argparse.Namespace) -> None:
    from paddle_chner.runs import as_predicted, kept_epoch

    train, dev, test = (
        path and api.read(path, options.format, options.encoding)
        for path in (options.train, options.dev, options.test)
    )
    metrics = api.train(
        options.recipe,
        train,
        dev,
        test,
        out=options.out,
        overrides=arguments.overrides(options),
        init=options.init,
        **arguments.training_options(options),
    )
    best = kept_epoch(metrics)
    print(f"Kept epoch {best['epoch']} of {len(metrics['epochs'])}, in {options.out}")
    for name, record in (("dev", best), ("test", metrics)):
        if score := as_predicted(record, name):
            print(f"\n{printing.score_table(score, name)}")
