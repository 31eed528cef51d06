"""Inference in a linear chain: the best path, and sums over all paths.

`scores` is [positions, tags]. `transitions` is [tags + 1, tags + 1], from row to column, and its
last row and column stand for the two ends of the sentence. A transition of -inf is forbidden.
"""

import numba
import numpy as np


@numba.njit(cache=True, nogil=True)
def viterbi(scores: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    length, tags = scores.shape
    came_from = np.zeros((length, tags), np.int32)
    best = transitions[tags, :tags] + scores[0]
    following = np.empty_like(best)
    for position in range(1, length):
        following[:] = -np.inf
        for previous in range(tags):
            for tag in range(tags):
                candidate = best[previous] + transitions[previous, tag] + scores[position, tag]
                if candidate > following[tag]:
                    following[tag] = candidate
                    came_from[position, tag] = previous
        best, following = following, best
    path = np.empty(length, np.int64)
    path[-1] = np.argmax(best + transitions[:tags, tags])
    for position in range(length - 1, 0, -1):
        path[position - 1] = came_from[position, path[position]]
    return path


@numba.njit(cache=True, nogil=True, error_model="numpy")
def sweep(scores: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """For each position and tag, the log-sum over the paths that arrive there, its score aside.

    Given reversed scores and transposed transitions, this is the backward pass.
    """
    length, tags = scores.shape
    weights = np.exp(transitions)
    arriving = np.empty((length, tags))
    arriving[0] = transitions[tags, :tags]
    totals = np.empty(tags)
    for position in range(1, length):
        leaving = arriving[position - 1] + scores[position - 1]
        peak = leaving.max()
        totals[:] = 0
        for previous in range(tags):
            weight = np.exp(leaving[previous] - peak)
            for tag in range(tags):
                totals[tag] += weight * weights[previous, tag]
        for tag in range(tags):
            arriving[position, tag] = peak + np.log(totals[tag])
    return arriving


class Paths:
    """The distribution over the tag paths of one sentence."""

    def __init__(self, scores: np.ndarray, transitions: np.ndarray) -> None:
        self.scores = np.asarray(scores, np.float64)
        self.transitions = np.asarray(transitions, np.float64)
        self.before = sweep(self.scores, self.transitions)
        self.after = sweep(self.scores[::-1].copy(), self.transitions.T.copy())[::-1]
        self.log_total = float(np.logaddexp.reduce(self.before[0] + self.scores[0] + self.after[0]))

    def marginals(self) -> np.ndarray:
        """[positions, tags]"""
        return np.exp(self.before + self.scores + self.after - self.log_total)

    def expected_transitions(self) -> np.ndarray:
        """How often each transition is taken, in the shape of `transitions`."""
        leaving = (self.before + self.scores)[:-1]
        peaks = leaving.max(axis=1, keepdims=True)
        entering = (self.scores + self.after)[1:] + peaks - self.log_total
        counts = np.zeros_like(self.transitions)
        pairs = np.exp(leaving - peaks).T @ np.exp(entering)
        counts[:-1, :-1] = pairs * np.exp(self.transitions[:-1, :-1])
        counts[-1, :-1], counts[:-1, -1] = self.marginals()[[0, -1]]
        return counts

    def probability(self, start: int, tags: np.ndarray, barred_next: int) -> float:
        """That the path takes `tags` from `start` on, and then anything but `barred_next`."""
        end = start + len(tags)
        total = self.before[start, tags[0]] + self.scores[np.arange(start, end), tags].sum()
        total += self.transitions[tags[:-1], tags[1:]].sum() - self.log_total
        if end == len(self.scores):
            return float(np.exp(total + self.after[-1, tags[-1]]))
        onward = self.transitions[tags[-1], :-1] + self.scores[end] + self.after[end]
        onward[barred_next] = -np.inf
        return float(np.exp(total + onward).sum())
