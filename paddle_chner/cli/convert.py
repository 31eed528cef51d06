"""`chner convert`: from any format that we read to any that we write."""

import argparse
from pathlib import Path

from paddle_chner import api
from paddle_chner.cli import arguments


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(commands, "convert", run, "write annotations in another format")
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--to",
        default="jsonl",
        help="jsonl (the default), doccano, tsv, or columns: bio, bioes, bmes, bilou",
    )
    parser.add_argument(
        "--drop-overlaps",
        action="store_true",
        help="where tags cannot hold two overlapping entities, keep the longer",
    )
    arguments.add_output(parser)
    arguments.add_reading(parser)


def run(options: argparse.Namespace) -> None:
    from paddle_chner.data.formats.writers import render

    sentences = api.read(options.file, options.format, options.encoding)
    with arguments.open_output(options.out, options.file) as file:
        file.writelines(render(sentences, options.to, options.drop_overlaps))
