"""Each operation in plain Paddle. Rows are packed: [characters, width], with `lengths` beside.

Lengths of None mean one sentence of any length, which is how an export sees its input.
"""

from collections.abc import Sequence

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_chner.data.batch import Lengths, positions, sentence_ends, sentence_indices

IMPOSSIBLE = -1e4  # a score; finite, so that a loss and an export's arithmetic stay so


def linear(x: Tensor, weight: Tensor, bias: Tensor, *, activation: str | None = None) -> Tensor:
    return _activate(F.linear(x, weight, bias), activation)


def dropout(x: Tensor, *, rate: float) -> Tensor:
    return F.dropout(x, rate) if rate else x


def add_norm(
    x: Tensor, residual: Tensor, gain: Tensor, bias: Tensor, *, rate: float, epsilon: float
) -> Tensor:
    """Drop `x` out, add the residual, and normalise each row."""
    return F.layer_norm(dropout(x, rate=rate) + residual, gain.shape, gain, bias, epsilon)


def attention(qkv: Tensor, *, lengths: Lengths, heads: int, rate: float) -> Tensor:
    """Self-attention inside each sentence. Only this step sees padding."""
    size = qkv.shape[1] // (3 * heads)
    padded = _pad(qkv, lengths).reshape([0, 0, 3 * heads, size])
    query, key, value = padded.transpose([0, 2, 1, 3]).split(3, axis=1)
    scores = paddle.matmul(query, key, transpose_y=True) * size**-0.5
    if lengths is not None:
        mask = np.where(np.arange(lengths.max()) < lengths[:, None, None, None], 0, -1e4)
        scores += paddle.to_tensor(mask, "float32").astype(scores.dtype)
    attended = paddle.matmul(dropout(F.softmax(scores), rate=rate), value)
    return _unpad(attended.transpose([0, 2, 1, 3]).reshape([0, 0, heads * size]), lengths)


def recurrent(parts: Sequence[Tensor], layer: paddle.nn.Layer, *, lengths: Lengths) -> Tensor:
    """Run one bidirectional `paddle.nn.LSTM` or `GRU` over the parts, side by side."""
    padded = _pad(paddle.concat(parts, axis=1), lengths)
    states, _ = layer(
        padded, sequence_length=None if lengths is None else paddle.to_tensor(lengths)
    )
    return _unpad(states, lengths)


def span_scores(
    firsts: Tensor,
    lasts: Tensor,
    sizes: Tensor,
    weight: Tensor,
    bias: Tensor,
    inside: Tensor,
    *,
    lengths: Lengths,
) -> Tensor:
    """[characters, reach, labels], for the spans that start at each character.

    A linear layer reads relu(first + last + size), and the span's rows of `inside` are added.
    """
    reach, rows = sizes.shape[0], paddle.shape(firsts)[0]
    limits = rows if lengths is None else paddle.to_tensor(sentence_ends(lengths)[:, None])
    ends = paddle.arange(rows).unsqueeze(1) + paddle.arange(reach)
    possible = ends < limits
    ends = (ends * possible.astype("int64")).flatten()

    def along_spans(rows: Tensor) -> Tensor:
        return rows.astype("float32").gather(ends).reshape([-1, reach, rows.shape[1]])

    hidden = F.relu(firsts.astype("float32").unsqueeze(1) + along_spans(lasts) + sizes)
    scores = F.linear(hidden.reshape([-1, sizes.shape[1]]), weight, bias).astype("float32")
    scores = scores.reshape([-1, reach, bias.shape[0]]) + along_spans(inside).cumsum(axis=1)
    kept = possible.astype("float32").unsqueeze(2)
    return scores * kept + IMPOSSIBLE * (1 - kept)


def convolution(
    x: Tensor, weight: Tensor, bias: Tensor, *, stride: int, padding: str, activation: str
) -> Tensor:
    """3×3, on [pictures, rows, columns, channels]. The weight is [9 * channels, filters]."""
    filters = weight.reshape([3, 3, x.shape[3], -1]).transpose([3, 2, 0, 1])
    return _activate(F.conv2d(x, filters, bias, stride, padding, data_format="NHWC"), activation)


