"""`chner predict`: tag a string, a file or a pipe."""

import argparse
import itertools
from pathlib import Path

from paddle_chner import api
from paddle_chner.cli import arguments
from paddle_chner.errors import ChnerError


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(commands, "predict", run, "find the entities in raw text")
    parser.add_argument("model", type=Path, metavar="MODEL", help="a run's or a model's folder")
    parser.add_argument(
        "file", type=Path, nargs="?", metavar="FILE", help="default: standard input"
    )
    parser.add_argument("--text", help="tag this string instead")
    parser.add_argument(
        "--format",
        help="lines (a text on each), document (all one text), jsonl, or any annotated format "
        "(default: recognised from the content)",
    )
    arguments.add_encoding(parser)
    parser.add_argument(
        "--to",
        choices=["jsonl", "conll", "terminal", "html"],
        default="jsonl",
        help="default: jsonl",
    )
    arguments.add_output(parser)
    arguments.add_device(parser)


def run(options: argparse.Namespace) -> None:
    from paddle_chner.inference.inputs import read_groups
    from paddle_chner.inference.outputs import OUTPUTS

    path = None if options.file == Path("-") else options.file
    if options.text is None:
        groups = read_groups(path, options.format, options.encoding)
        if path:  # so that a bad file is reported before the model is loaded
            groups = itertools.chain(list(itertools.islice(groups, 1)), groups)
    elif path:
        raise ChnerError("give either FILE or --text")
    elif any("\ud800" <= character <= "\udfff" for character in options.text):
        raise ChnerError("--text is not valid in the terminal's encoding; put it in a file")
    else:
        groups = iter([[{"text": options.text}]])

    output = OUTPUTS[options.to]
    with arguments.open_output(options.out, path) as file:
        recognizer = api.load(options.model, options.device)
        file.write(output.opening)
        for records in groups:
            found = recognizer.stream(record["text"] for record in records)
            for record, entities in zip(records, found, strict=True):
                file.write(output.render(record, entities))
                file.flush()
