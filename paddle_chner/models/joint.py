"""ERNIE-Joint's second task: classify each sentence by how many entities it holds."""

import paddle.nn.functional as F
from paddle import Tensor, nn


class JointLoss(nn.Layer):
    """Equation 8: the sentence's cross-entropy joins the head's terms as one more of them."""

    def forward(
        self, head_losses: Tensor, terms: Tensor, sentence_scores: Tensor, classes: Tensor
    ) -> Tensor:
        sentence_losses = F.cross_entropy(sentence_scores, classes, reduction="none").flatten()
        return (head_losses + sentence_losses) / (terms + 1)
