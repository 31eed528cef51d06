"""The forward pass of BERT and ERNIE over packed rows.

It computes what PaddleNLP's `BertModel` and `ErnieModel` compute, and exists only because it
spends nothing on padding, which is 60% of a random batch of Weibo.
"""

import numpy as np
import paddle
from paddle import Tensor, nn

from paddle_chner.arrays import Arrays
from paddle_chner.config import EncoderSettings
from paddle_chner.data.batch import Batch, positions, sentence_indices
from paddle_chner.data.vocabulary import END, START, Vocabulary
from paddle_chner.encoders.architecture import Architecture
from paddle_chner.models.layers import Dropout
from paddle_chner.models.ops import backend
from paddle_chner.models.ops.bridge import as_tensor


def _parameter(array: np.ndarray) -> Tensor:
    return nn.Parameter(as_tensor(array))


class Affine(nn.Layer):
    """The weight and bias of a linear layer or of a layer norm."""

    def __init__(self, weights: Arrays, name: str) -> None:
        super().__init__()
        self.weight = _parameter(weights[f"{name}.weight"])
        self.bias = _parameter(weights[f"{name}.bias"])

    @property
    def pair(self) -> tuple[Tensor, Tensor]:
        return self.weight, self.bias


class Block(nn.Layer):
    def __init__(self, architecture: Architecture, weights: Arrays, name: str) -> None:
        super().__init__()
        self.architecture = architecture
        for part in ("qkv", "merge", "attention_norm", "expand", "contract", "output_norm"):
            self.add_sublayer(part, Affine(weights, f"{name}.{part}"))

    def forward(self, x: Tensor, lengths: np.ndarray, noisy: bool) -> Tensor:
        ops, config = backend(), self.architecture
        norm = {"rate": noisy * config.hidden_dropout_prob, "epsilon": config.layer_norm_eps}
        attended = ops.attention(
            ops.linear(x, *self.qkv.pair),
            lengths=lengths,
            heads=config.num_attention_heads,
            rate=noisy * config.attention_probs_dropout_prob,
        )
        merged = ops.linear(attended, *self.merge.pair)
        x = ops.add_norm(merged, x, *self.attention_norm.pair, **norm)
        expanded = ops.linear(x, *self.expand.pair, activation=config.hidden_act)
        contracted = ops.linear(expanded, *self.contract.pair)
        return ops.add_norm(contracted, x, *self.output_norm.pair, **norm)


class Encoder(nn.Layer):
    def __init__(
        self,
        architecture: Architecture,
        weights: Arrays,
        vocabulary: Vocabulary,
        settings: EncoderSettings,
    ) -> None:
        super().__init__()
        self.architecture, self.settings = architecture, settings
        self.width = architecture.hidden_size * settings.last_layers
        self.start_id, self.end_id = vocabulary.ids[START], vocabulary.ids[END]
        for table in ("words", "positions", "segments", "tasks"):
            setattr(self, table, _parameter(weights[table]) if table in weights else None)
        self.norm = Affine(weights, "norm")
        self.dropout = Dropout(0 if settings.frozen else architecture.hidden_dropout_prob)
        self.blocks = nn.LayerList(
            Block(architecture, weights, f"blocks.{index}")
            for index in range(architecture.num_hidden_layers)
        )
        self.pooler = Affine(weights, "pooler") if architecture.has_pooler else None
        for parameter in self.parameters():
            parameter.stop_gradient = settings.frozen

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The last layers' states side by side, [characters, width], and the last one's [CLS]."""
        lengths = batch.lengths + 2
        openings = np.cumsum(lengths) - lengths
        characters = np.arange(len(batch.ids)) + 2 * sentence_indices(batch.lengths) + 1
        ids = np.full(lengths.sum(), self.end_id)
        ids[openings], ids[characters] = self.start_id, batch.ids
        states = self.hidden_states(ids, lengths)
        joined = paddle.concat(states, axis=1) if len(states) > 1 else states[0]
        return _rows(joined, characters), _rows(states[-1], openings)

    def hidden_states(self, ids: np.ndarray, lengths: np.ndarray) -> list[Tensor]:
        """The last layers' outputs, for ids that already hold [CLS] and [SEP]."""
        learning = not self.settings.frozen
        with paddle.set_grad_enabled(learning and paddle.is_grad_enabled()):
            states = [self._embed(ids, lengths)]
            for block in self.blocks:
                states.append(block(states[-1], lengths, self.training and learning))
                del states[: -self.settings.last_layers]
        return states

    def pool(self, openings: Tensor) -> Tensor:
        assert self.pooler is not None
        return paddle.tanh(backend().linear(openings, *self.pooler.pair))

    def _embed(self, ids: np.ndarray, lengths: np.ndarray) -> Tensor:
        places = _rows(self.positions, positions(lengths))
        if self.segments is not None:
            places = places + self.segments[0]
        if self.tasks is not None:
            places = places + self.tasks[self.architecture.task_id]
        words, epsilon = _rows(self.words, ids), self.architecture.layer_norm_eps
        normalised = backend().add_norm(words, places, *self.norm.pair, rate=0, epsilon=epsilon)
        return self.dropout(normalised)


def _rows(table: Tensor, indices: np.ndarray) -> Tensor:
    return nn.functional.embedding(paddle.to_tensor(indices), table)
