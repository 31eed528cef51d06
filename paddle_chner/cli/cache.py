"""`chner cache`: see and clear what is kept between runs."""

import argparse

from paddle_chner.cli import arguments


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(commands, "cache", run, "show or clear the cache")
    parser.add_argument(
        "--clear",
        nargs="?",
        const="features",
        choices=["features", "autoencoders", "corpora"],
        help="delete one section (default: features)",
    )


def run(options: argparse.Namespace) -> None:
    from paddle_chner import cache

    if options.clear:
        cache.clear(options.clear)
    print(cache.summary())
