"""Benchmark records as one table, with a line for each peer."""

from collections.abc import Iterable
from typing import Any

from tabulate import tabulate

_HEADERS = [
    "Job",
    "Corpus",
    "Peer",
    "ours/s",
    "peer's/s",
    "we are faster by",
    "peak GB, ours/peer's",
]


def summary(records: Iterable[dict[str, Any]], style: str) -> str:
    lines = []
    for record in records:
        ours, *peers = record["rows"]
        lines += [
            [
                *(record["job"], record["corpus"], peer["contender"]),
                *(f"{row['characters_per_second']:,}" for row in (ours, peer)),
                "{:.2f}× ({:.2f} to {:.2f})".format(peer["our_speedup"], *peer["speedup_range"]),
                f"{ours['peak_gb']:.1f} / {peer['peak_gb']:.1f}",
            ]
            for peer in peers
        ]
    alignment = ["left"] * 3 + ["right"] * 4
    return tabulate(lines, _HEADERS, style, disable_numparse=True, colalign=alignment)
