"""Time and memory of whole commands on Weibo, and on ten copies of it.

python -m tools.scaling [--record FILE]

The encoder is narrow and random, which is quick and leaves any growth elsewhere plain to see.
Memory is the peak outside mapped files, and time is the processor's.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from tabulate import tabulate

import paddle_chner
from paddle_chner import environment
from paddle_chner.data.corpora import load_corpus
from paddle_chner.storage import write_json
from tools.random_ernie import write_random_ernie

_NARROW = {
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 4,
    "num_attention_heads": 2,
}


def measure(arguments: list[str], folder: Path) -> tuple[float, float]:
    """Seconds and GB."""
    command, quiet = [sys.executable, "-m", "paddle_chner", *arguments], subprocess.DEVNULL
    own_cache = os.environ | {"CHNER_CACHE": str(folder / "cache")}
    process = psutil.Popen(command, cwd=folder, env=own_cache, stdout=quiet, stderr=quiet)
    peak = 0
    while process.status() != psutil.STATUS_ZOMBIE:
        memory = process.memory_info()
        peak = max(peak, memory.rss - memory.shared)
        time.sleep(0.02)
    seconds = sum(process.cpu_times()[:2])
    if process.wait():
        raise subprocess.CalledProcessError(process.returncode, command)
    return round(seconds, 1), round(peak / 1e9, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time and memory at ten times the corpus.")
    parser.add_argument("--record", type=Path, metavar="FILE")
    options = parser.parse_args()
    training = ["--train", "train.jsonl", "--dev", "dev.jsonl", "-o", "train.epochs=1"]
    training += ["--encoder", "./encoder"]
    jobs = {
        "train joint": ["train", "joint", *training, "--out", "joint"],
        "train glynn": [
            "train",
            "glynn",
            *training,
            "--out",
            "glynn",
            "-o",
            "glyphs.autoencoder_epochs=0",
        ],
        "predict": ["predict", "joint", "train.jsonl"],
        "evaluate": ["evaluate", "--gold", "train.jsonl", "--model", "joint"],
    }
    weibo = load_corpus("weibo")
    rows: dict[str, dict[str, object]] = {name: {"command": name} for name in jobs}
    for copies in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            write_random_ernie(Path(folder, "encoder"), **_NARROW)
            paddle_chner.write([*weibo.train] * copies, Path(folder, "train.jsonl"))
            paddle_chner.write([*weibo.dev] * copies, Path(folder, "dev.jsonl"))
            for name, arguments in jobs.items():
                seconds, gigabytes = measure(arguments, Path(folder))
                rows[name] |= {f"seconds, {copies}×": seconds, f"GB, {copies}×": gigabytes}
    print(tabulate(rows.values(), "keys"))
    if options.record:
        write_json(options.record, {**environment.describe(), "rows": [*rows.values()]})


if __name__ == "__main__":
    main()
