"""One direction of an LSTM or GRU, step by step, over rows in time order."""

import numpy as np

from paddle_chner.models.ops.cpu.scalar import ONE, ZERO, kernel, sigmoid, tanh


@kernel
def run(
    steps: np.ndarray,
    weight: np.ndarray,
    gates: np.ndarray,
    recalled: np.ndarray,
    memory: np.ndarray,
    states: np.ndarray,
) -> None:
    for start, earlier, count in steps:
        now, before = slice(start, start + count), slice(earlier, earlier + count)
        _add_dots(recalled[now], states[before], weight)
        if len(weight) == 4 * weight.shape[1]:
            _lstm(gates[now], recalled[now], memory[before], memory[now], states[now])
        else:
            _gru(gates[now], recalled[now], memory[before], memory[now], states[now])


@kernel
def run_back(
    steps: np.ndarray,
    weight: np.ndarray,
    gates: np.ndarray,
    recalled: np.ndarray,
    memory: np.ndarray,
    to_states: np.ndarray,
) -> None:
    to_memory = np.zeros_like(memory)
    for start, earlier, count in steps[::-1]:
        now, before = slice(start, start + count), slice(earlier, earlier + count)
        saved = gates[now], recalled[now], memory[before], memory[now]
        if len(weight) == 4 * weight.shape[1]:
            _lstm_back(*saved, to_states[now], to_memory[now], to_memory[before])
        else:
            _gru_back(*saved, to_states[now], to_memory[now], to_memory[before])
        _add_product(to_states[before], recalled[now], weight)


# BLAS rearranges the matrix on every call, which the few rows of a step do not repay.


@kernel
def _add_dots(total: np.ndarray, rows: np.ndarray, matrix: np.ndarray) -> None:
    """total += rows @ matrix.T"""
    whole = len(matrix) - len(matrix) % 4
    for k in range(0, whole, 4):
        block = matrix[k : k + 4]
        for row in range(len(rows)):
            a = b = c = d = ZERO
            for i in range(block.shape[1]):
                x = rows[row, i]
                a, b = a + x * block[0, i], b + x * block[1, i]
                c, d = c + x * block[2, i], d + x * block[3, i]
            for offset, dot in enumerate((a, b, c, d)):
                total[row, k + offset] += dot
    for k in range(whole, len(matrix)):
        for row in range(len(rows)):
            for i in range(matrix.shape[1]):
                total[row, k] += rows[row, i] * matrix[k, i]


@kernel
def _add_product(total: np.ndarray, rows: np.ndarray, matrix: np.ndarray) -> None:
    """total += rows @ matrix"""
    whole = len(matrix) - len(matrix) % 8
    for k in range(0, whole, 8):
        block = matrix[k : k + 8]
        for row in range(len(rows)):
            a, b, c, d, e, f, g, h = rows[row, k : k + 8]
            for i in range(block.shape[1]):
                near = a * block[0, i] + b * block[1, i] + c * block[2, i] + d * block[3, i]
                far = e * block[4, i] + f * block[5, i] + g * block[6, i] + h * block[7, i]
                total[row, i] += near + far
    for k in range(whole, len(matrix)):
        for row in range(len(rows)):
            for i in range(matrix.shape[1]):
                total[row, i] += rows[row, k] * matrix[k, i]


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
