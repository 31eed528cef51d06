"""Self-attention one sentence at a time, so that nothing is padded or masked."""

from typing import NamedTuple

import numpy as np

from paddle_chner import threads
from paddle_chner.models.ops.bridge import Differentiated, Gradients, differentiable
from paddle_chner.models.ops.cpu.noise import Dropout
from paddle_chner.models.ops.cpu.scalar import ONE, ZERO, exp, f32, kernel


class _Sentence(NamedTuple):
    rows: slice
    drop: Dropout


@differentiable
def attention(qkv: np.ndarray, *, lengths: np.ndarray, heads: int, rate: float) -> Differentiated:
    size = qkv.shape[1] // (3 * heads)
    scale = f32(size**-0.5)

    def by_head(rows: np.ndarray) -> np.ndarray:
        """A view of [characters, parts * heads * size] as [parts, heads, characters, size]."""
        return rows.reshape(len(rows), -1, heads, size).transpose(1, 2, 0, 3)

    output = np.empty((len(qkv), heads * size), f32)
    # The masks are chosen here, in order, and not by whichever thread comes first.
    sentences = [
        _Sentence(slice(end - length, end), Dropout(rate))
        for end, length in zip(np.cumsum(lengths).tolist(), lengths.tolist(), strict=True)
    ]

    def attend(sentence: _Sentence) -> np.ndarray:
        query, key, value = by_head(qkv[sentence.rows])
        weights = query @ key.mT  # [heads, length, length]
        _softmax(weights.reshape(-1, weights.shape[2]), weights.max(axis=2).ravel(), scale)
        np.matmul(sentence.drop(weights), value, out=by_head(output[sentence.rows])[0])
        return weights

    all_weights = threads.each(attend, sentences, lengths.tolist())

    def backward(gradient: np.ndarray) -> Gradients:
        to_qkv = np.empty_like(qkv)

        def attend_back(index: int) -> None:
            (rows, drop), weights = sentences[index], all_weights[index]
            query, key, value = by_head(qkv[rows])
            to_query, to_key, to_value = by_head(to_qkv[rows])
            to_output = by_head(gradient[rows])[0]
            np.matmul(drop(weights).mT, to_output, out=to_value)
            to_scores = drop(to_output @ value.mT)
            _through_softmax(to_scores, weights, scale)
            np.matmul(to_scores, key, out=to_query)
            np.matmul(to_scores.mT, query, out=to_key)

        threads.each(attend_back, range(len(sentences)), lengths.tolist())
        return [to_qkv]

    return output, backward


@kernel
def _softmax(scores: np.ndarray, peaks: np.ndarray, scale: f32) -> None:
    for row in range(len(scores)):
        total, peak = ZERO, peaks[row]
        for i in range(scores.shape[1]):
            scores[row, i] = exp((scores[row, i] - peak) * scale)
            total += scores[row, i]
        share = ONE / total
        for i in range(scores.shape[1]):
            scores[row, i] *= share


@kernel
def _through_softmax(gradient: np.ndarray, weights: np.ndarray, scale: f32) -> None:
    heads, length, _ = weights.shape
    for head in range(heads):
        for row in range(length):
            mean = ZERO
            for i in range(length):
                mean += gradient[head, row, i] * weights[head, row, i]
            for i in range(length):
                gradient[head, row, i] -= mean
                gradient[head, row, i] *= weights[head, row, i] * scale
