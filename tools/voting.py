"""Score the vote of a model's seeds, beside their mean.

python -m tools.voting runs/weibo/bert-best... [--record FILE]
"""

import argparse
from pathlib import Path
from statistics import fmean
from typing import Any

from tabulate import tabulate

import paddle_chner
from paddle_chner import environment
from paddle_chner.data.corpora import load_corpus
from paddle_chner.experiments.tables import Result
from paddle_chner.runs import as_predicted, find_runs, kept_epoch
from paddle_chner.storage import write_json


def scores(folder: Path) -> dict[str, Any]:
    runs = find_runs(folder)
    seeds = [run["recipe"]["train"]["seed"] for run in runs]
    voters = paddle_chner.load([folder / f"seed-{seed}" for seed in seeds])
    corpus = load_corpus(runs[0]["dataset"])
    row: dict[str, Any] = {"Model": Result(folder.name, runs).title, "seeds": len(seeds)}
    splits = {"dev": (corpus.dev, [*map(kept_epoch, runs)]), "test": (corpus.test, runs)}
    for name, (gold, records) in splits.items():
        alone = fmean(as_predicted(record, name)["f1"] for record in records)
        together = paddle_chner.evaluate(gold, model=voters)["f1"]
        row |= {f"{name}, mean": alone, f"{name}, vote": together}
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the vote of a model's seeds.")
    parser.add_argument("models", type=Path, nargs="+", metavar="DIR", help="holds seed-N folders")
    parser.add_argument("--record", type=Path, metavar="FILE")
    options = parser.parse_args()
    rows = [*map(scores, options.models)]
    print(tabulate(rows, "keys", floatfmt=".2f"))
    if options.record:
        write_json(options.record, {**environment.describe(), "rows": rows})


if __name__ == "__main__":
    main()
