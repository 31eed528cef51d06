"""Time the `fast` recipe from a cold cache, beside the paper's fine-tuning in PyTorch.

python -m tools.time_to_model --out DIR [--seeds 3] [--record FILE]

Ours is the whole command. The peer's time is that of its training steps alone, worked out from
its speed on batches grouped by length, so it pays for no start-up, scoring or saving.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tabulate import tabulate

from paddle_chner import environment
from paddle_chner.config import load_recipe
from paddle_chner.data.corpora import load_corpus
from paddle_chner.storage import write_json
from tools.benchmark.harness import ENCODER, WORKSHOP, race
from tools.benchmark.jobs import JOBS


def our_seconds(seed: int, out: Path) -> float:
    command = [sys.executable, "-m", "paddle_chner", "joint", "--models", "fast", "--out", str(out)]
    command += ["--dataset", "weibo", "--encoder", ENCODER, "-o", f"train.seed={seed}"]
    with tempfile.TemporaryDirectory() as cache:
        start = time.perf_counter()
        subprocess.run(command, env=os.environ | {"CHNER_CACHE": cache}, check=True)
        return time.perf_counter() - start


def peer_seconds() -> float:
    job = JOBS["fine-tuning-grouped"]
    with tempfile.TemporaryDirectory() as os.environ[WORKSHOP]:
        _, peer = race(job.make("weibo", job.rounds + 1))
    characters = sum(len(sentence.text) for sentence in load_corpus("weibo").train)
    return load_recipe("plain").train.epochs * characters / peer["characters_per_second"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the fast recipe from a cold cache.")
    parser.add_argument("--out", type=Path, required=True, help="a new folder for the runs")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--record", type=Path, metavar="FILE")
    options = parser.parse_args()
    options.out.mkdir(parents=True)  # a finished run would take no time
    peer, rows = peer_seconds(), []
    for seed in range(1, options.seeds + 1):
        ours = our_seconds(seed, options.out)
        times = {"our seconds": round(ours), "peer's seconds": round(peer)}
        rows.append({"seed": seed, **times, "we are faster by": f"{peer / ours:.1f}×"})
    print(tabulate(rows, "keys"))
    if options.record:
        described = environment.describe(("torch", "transformers"))
        write_json(options.record, {**described, "encoder": ENCODER, "rows": rows})


if __name__ == "__main__":
    main()
