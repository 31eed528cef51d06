"""Everything about a tagger but its weights."""

from pydantic import BaseModel, Field, PositiveInt, model_validator

from paddle_chner.config import Recipe
from paddle_chner.data.vocabulary import END, START, UNKNOWN
from paddle_chner.encoders.architecture import Architecture


class Blueprint(BaseModel):
    recipe: Recipe
    labels: list[str] = Field(min_length=1)
    window: PositiveInt  # the most characters read at once
    multiline: bool = False  # whether any entity in training ran over a line break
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
        return self
