"""Whether a difference is more than noise."""

from collections.abc import Iterable, Sequence
from statistics import fmean, stdev

import numpy as np

from paddle_chner.data.sentence import Span

_RESAMPLES = 10_000


def welch(ours: Sequence[float], theirs: Sequence[float]) -> float | None:
    """The two-sided p-value over seeds, if each side has some spread to judge by."""
    from scipy import stats

    if min(len(ours), len(theirs)) < 2 or not stdev(ours) + stdev(theirs):
        return None
    summaries = [x for side in (ours, theirs) for x in (fmean(side), stdev(side), len(side))]
    return float(stats.ttest_ind_from_stats(*summaries, equal_var=False).pvalue)


def predicted_range(values: Sequence[float]) -> tuple[float, float]:
    """Where one more seed would fall 95% of the time."""
    from scipy import stats

    reach = stats.t.ppf(0.975, len(values) - 1) * stdev(values) * (1 + 1 / len(values)) ** 0.5
    return fmean(values) - reach, fmean(values) + reach


def sentence_counts(gold: Iterable[Iterable[Span]], predicted: Iterable[Iterable[Span]]) -> str:
    """Each sentence's gold, predicted and correct entities, compactly: "2,1,1 0,0,0"."""
    pairs = zip(map(set, gold), map(set, predicted), strict=True)
    return " ".join(f"{len(g)},{len(p)},{len(g & p)}" for g, p in pairs)


def paired_bootstrap(ours: str, theirs: str) -> float:
    """The two-sided p-value of the difference in F1, from two runs' `sentence_counts`.

    It resamples the test sentences, so it says nothing about the spread over seeds.
    """
    counts = np.hstack(
        [np.loadtxt(side.split(), delimiter=",", ndmin=2) for side in (ours, theirs)]
    )
    # Sentences with the same counts are interchangeable, so drawing how many of each is enough.
    kinds, sizes = np.unique(counts, axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(counts), sizes / len(counts), _RESAMPLES)
    gold, predicted, correct = (draws @ kinds).reshape(-1, 2, 3).T
    f1 = 2 * correct / np.maximum(gold + predicted, 1)
    rarer_side = min((f1[0] <= f1[1]).sum(), (f1[0] >= f1[1]).sum())
    return min(1.0, 2 * (rarer_side + 1) / (_RESAMPLES + 1))
