"""`chner export`: a model as ONNX or for Paddle Inference."""

import argparse
from pathlib import Path

from paddle_chner import api
from paddle_chner.cli import arguments, printing


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(commands, "export", run, "convert a model for deployment")
    parser.add_argument("model", type=Path, metavar="MODEL", help="a run's or a model's folder")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--to", choices=["onnx", "paddle"], default="onnx", help="default: onnx")
    parser.add_argument("--int8", action="store_true", help="ONNX only: smaller and faster")
    parser.add_argument(
        "--dev", type=Path, metavar="FILE", help="to check the export on (default: the run's dev)"
    )
    arguments.add_reading(parser)
    arguments.add_json(parser)


def run(options: argparse.Namespace) -> None:
    dev = options.dev and api.read(options.dev, options.format, options.encoding)
    report = api.export(options.model, options.out, to=options.to, int8=options.int8, dev=dev)
    if options.json:
        print(printing.as_json(report))
        return
    print(
        f"Exported to {options.out}\n"
        f"In {report['texts']} texts the model finds {report['model_entities']} entities and the "
        f"export {report['export_entities']}, of which {report['shared_entities']} are the same."
    )
    if "model_f1" in report:
        before, after = report["model_f1"], report["export_f1"]
        print(f"Dev F1: {before:.2f} before, {after:.2f} after ({after - before:+.2f})")
    else:
        print("Those are the bundled sample's texts. To measure F1, pass --dev.")
