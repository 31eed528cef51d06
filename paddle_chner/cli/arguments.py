"""Arguments that several commands share."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO, TypeAlias

from paddle_chner.errors import ChnerError

if TYPE_CHECKING:
    from paddle_chner.config import Settings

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


def add_reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        help="conll, tsv, word-tag, ontonotes, jsonl, tokens, cluener, doccano, label-studio or "
        "brat (default: recognised from the content)",
    )
    add_encoding(parser)


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", help="needed only if not UTF-8, UTF-16 or GBK")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="FILE", help="default: standard output")


@contextmanager
def open_output(path: Path | None, source: Path | None) -> Iterator[TextIO]:
    """A file appears only once it is whole, and never in place of the input."""
    from paddle_chner.storage import replacing

    if path is None:
        yield sys.stdout
        return
    if source and path.exists() and path.samefile(source):
        raise ChnerError(f"--out {path} is the input file; choose another")
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        yield file


def add_encoder(parser: argparse.ArgumentParser, purpose: str = "the pretrained encoder") -> None:
    parser.add_argument(
        "--encoder",
        metavar="NAME|DIR",
        help=f"{purpose}: one of PaddleNLP's names, an owner/name on huggingface.co, or a folder",
    )


def add_recipe_changes(parser: argparse.ArgumentParser) -> None:
    add_encoder(parser)
    parser.add_argument("--font", metavar="FILE", help="for glyphs (default: Noto Sans CJK SC)")
    parser.add_argument(
        "-o",
        dest="overrides",
        metavar="SECTION.KEY=VALUE",
        action="append",
        default=[],
        help="change a setting of the recipe, as in -o train.epochs=1; may be repeated",
    )


def add_trials(parser: argparse.ArgumentParser, seeds: int) -> None:
    parser.add_argument(
        "--seeds",
        type=positive,
        default=seeds,
        metavar="N",
        help="runs of each model (%(default)s)",
    )
    parser.add_argument(
        "--data-dir",
        type=Path,
        metavar="DIR",
        help="the corpora (default: $CHNER_DATA or the cache)",
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("runs"),
        metavar="DIR",
        help="runs go to DIR/DATASET/MODEL/seed-N (default: runs)",
    )


def add_slice(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sentences", type=positive, metavar="N", help="use the first N of each split"
    )


def add_style(parser: argparse.ArgumentParser) -> None:
    styles = ["terminal", "markdown", "latex", "csv", "html"]
    parser.add_argument("--to", choices=styles, default="terminal", help="default: terminal")


def add_training(parser: argparse.ArgumentParser) -> None:
    add_recipe_changes(parser)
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

    sources = {"encoder.name": options.encoder, "glyphs.font": options.font}
    return parse_overrides(options.overrides) | {key: v for key, v in sources.items() if v}


def training_options(options: argparse.Namespace) -> dict[str, Any]:
    return {key: vars(options)[key] for key in ("device", "keep_optimizer", "checkpoint_seconds")}
