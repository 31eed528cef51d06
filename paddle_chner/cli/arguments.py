"""Arguments that several commands share."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from paddle_chner.config import Settings
    from paddle_chner.training.trainer import Options

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(
    commands: Commands, name: str, run: Callable[[argparse.Namespace], None], summary: str
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(run=run)
    return parser


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_device(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--device", default="auto", help="auto (the default), cpu, gpu or gpu:N")


def add_training(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoder",
        metavar="NAME|DIR",
        help="one of PaddleNLP's names, an owner/name on huggingface.co, or a folder",
    )
    parser.add_argument(
        "-o",
        dest="overrides",
        metavar="SECTION.KEY=VALUE",
        action="append",
        default=[],
        help="change a setting of the recipe, as in -o train.epochs=1; may be repeated",
    )
    add_device(parser)
    parser.add_argument(
        "--keep-optimizer",
        action="store_true",
        help="keep the last checkpoint, so that more epochs can be added later",
    )
    parser.add_argument(
        "--checkpoint-seconds",
        type=float,
        default=180,
        metavar="N",
        help="time between checkpoints inside an epoch (default: %(default)s)",
    )


def overrides(options: argparse.Namespace) -> Settings:
    from paddle_chner.config import parse_overrides

    encoder = {"encoder.name": options.encoder} if options.encoder else {}
    return parse_overrides(options.overrides) | encoder


def training_options(options: argparse.Namespace) -> Options:
    from paddle_chner.training.trainer import Options

    return Options(options.device, options.keep_optimizer, options.checkpoint_seconds)
