"""Each position's tag on its own: equations 1 and 3 of the joint paper."""

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor, nn

from paddle_chner.data.batch import Lengths, sentence_indices
from paddle_chner.models.layers import classifier


class SoftmaxHead(nn.Layer):
    transitions = None

    def __init__(self, width: int, tags: int) -> None:
        super().__init__()
        self.output = classifier(width, tags)

    def forward(self, features: Tensor, lengths: Lengths) -> Tensor:
        return self.output(features).astype("float32")

    def loss(self, scores: Tensor, tags: np.ndarray, lengths: np.ndarray) -> tuple[Tensor, Tensor]:
        """Each sentence's summed loss, and the number of terms in the sum."""
        losses = F.cross_entropy(scores, paddle.to_tensor(tags), reduction="none").flatten()
        sums = paddle.geometric.segment_sum(losses, paddle.to_tensor(sentence_indices(lengths)))
        return sums, paddle.to_tensor(lengths, "float32")
