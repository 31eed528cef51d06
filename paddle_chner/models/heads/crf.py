"""A linear-chain conditional random field (Lafferty et al., 2001)."""

import numpy as np
import paddle
from paddle import Tensor, nn

from paddle_chner.data.batch import Lengths, sentence_indices
from paddle_chner.decoding.chain import Paths
from paddle_chner.models.layers import classifier
from paddle_chner.models.ops.bridge import Differentiated, Gradients, differentiable


class CrfHead(nn.Layer):
    """Training leaves every transition open, since a window may begin inside an entity."""

    def __init__(self, width: int, tags: int) -> None:
        super().__init__()
        self.output = classifier(width, tags)
        self.transitions = self.create_parameter(
            [tags + 1, tags + 1], default_initializer=nn.initializer.Constant(0)
        )

    def forward(self, features: Tensor, lengths: Lengths) -> Tensor:
        return self.output(features).astype("float32")

    def loss(self, scores: Tensor, tags: np.ndarray, lengths: np.ndarray) -> tuple[Tensor, Tensor]:
        """Each sentence's loss, which is a single term."""
        losses = negative_log_likelihood(scores, self.transitions, tags=tags, lengths=lengths)
        return losses, paddle.ones_like(losses)


@differentiable
def negative_log_likelihood(
    scores: np.ndarray, transitions: np.ndarray, *, tags: np.ndarray, lengths: np.ndarray
) -> Differentiated:
    """[sentences]. The gradient is in closed form: expected counts less the gold path's.

    The chain is a long run of tiny steps, so it runs on the host even beside a GPU.
    """
    cuts = np.cumsum(lengths)[:-1]
    chains = [Paths(rows, transitions) for rows in np.split(scores, cuts)]
    boundary = scores.shape[1]
    gold_counts = np.zeros((len(lengths), *transitions.shape))
    for counts, path in zip(gold_counts, np.split(tags, cuts), strict=True):
        np.add.at(counts, (np.append(boundary, path), np.append(path, boundary)), 1)
    rows, sentences = np.arange(len(tags)), sentence_indices(lengths)
    gold = np.bincount(sentences, scores[rows, tags]) + np.tensordot(gold_counts, transitions)

    def backward(gradient: np.ndarray) -> Gradients:
        to_scores = np.concatenate([chain.marginals() for chain in chains])
        to_scores[rows, tags] -= 1
        to_scores *= gradient[sentences, None]
        surplus = np.stack([chain.expected_transitions() for chain in chains]) - gold_counts
        return to_scores.astype(np.float32), np.tensordot(gradient, surplus, 1).astype(np.float32)

    return (np.array([chain.log_total for chain in chains]) - gold).astype(np.float32), backward
