"""Each span on its own, so that entities may nest or overlap.

A span is scored from its two ends and its length (Zhong and Chen, 2021), with a sigmoid for each
label. Two ends alone would join the start of one entity to the end of the next, so each character
of the span also counts against it, as far as it seems to lie outside any entity of that label.
Boundary smoothing is from Zhu and Li (2022).
"""

from collections.abc import Sequence

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor, nn

from paddle_chner.data.batch import Lengths, sentence_indices
from paddle_chner.data.examples import Example
from paddle_chner.models.layers import Linear
from paddle_chner.models.ops import backend

_HIDDEN = 128
_PRIOR = -4.0  # few spans are entities


class SpanHead(nn.Layer):
    transitions = None

    def __init__(self, width: int, labels: int, reach: int, smoothing: float) -> None:
        super().__init__()
        self.labels, self.reach, self.smoothing = labels, reach, smoothing
        self.first, self.last = Linear(width, _HIDDEN), Linear(width, _HIDDEN)
        spread = nn.initializer.Normal(std=0.1)
        self.lengths = self.create_parameter([reach, _HIDDEN], default_initializer=spread)
        self.judge = Linear(_HIDDEN, labels, bias_attr=nn.initializer.Constant(_PRIOR))
        self.inside = Linear(width, labels, bias_attr=nn.initializer.Constant(2))

    def forward(self, features: Tensor, lengths: Lengths) -> Tensor:
        """[characters, reach * labels]: log-odds of the spans that start at each character."""
        scores = backend().span_scores(
            *(self.first(features), self.last(features), self.lengths),
            *(self.judge.weight, self.judge.bias),
            F.log_sigmoid(self.inside(features).clip(min=-30)),
            lengths=lengths,
        )
        return scores.reshape([-1, self.reach * self.labels])

    def loss(self, scores: Tensor, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """Each sentence's summed loss, with a term for each character."""
        lengths = np.array([len(example.text) for example in examples])
        targets = np.concatenate([self._targets(example) for example in examples])
        targets = paddle.to_tensor(targets.reshape(scores.shape))
        losses = (F.softplus(scores) - targets * scores).sum(axis=1)
        sums = paddle.geometric.segment_sum(losses, paddle.to_tensor(sentence_indices(lengths)))
        return sums, paddle.to_tensor(lengths, "float32")

    def _targets(self, example: Example) -> np.ndarray:
        """An entity gives `smoothing` away, to the spans that differ from it by one character."""
        size = len(example.text)
        targets = np.zeros((size, self.reach, self.labels), np.float32)
        for start, end, label in example.spans:
            targets[start, end - start - 1, label] += 1
            for a, b in ((start - 1, end), (start + 1, end), (start, end - 1), (start, end + 1)):
                if 0 <= a < b <= min(size, a + self.reach):
                    targets[a, b - a - 1, label] += self.smoothing / 4
                    targets[start, end - start - 1, label] -= self.smoothing / 4
        return targets.clip(max=1)
