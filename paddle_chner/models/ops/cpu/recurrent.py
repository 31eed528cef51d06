"""Bidirectional LSTM and GRU on packed rows.

The inputs of all steps are projected in one product. Rows are then put in time order, longest
sentence first, so that each step works on a run of rows and only on sentences still going.
"""

from collections.abc import Sequence

import numpy as np
import paddle
from paddle import Tensor

from paddle_chner.data.batch import positions, sentence_indices
from paddle_chner.models.ops.bridge import Differentiated, Gradients, differentiable
from paddle_chner.models.ops.cpu.dense import column_sums
from paddle_chner.models.ops.cpu.scalar import ONE, f32, kernel, sigmoid, tanh


def recurrent(parts: Sequence[Tensor], layer: paddle.nn.Layer, *, lengths: np.ndarray) -> Tensor:
    sentences, forward = sentence_indices(lengths), positions(lengths)
    backward = lengths[sentences] - 1 - forward
    directions = [
        _one_direction(
            *(cell.weight_ih, cell.weight_hh, cell.bias_ih, cell.bias_hh),
            *parts,
            order=np.lexsort((sentences, -lengths[sentences], times)),
            counts=np.bincount(times).tolist(),
            frozen=[part.stop_gradient for part in parts],
        )
        for cell, times in ((layer[0].cell_fw, forward), (layer[0].cell_bw, backward))
    ]
    return paddle.concat(directions, axis=1)


@differentiable
def _one_direction(
    input_weight: np.ndarray,
    state_weight: np.ndarray,
    input_bias: np.ndarray,
    state_bias: np.ndarray,
    *parts: np.ndarray,
    order: np.ndarray,
    counts: list[int],
    frozen: list[bool],
) -> Differentiated:
    x, cuts = np.hstack(parts), np.cumsum([part.shape[1] for part in parts[:-1]], dtype=int)
    width, size = state_weight.shape
    step, step_back = (_lstm, _lstm_back) if width == 4 * size else (_gru, _gru_back)
    unsorted = np.argsort(order)
    # Row `len(x) + i` of the states stays zero: it is what sentence i starts from.
    starts = np.cumsum([0, *counts[:-1]]).tolist()
    steps = [
        (slice(start, start + count), slice(earlier, earlier + count))
        for start, earlier, count in zip(starts, [len(x), *starts], counts, strict=False)
    ]
    gates = (x @ input_weight.T)[order]
    gates += input_bias
    recalled, to_recall = np.tile(state_bias, (len(x), 1)), np.ascontiguousarray(state_weight.T)
    states, memory = np.zeros((2, len(x) + counts[0], size), f32)
    for now, before in steps:
        _add_product(recalled[now], states[before], to_recall)
        step(gates[now], recalled[now], memory[before], memory[now], states[now])

    def backward(gradient: np.ndarray) -> Gradients:
        to_states, to_memory = np.zeros((2, *states.shape), f32)
        to_states[: len(x)] = gradient[order]
        for now, before in reversed(steps):
            saved = gates[now], recalled[now], memory[before], memory[now]
            step_back(*saved, to_states[now], to_memory[now], to_memory[before])
            _add_product(to_states[before], recalled[now], state_weight)
        to_gates = gates[unsorted]
        earlier_states = np.concatenate([states[before] for _, before in steps])
        return (
            to_gates.T @ x,
            recalled.T @ earlier_states,
            column_sums(to_gates),
            column_sums(recalled),
            *(
                None if skip else to_gates @ columns
                for skip, columns in zip(frozen, np.hsplit(input_weight, cuts), strict=True)
            ),
        )

    return states[unsorted], backward


def _add_product(total: np.ndarray, rows: np.ndarray, matrix: np.ndarray) -> None:
    """BLAS rearranges the matrix on every call, which a few rows do not repay."""
    if len(rows) > 8 or len(matrix) % 8:
        total += rows @ matrix
    else:
        _add_thin_product(total, rows, matrix)


