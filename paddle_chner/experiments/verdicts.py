"""Whether our runs reproduce a published figure, in words."""

from collections.abc import Sequence

from paddle_chner.evaluation.significance import predicted_range

_FEWEST_SEEDS = 3


def verdict(f1s: Sequence[float], published: float | None, departures: Sequence[str]) -> str:
    """`departures` name whatever differs from the paper's settings."""
    if not f1s:
        return "not run"
    if departures:
        return f"not comparable ({', '.join(departures)})"
    if published is None:
        return "no published figure"
    if len(f1s) < _FEWEST_SEEDS:
        return "too few seeds"
    low, high = predicted_range(f1s)
    return "above" if published < low else "below" if published > high else "reproduced"
