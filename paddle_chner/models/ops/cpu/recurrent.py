"""Bidirectional LSTM and GRU on packed rows.

The inputs of all steps are projected in one product. Rows are then put in time order, longest
sentence first, so that each step works on a run of rows and only on sentences still going.
"""

import itertools
from collections.abc import Sequence

import numpy as np
import paddle
from paddle import Tensor

from paddle_chner.data.batch import positions, sentence_indices
from paddle_chner.models.ops.bridge import Differentiated, Gradients, differentiable
from paddle_chner.models.ops.cpu import cells
from paddle_chner.models.ops.cpu.dense import column_sums
from paddle_chner.models.ops.cpu.scalar import f32
from paddle_chner.models.ops.cpu.sharing import matmul
from paddle_chner.threads import each


def recurrent(parts: Sequence[Tensor], layer: paddle.nn.Layer, *, lengths: np.ndarray) -> Tensor:
    cells = layer[0].cell_fw, layer[0].cell_bw
    weights = [w for c in cells for w in (c.weight_ih, c.weight_hh, c.bias_ih, c.bias_hh)]
    frozen = [part.stop_gradient for part in parts]
    return _both_directions(*weights, *parts, lengths=lengths, frozen=frozen)


@differentiable
def _both_directions(
    *arrays: np.ndarray, lengths: np.ndarray, frozen: list[bool]
) -> Differentiated:
    parts = arrays[8:]
    x = np.hstack(parts) if len(parts) > 1 else parts[0]
    sentences, times = sentence_indices(lengths), positions(lengths)
    steps = _steps(np.bincount(times))
    directions = [
        _Direction(x, weights, np.lexsort((sentences, -lengths[sentences], clock)), steps)
        for weights, clock in ((arrays[:4], times), (arrays[4:8], lengths[sentences] - 1 - times))
    ]

    def backward(gradient: np.ndarray) -> Gradients:
        halves = np.hsplit(gradient, 2)
        to_gates = each(lambda i: directions[i].run_back(halves[i]), range(2))
        pairs = list(zip(directions, to_gates, strict=True))
        gradients: list[np.ndarray | None] = []
        for direction, to_gate in pairs:
            gradients += direction.weight_gradients(x, to_gate)
        cuts = itertools.pairwise(np.cumsum([0, *(part.shape[1] for part in parts)]))
        for skip, (start, end) in zip(frozen, cuts, strict=True):
            shares = (matmul(to_gate, d.input_weight[:, start:end]) for d, to_gate in pairs)
            gradients.append(None if skip else np.add(*shares))
        return gradients

    return np.hstack(each(_Direction.run, directions)), backward


def _steps(counts: np.ndarray) -> np.ndarray:
    """For each step: its first row, that of the step before, and its number of sentences."""
    starts = np.cumsum(counts) - counts
    # The rows past the end stay zero: they are what the sentences start from.
    return np.column_stack([starts, np.append(counts.sum(), starts[:-1]), counts])


class _Direction:
    def __init__(
        self, x: np.ndarray, weights: Sequence[np.ndarray], order: np.ndarray, steps: np.ndarray
    ) -> None:
        self.input_weight, self.state_weight, self.input_bias, self.state_bias = weights
        self.order, self.unsorted, self.steps = order, np.argsort(order), steps
        self.gates = matmul(x, self.input_weight.T)

    def run(self) -> np.ndarray:
        rows, size = len(self.order), self.state_weight.shape[1]
        self.gates = self.gates[self.order]
        self.gates += self.input_bias
        self.recalled = np.tile(self.state_bias, (rows, 1))
        self.states, self.memory = np.zeros((2, rows + self.steps[0, 2], size), f32)
        cells.run(
            self.steps, self.state_weight, self.gates, self.recalled, self.memory, self.states
        )
        return self.states[self.unsorted]

    def run_back(self, gradient: np.ndarray) -> np.ndarray:
        """The gradient of the input's projection."""
        to_states = np.zeros_like(self.states)
        to_states[: len(gradient)] = gradient[self.order]
        saved = self.gates, self.recalled, self.memory
        cells.run_back(self.steps, self.state_weight, *saved, to_states)
        return self.gates[self.unsorted]

    def weight_gradients(self, x: np.ndarray, to_gates: np.ndarray) -> list[np.ndarray]:
        _, earlier, counts = self.steps.T
        earlier_states = self.states[np.repeat(earlier, counts) + positions(counts)]
        return [
            matmul(to_gates.T, x),
            matmul(self.recalled.T, earlier_states),
            column_sums(to_gates),
            column_sums(self.recalled),
        ]
