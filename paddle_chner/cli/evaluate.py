"""`chner evaluate`: scores, and what kinds of error lie behind them."""

import argparse
from pathlib import Path
from typing import Any

from paddle_chner import api
from paddle_chner.cli import arguments, printing
from paddle_chner.text import one_line


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(commands, "evaluate", run, "score a model or its predictions")
    parser.add_argument("--gold", type=Path, required=True, metavar="FILE")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--model", type=Path, nargs="+", metavar="MODEL", help="several vote")
    source.add_argument("--pred", type=Path, metavar="FILE", help="predictions, in any format")
    parser.add_argument(
        "--train", type=Path, metavar="FILE", help="for recall on seen and unseen entities"
    )
    parser.add_argument(
        "--examples", type=int, default=5, metavar="N", help="of each kind of error"
    )
    arguments.add_reading(parser)
    arguments.add_json(parser)
    arguments.add_device(parser)


def run(options: argparse.Namespace) -> None:
    result = api.evaluate(
        api.read(options.gold, options.format, options.encoding),
        model=options.model,
        predictions=options.pred and api.read(options.pred),
        train=options.train and api.read(options.train, options.format, options.encoding),
        examples=options.examples,
        device=options.device,
    )
    if options.json:
        print(printing.as_json(result))
        return
    print(printing.score_table(result))
    if "seen" in result:
        print("\nRecall on entities")
        for name in ("seen", "unseen"):
            part = result[name]
            print(
                f"  {name} in training: {part['recall']:.2f} ({part['correct']} of {part['gold']})"
            )
    for kind, errors in result["errors"].items():
        print(f"\n{kind.capitalize()} errors: {errors['count']}")
        for example in errors["examples"]:
            print(one_line(_describe(example)))


def _describe(example: dict[str, Any]) -> str:
    sides = [
        f"{side} [{entity['text']} {entity['label']}]"
        for side in ("gold", "predicted")
        if (entity := example[side])
    ]
    place = f"line {example['line']}: " if example["line"] else ""
    return f"  {place}{', '.join(sides)} in {example['context']}"
