"""`chner predict`: tag a string, a file or a pipe."""

import argparse
import itertools
from pathlib import Path

from paddle_chner import api
from paddle_chner.cli import arguments
from paddle_chner.errors import ChnerError


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(commands, "predict", run, "find the entities in raw text")
    parser.usage = "%(prog)s [options] MODEL [MODEL ...] [FILE]"
    parser.add_argument(
        "paths",
        type=Path,
        nargs="+",
        metavar="MODEL",
        help="a run's folder, a model's or an export; several vote. "
        "The last may be the FILE to tag (default: standard input)",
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

    models = options.paths
    path = models.pop() if len(models) > 1 and not _holds_a_model(models[-1]) else None
    path = None if path == Path("-") else path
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
        recognizer = api.load(models, options.device)
        file.write(output.opening)
        for records in groups:
            found = recognizer.stream(record["text"] for record in records)
            for record, entities in zip(records, found, strict=True):
                file.write(output.render(record, entities))
                file.flush()


def _holds_a_model(path: Path) -> bool:
    """The only folders that can be tagged are BRAT's."""
    return path.is_dir() and not any(path.rglob("*.ann"))
