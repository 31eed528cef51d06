"""The `chner` command. Commands import what they need when they run, so `--help` is instant."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence

from paddle_chner.cli import (
    board,
    cache,
    compare,
    convert,
    doctor,
    evaluate,
    export,
    glyphs,
    inspect,
    papers,
    predict,
    reproduce,
    train,
)
from paddle_chner.errors import ChnerError
from paddle_chner.progress import log
from paddle_chner.text import printable


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="chner", description="Chinese named-entity recognition on PaddlePaddle."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (
        papers,
        reproduce,
        compare,
        board,
        inspect,
        convert,
        train,
        predict,
        evaluate,
        export,
        glyphs,
        cache,
        doctor,
    ):
        module.register(commands)
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # whatever the locale, as JSON requires
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    try:
        options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has all it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ChnerError, OSError) as error:
        print(f"chner: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("chner: stopped. A training command carries on if run again.", file=sys.stderr)
        return 130
    return 0
