"""python -m tools.benchmark JOB [--dataset NAME] [--rounds N] [--record FILE]"""

import argparse
import sys
from pathlib import Path

from tabulate import tabulate

from paddle_chner import environment
from paddle_chner.storage import write_json
from tools.benchmark import jobs
from tools.benchmark.harness import ENCODER, race


def main() -> None:
    parser = argparse.ArgumentParser(description="Time a job beside its peers.")
    parser.add_argument("job", choices=["fine-tuning", "strided", "glynn", "prediction"])
    parser.add_argument("--dataset", default="weibo")
    parser.add_argument("--rounds", type=int, default=5, help="timed, after one to warm up")
    parser.add_argument("--record", type=Path, metavar="FILE", help="also save the rows as JSON")
    options = parser.parse_args()
    if options.job == "fine-tuning":
        job = jobs.fine_tuning(options.dataset, options.rounds + 1)
    elif options.job == "prediction":
        job = jobs.prediction(options.dataset, options.rounds + 1)
    else:
        job = jobs.glyph_training(options.job, options.dataset, options.rounds + 1)
    described = environment.describe(peers=("torch", "transformers", "pytorch-crf"))
    rows = race(job)
    print(tabulate(rows, headers="keys"))
    if options.record:
        command = " ".join(["python -m tools.benchmark", *sys.argv[1:]])
        write_json(
            options.record, {"command": command, "encoder": ENCODER, **described, "rows": rows}
        )


if __name__ == "__main__":
    main()