def upsampled_convolution(x: Tensor, weight: Tensor, bias: Tensor, *, activation: str) -> Tensor:
    doubled = F.interpolate(x, scale_factor=2, mode="nearest", data_format="NHWC")
    return convolution(doubled, weight, bias, stride=1, padding="same", activation=activation)


def batch_norm(
    x: Tensor,
    gain: Tensor,
    bias: Tensor,
    running_mean: Tensor,
    running_variance: Tensor,
    *,
    shares: np.ndarray | None,
    momentum: float,
    epsilon: float,
    pool: bool = False,
) -> Tensor:
    """Over the last axis. In training each picture counts for its share of the batch.

    Without `shares` it uses the running statistics; with them it updates those in place.
    With `pool`, 2×2 max-pooling follows.
    """
    x, mean, variance = x.astype("float32"), running_mean, running_variance
    if shares is not None:
        pixels = x.reshape([len(shares), -1, len(gain)])
        weights = paddle.to_tensor(shares[:, None], "float32")
        mean = (weights * pixels.mean(axis=1)).sum(axis=0)
        variance = (weights * (pixels - mean).square().mean(axis=1)).sum(axis=0)
        running_mean.lerp_(mean.detach(), 1 - momentum)
        running_variance.lerp_(variance.detach(), 1 - momentum)
    x = (x - mean) * (gain * (variance + epsilon).rsqrt()) + bias
    return F.max_pool2d(x, 2, data_format="NHWC") if pool else x


def norm(tensors: Sequence[Tensor]) -> float:
    return paddle.add_n([tensor.square().sum() for tensor in tensors]).sqrt().item()


def adam(
    weight: Tensor,
    gradient: Tensor,
    mean: Tensor,
    square: Tensor,
    *,
    scale: float,
    betas: tuple[float, float],
    keep: float,
    rate: float,
    epsilon: float,
) -> None:
    """Move the two averages towards `scale * gradient`, then the weight, all in place."""
    gradient = gradient * scale
    mean.scale_(betas[0]).add_((1 - betas[0]) * gradient)
    square.scale_(betas[1]).add_((1 - betas[1]) * gradient.square())
    weight.scale_(keep).subtract_(rate * mean / (square.sqrt() + epsilon))


def adafactor(
    weight: Tensor,
    gradient: Tensor,
    rows: Tensor,
    columns: Tensor,
    *,
    scale: float,
    pace: float,
    floor: float,
    keep: float,
    rate: float,
) -> None:
    """Move the sums of squares towards `scale * gradient`'s, then the weight, all in place."""
    gradient = scale * gradient.reshape([len(rows), len(columns)])
    squares = gradient.square() + floor
    rows.lerp_(squares.sum(axis=1), pace)
    columns.lerp_(squares.sum(axis=0), pace)
    update = gradient * (columns.sum() / rows).sqrt().unsqueeze(1) * columns.rsqrt()
    excess = update.square().mean().sqrt().clip(min=1)
    weight.scale_(keep).subtract_((update * (rate / excess)).reshape(weight.shape))


def _activate(x: Tensor, activation: str | None) -> Tensor:
    if activation == "leaky_relu":
        return F.leaky_relu(x, 0.2)
    return getattr(F, activation)(x) if activation else x


def _pad(rows: Tensor, lengths: Lengths) -> Tensor:
    """[sentences, longest, width]. The padding repeats row 0, for the caller to mask."""
    if lengths is None:
        return rows.unsqueeze(0)
    index = np.zeros((len(lengths), lengths.max()), np.int64)
    index[sentence_indices(lengths), positions(lengths)] = np.arange(lengths.sum())
    return paddle.gather(rows, paddle.to_tensor(index.ravel())).reshape([*index.shape, -1])


def _unpad(padded: Tensor, lengths: Lengths) -> Tensor:
    if lengths is None:
        return padded.squeeze(0)
    index = sentence_indices(lengths) * lengths.max() + positions(lengths)
    return paddle.gather(padded.flatten(0, 1), paddle.to_tensor(index))
