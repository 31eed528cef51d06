"""Span scores, with each span's hidden vector made when needed and never stored."""

import numpy as np

from paddle_chner.data.batch import sentence_ends
from paddle_chner.models.ops.bridge import Differentiated, Gradients, differentiable
from paddle_chner.models.ops.cpu.scalar import ONE, ZERO, Scalar, f32, inlined, kernel
from paddle_chner.models.ops.portable import IMPOSSIBLE

Inputs = tuple[np.ndarray, ...]  # firsts, lasts, sizes, and the weight with a row for each label
_NEGLIGIBLE = f32(1e-30)  # products of less would be denormal, which is slow


@differentiable
def span_scores(
    firsts: np.ndarray,
    lasts: np.ndarray,
    sizes: np.ndarray,
    weight: np.ndarray,
    bias: np.ndarray,
    inside: np.ndarray,
    *,
    lengths: np.ndarray,
) -> Differentiated:
    rooms = np.minimum(sentence_ends(lengths) - np.arange(len(firsts)), len(sizes))
    inputs = firsts, lasts, sizes, np.ascontiguousarray(weight.T)
    scores = np.full((len(firsts), len(sizes), len(bias)), IMPOSSIBLE, f32)
    _forward(inputs, rooms, bias, inside, scores)

    def backward(gradient: np.ndarray) -> Gradients:
        of_inputs = tuple(map(np.zeros_like, inputs))
        of_bias, of_inside = np.zeros_like(bias), np.zeros_like(inside)
        _backward(inputs, rooms, gradient, of_inputs, of_bias, of_inside)
        return *of_inputs[:3], of_inputs[3].T, of_bias, of_inside

    return scores, backward


@inlined
def _fill_hidden(hidden: np.ndarray, inputs: Inputs, start: int, extra: int) -> None:
    firsts, lasts, sizes, _ = inputs
    for k in range(len(hidden)):
        value = firsts[start, k] + lasts[start + extra, k] + sizes[extra, k]
        hidden[k] = ZERO if value < ZERO else value


@inlined
def _add(total: np.ndarray, factor: Scalar, row: np.ndarray) -> None:
    for k in range(len(total)):
        total[k] += factor * row[k]


@kernel
def _forward(
    inputs: Inputs, rooms: np.ndarray, bias: np.ndarray, inside: np.ndarray, scores: np.ndarray
) -> None:
    judges = inputs[3]
    hidden = np.empty_like(judges[0])
    for start in range(len(rooms)):
        so_far = bias.copy()
        for extra in range(rooms[start]):
            _fill_hidden(hidden, inputs, start, extra)
            for label in range(len(judges)):
                so_far[label] += inside[start + extra, label]
                total = ZERO
                for k in range(len(hidden)):
                    total += hidden[k] * judges[label, k]
                scores[start, extra, label] = total + so_far[label]


@kernel
def _backward(
    inputs: Inputs,
    rooms: np.ndarray,
    gradient: np.ndarray,
    of_inputs: Inputs,
    of_bias: np.ndarray,
    of_inside: np.ndarray,
) -> None:
    judges = inputs[3]
    of_firsts, of_lasts, of_sizes, of_judges = of_inputs
    hidden, of_hidden = np.empty_like(judges[0]), np.empty_like(judges[0])
    for start in range(len(rooms)):
        from_longer = np.zeros_like(of_bias)
        for extra in range(rooms[start] - 1, -1, -1):
            _fill_hidden(hidden, inputs, start, extra)
            of_hidden[:] = ZERO
            for label in range(len(judges)):
                slope = gradient[start, extra, label]
                from_longer[label] += slope
                of_inside[start + extra, label] += from_longer[label]
                if not abs(slope) < _NEGLIGIBLE:
                    _add(of_hidden, slope, judges[label])
                    _add(of_judges[label], slope, hidden)
            for k in range(len(hidden)):
                of_hidden[k] *= f32(hidden[k] > ZERO)
            _add(of_firsts[start], ONE, of_hidden)
            _add(of_lasts[start + extra], ONE, of_hidden)
            _add(of_sizes[extra], ONE, of_hidden)
        of_bias += from_longer