@kernel
def _add_thin_product(total: np.ndarray, rows: np.ndarray, matrix: np.ndarray) -> None:
    for k in range(0, len(matrix), 8):
        block = matrix[k : k + 8]
        for row in range(len(rows)):
            a, b, c, d, e, f, g, h = rows[row, k : k + 8]
            for i in range(block.shape[1]):
                near = a * block[0, i] + b * block[1, i] + c * block[2, i] + d * block[3, i]
                far = e * block[4, i] + f * block[5, i] + g * block[6, i] + h * block[7, i]
                total[row, i] += near + far


# A step turns `gates` into their activations. Its reverse overwrites `gates` and `recalled`, the
# projections of the input and of the last state, with their gradients. A GRU's memory is its state.


@kernel
def _lstm(
    gates: np.ndarray, recalled: np.ndarray, old: np.ndarray, new: np.ndarray, state: np.ndarray
) -> None:
    size = state.shape[1]
    for row in range(len(state)):
        own, past = gates[row].reshape(4, size), recalled[row].reshape(4, size)
        for gate in (0, 1, 3):
            for i in range(size):
                own[gate, i] = sigmoid(own[gate, i] + past[gate, i])
        for i in range(size):
            own[2, i] = tanh(own[2, i] + past[2, i])
        for i in range(size):
            new[row, i] = own[1, i] * old[row, i] + own[0, i] * own[2, i]
            state[row, i] = own[3, i] * tanh(new[row, i])


@kernel
def _lstm_back(
    gates: np.ndarray,
    recalled: np.ndarray,
    old: np.ndarray,
    new: np.ndarray,
    to_state: np.ndarray,
    to_new: np.ndarray,
    to_old: np.ndarray,
) -> None:
    size = new.shape[1]
    for row in range(len(new)):
        own, past = gates[row].reshape(4, size), recalled[row].reshape(4, size)
        for i in range(size):
            shown, show = tanh(new[row, i]), own[3, i]
            to_new[row, i] += to_state[row, i] * show * (ONE - shown * shown)
            past[3, i] = to_state[row, i] * shown * show * (ONE - show)
        for i in range(size):
            admit, keep, candidate, total = own[0, i], own[1, i], own[2, i], to_new[row, i]
            past[0, i] = total * candidate * admit * (ONE - admit)
            past[1, i] = total * old[row, i] * keep * (ONE - keep)
            past[2, i] = total * admit * (ONE - candidate * candidate)
            to_old[row, i] = total * keep
        for i in range(4 * size):
            gates[row, i] = recalled[row, i]


@kernel
def _gru(
    gates: np.ndarray, recalled: np.ndarray, old: np.ndarray, new: np.ndarray, state: np.ndarray
) -> None:
    size = state.shape[1]
    for row in range(len(state)):
        for i in range(2 * size):
            gates[row, i] = sigmoid(gates[row, i] + recalled[row, i])
        own, past = gates[row].reshape(3, size), recalled[row].reshape(3, size)
        for i in range(size):
            own[2, i] = tanh(own[2, i] + own[0, i] * past[2, i])
        for i in range(size):
            state[row, i] = new[row, i] = own[2, i] + own[1, i] * (old[row, i] - own[2, i])


@kernel
def _gru_back(
    gates: np.ndarray,
    recalled: np.ndarray,
    old: np.ndarray,
    new: np.ndarray,
    to_state: np.ndarray,
    to_new: np.ndarray,
    to_old: np.ndarray,
) -> None:
    size = new.shape[1]
    for row in range(len(new)):
        own, past = gates[row].reshape(3, size), recalled[row].reshape(3, size)
        for i in range(size):
            reset, keep, candidate = own[0, i], own[1, i], own[2, i]
            total = to_state[row, i] + to_new[row, i]
            to_candidate = total * (ONE - keep) * (ONE - candidate * candidate)
            own[0, i] = past[0, i] = to_candidate * past[2, i] * reset * (ONE - reset)
            own[1, i] = past[1, i] = total * (old[row, i] - candidate) * keep * (ONE - keep)
            own[2, i], past[2, i] = to_candidate, to_candidate * reset
            to_old[row, i] = total * keep
