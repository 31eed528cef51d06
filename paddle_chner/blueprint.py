"""Everything about a tagger but its weights."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt, model_validator

from paddle_chner.config import Recipe
from paddle_chner.data.examples import Example, make_examples
from paddle_chner.data.sentence import Overlap, Sentence
from paddle_chner.data.vocabulary import END, START, UNKNOWN
from paddle_chner.decoding.decoder import Decoder
from paddle_chner.decoding.spans import SpanDecoder
from paddle_chner.encoders.architecture import Architecture


class Blueprint(BaseModel):
    recipe: Recipe
    labels: list[str] = Field(min_length=1)
    window: PositiveInt  # the most characters read at once
    multiline: bool = False  # whether any entity in training ran over a line break
    reach: NonNegativeInt = 0  # with a span head, the length of the longest entity it can find
    overlaps: list[Overlap] = []  # the ways in which those may overlap: the ways seen in training
    architecture: Architecture | None
    pictured: str = ""  # the characters that have pictures
    tokens: list[str]

    @model_validator(mode="after")
    def _check_agreement(self) -> "Blueprint":
        encoder = self.architecture
        if (encoder is None) != (self.recipe.encoder is None):
            raise ValueError("the recipe and the architecture disagree about the encoder")
        if not {UNKNOWN, *((START, END) if encoder else ())}.issubset(self.tokens):
            raise ValueError("the vocabulary lacks its special tokens")
        if encoder and (len(self.tokens) > encoder.vocab_size or self.window > encoder.longest):
            raise ValueError("the vocabulary or the window is too large for the encoder")
        if self.recipe.joint and not self.recipe.joint.class_edges:
            raise ValueError("the joint loss has no class edges")
        if (self.recipe.head.kind == "span") != (0 < self.reach <= self.window // 2):
            raise ValueError("the reach does not suit the head and the window")
        return self

    def examples(self, sentences: Sequence[Sentence]) -> list[Example]:
        return make_examples(sentences, self.labels, self.window, self.reach)

    def decoder(self, transitions: np.ndarray | None) -> Decoder | SpanDecoder:
        if self.reach:
            threshold = self.recipe.head.threshold
            return SpanDecoder(self.labels, self.reach, threshold, self.overlaps, self.multiline)
        return Decoder(self.labels, transitions, self.multiline)
