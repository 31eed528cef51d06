"""The forward pass of BERT and ERNIE over packed rows.

It computes what PaddleNLP's `BertModel` and `ErnieModel` compute, and exists only because it
spends nothing on padding, which is 60% of a random batch of Weibo.
"""

import numpy as np
import paddle
from paddle import Tensor, nn

from paddle_chner.arrays import Arrays
from paddle_chner.config import EncoderSettings
from paddle_chner.data.batch import Batch, Lengths, positions, sentence_indices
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

    def forward(self, x: Tensor, lengths: Lengths, noisy: bool) -> Tensor:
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
        self.blocks = nn.LayerList(
            Block(architecture, weights, f"blocks.{index}")
            for index in range(architecture.num_hidden_layers)
        )
        self.pooler = Affine(weights, "pooler") if architecture.has_pooler else None
        self.frozen_layers = len(self.blocks) if settings.frozen else settings.frozen_layers
        self.dropout = Dropout(0 if self.frozen_layers else architecture.hidden_dropout_prob)
        if self.frozen_layers:
            self._freeze()

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor | None]:
        """The last layers' states side by side, [characters, width], and the last one's [CLS]."""
        lengths, openings, characters = _layout(batch)
        if batch.frozen is None:
            states = self.hidden_states(self._framed(batch), lengths)
        elif self.settings.frozen:
            return as_tensor(batch.frozen), None
        else:
            states = self._run(as_tensor(batch.frozen), lengths, self.frozen_layers)
        return _rows(_joined(states), characters), _rows(states[-1], openings)

    def one_sentence(self, ids: Tensor) -> Tensor:
        """The same states, in tensor operations alone, for an export."""
        start, end = (paddle.full([1], token, "int64") for token in (self.start_id, self.end_id))
        ids = paddle.concat([start, ids, end])
        embedded = self._embed(ids, paddle.arange(paddle.shape(ids)[0]))
        return _joined(self._run(embedded, None))[1:-1]

    def frozen_output(self, batch: Batch) -> np.ndarray:
        """What `Batch.frozen` holds. Layers that go on from it need [CLS] and [SEP] as well."""
        if self.settings.frozen:
            return self(batch)[0].numpy()
        lengths = _layout(batch)[0]
        embedded = self._embed(self._framed(batch), positions(lengths))
        return self._run(embedded, lengths, stop=self.frozen_layers)[-1].numpy()

    def frozen_shape(self, characters: int) -> tuple[int, int]:
        """That of one sentence's `frozen_output`."""
        if self.settings.frozen:
            return characters, self.width
        return characters + 2, self.architecture.hidden_size

    def hidden_states(self, ids: np.ndarray, lengths: np.ndarray) -> list[Tensor]:
        """The last layers' outputs, for ids that already hold [CLS] and [SEP]."""
        return self._run(self._embed(ids, positions(lengths)), lengths)

    def pool(self, openings: Tensor) -> Tensor:
        assert self.pooler is not None
        return paddle.tanh(backend().linear(openings, *self.pooler.pair))

    def _freeze(self) -> None:
        above = [] if self.settings.frozen else [*self.blocks[self.frozen_layers :], self.pooler]
        learning = {id(p) for layer in above if layer is not None for p in layer.parameters()}
        for parameter in self.parameters():
            parameter.stop_gradient = id(parameter) not in learning

    def _framed(self, batch: Batch) -> np.ndarray:
        lengths, openings, characters = _layout(batch)
        ids = np.full(lengths.sum(), self.end_id)
        ids[openings], ids[characters] = self.start_id, batch.ids
        return ids

    def _embed(self, ids: np.ndarray | Tensor, places: np.ndarray | Tensor) -> Tensor:
        added = _rows(self.positions, places)
        if self.segments is not None:
            added = added + self.segments[0]
        if self.tasks is not None:
            added = added + self.tasks[self.architecture.task_id]
        words, epsilon = _rows(self.words, ids), self.architecture.layer_norm_eps
        normalised = backend().add_norm(words, added, *self.norm.pair, rate=0, epsilon=epsilon)
        return self.dropout(normalised)

    def _run(
        self, x: Tensor, lengths: Lengths, start: int = 0, stop: int | None = None
    ) -> list[Tensor]:
        """The outputs of the last few of the layers from `start` to `stop`."""
        states = [x]
        for index in range(len(self.blocks))[start:stop]:
            noisy = self.training and index >= self.frozen_layers
            states.append(self.blocks[index](states[-1], lengths, noisy))
            del states[: -self.settings.last_layers]
        return states


def _layout(batch: Batch) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """With [CLS] and [SEP] added: the lengths, the rows of [CLS], and the characters' rows."""
    lengths = batch.lengths + 2
    characters = np.arange(len(batch.ids)) + 2 * sentence_indices(batch.lengths) + 1
    return lengths, np.cumsum(lengths) - lengths, characters


def _joined(states: list[Tensor]) -> Tensor:
    return paddle.concat(states, axis=1) if len(states) > 1 else states[0]


def _rows(table: Tensor, indices: np.ndarray | Tensor) -> Tensor:
    indices = as_tensor(indices) if isinstance(indices, np.ndarray) else indices
    return nn.functional.embedding(indices, table)
