"""python -m tools.benchmark [JOB[:CORPUS]...] [--rounds N] [--record DIR]"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from paddle_chner import environment
from paddle_chner.storage import write_json
from tools.benchmark.harness import ENCODER, WORKSHOP, race
from tools.benchmark.jobs import JOBS
from tools.benchmark.summary import summary

_PEERS = ("torch", "transformers", "pytorch-crf", "onnxruntime", "seqeval")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time every job, or some, beside its peers.")
    parser.add_argument("jobs", nargs="*", metavar="JOB[:CORPUS]", help=", ".join(JOBS))
    parser.add_argument("--rounds", type=int, help="timed, after one to warm up")
    parser.add_argument("--record", type=Path, metavar="DIR", help="also save each job's rows")
    options = parser.parse_args()
    asked = [choice.partition(":") for choice in options.jobs or JOBS]
    if unknown := {name for name, _, _ in asked}.difference(JOBS):
        parser.error(f"no job named {min(unknown)!r}")

    described, records = environment.describe(_PEERS), []
    with tempfile.TemporaryDirectory() as os.environ[WORKSHOP]:
        for name, _, chosen in asked:
            for corpus in [chosen] if chosen else JOBS[name].corpora:
                rounds = options.rounds or JOBS[name].rounds
                command = f"python -m tools.benchmark {name}:{corpus} --rounds {rounds}"
                record = {"job": name, "corpus": corpus, "command": command, "encoder": ENCODER}
                record |= described | {"rows": race(JOBS[name].make(corpus, rounds + 1))}
                print(summary([record], "plain").partition("\n")[2], file=sys.stderr)
                records.append(record)
                if options.record:
                    write_json(options.record / f"{name}-{corpus}.json", record)
    print(summary(records, "simple"))


if __name__ == "__main__":
    main()
