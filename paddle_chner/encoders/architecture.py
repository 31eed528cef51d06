"""The shape of an encoder, under the keys that PaddleNLP's and Hugging Face's configs share."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from paddle_chner.arrays import Arrays
from paddle_chner.config import Dropout
from paddle_chner.errors import ChnerError


class Architecture(BaseModel):
    model_type: Literal["bert", "ernie"]
    vocab_size: PositiveInt
    hidden_size: PositiveInt
    num_hidden_layers: PositiveInt
    num_attention_heads: PositiveInt
    intermediate_size: PositiveInt = 3072
    hidden_act: Literal["gelu", "relu"] = "gelu"
    hidden_dropout_prob: Dropout = 0.1
    attention_probs_dropout_prob: Dropout = 0.1
    max_position_embeddings: int = Field(512, gt=2)
    type_vocab_size: NonNegativeInt = 2
    layer_norm_eps: PositiveFloat = 1e-12
    use_task_id: bool = False
    task_type_vocab_size: NonNegativeInt = 3
    task_id: NonNegativeInt = 0
    has_pooler: bool = True
    # Other values of these change the computation without changing any weight's name.
    position_embedding_type: Literal["absolute"] = "absolute"
    is_decoder: Literal[False] = False
    pool_act: Literal["tanh"] = "tanh"

    @model_validator(mode="after")
    def _check_sizes(self) -> "Architecture":
        if self.hidden_size % self.num_attention_heads:
            raise ValueError("hidden_size is not a multiple of num_attention_heads")
        if self.use_task_id and self.task_id >= self.task_type_vocab_size:
            raise ValueError("task_id is not below task_type_vocab_size")
        return self

    @property
    def longest(self) -> int:
        """The most characters that fit between [CLS] and [SEP]."""
        return self.max_position_embeddings - 2

    def shapes(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        """Every weight, under our names. Matrices are [inputs, outputs]."""
        hidden, inner = self.hidden_size, self.intermediate_size

        def layer(name: str, *shape: int) -> list[tuple[str, tuple[int, ...]]]:
            return [(f"{name}.weight", shape), (f"{name}.bias", shape[-1:])]

        yield "words", (self.vocab_size, hidden)
        yield "positions", (self.max_position_embeddings, hidden)
        if self.type_vocab_size:
            yield "segments", (self.type_vocab_size, hidden)
        if self.use_task_id:
            yield "tasks", (self.task_type_vocab_size, hidden)
        yield from layer("norm", hidden)
        for index in range(self.num_hidden_layers):
            yield from layer(f"blocks.{index}.qkv", hidden, 3 * hidden)
            yield from layer(f"blocks.{index}.merge", hidden, hidden)
            yield from layer(f"blocks.{index}.attention_norm", hidden)
            yield from layer(f"blocks.{index}.expand", hidden, inner)
            yield from layer(f"blocks.{index}.contract", inner, hidden)
            yield from layer(f"blocks.{index}.output_norm", hidden)
        if self.has_pooler:
            yield from layer("pooler", hidden, hidden)

    def check(self, weights: Arrays, origin: Path) -> None:
        for name, shape in self.shapes():
            if name not in weights:
                raise ChnerError(f"{origin} lacks the encoder's weight {name}")
            if weights[name].shape != shape or weights[name].dtype != "float32":
                found = f"{weights[name].dtype} {weights[name].shape}"
                raise ChnerError(f"{origin}: {name} is {found}, and the config says {shape}")
