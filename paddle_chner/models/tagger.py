"""One tagger for every recipe: features, an optional context layer, and a head."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import paddle
from paddle import Tensor, nn

from paddle_chner.arrays import Arrays
from paddle_chner.blueprint import Blueprint
from paddle_chner.data.batch import Batch, Lengths
from paddle_chner.data.examples import Example, sentence_classes
from paddle_chner.data.pictures import Pictures
from paddle_chner.data.tags import tag_names
from paddle_chner.data.vocabulary import Vocabulary
from paddle_chner.models.encoder import Encoder
from paddle_chner.models.glyphs.features import Glyphs
from paddle_chner.models.heads.crf import CrfHead
from paddle_chner.models.heads.softmax import SoftmaxHead
from paddle_chner.models.heads.span import SpanHead
from paddle_chner.models.joint import JointLoss
from paddle_chner.models.layers import Context, Dropout, classifier


class Scores(NamedTuple):
    tags: Tensor  # [characters, tags], or a span head's [characters, reach * labels]
    sentences: Tensor | None  # [sentences, classes], with the joint loss


class Tagger(nn.Layer):
    def __init__(
        self, blueprint: Blueprint, encoder_weights: Arrays, pixels: np.ndarray | None = None
    ) -> None:
        """The encoder takes its weights over, uncopied. The other parts start at random."""
        super().__init__()
        recipe = blueprint.recipe
        self.blueprint = blueprint
        self.vocabulary = Vocabulary(blueprint.tokens)
        self.encoder: Encoder | None = None
        if recipe.encoder and blueprint.architecture:
            self.encoder = Encoder(
                blueprint.architecture, encoder_weights, self.vocabulary, recipe.encoder
            )
            width = self.encoder.width
        if recipe.embedding:
            width = recipe.embedding.size
            spread = nn.initializer.Normal(std=width**-0.5)
            self.embedding = nn.Embedding(len(blueprint.tokens), width, weight_attr=spread)
        self.glyphs: Glyphs | None = None
        if recipe.glyphs and pixels is not None:
            self.glyphs = Glyphs(recipe.glyphs, Pictures(blueprint.pictured, pixels))
            width += self.glyphs.network.width
        self.context = Context(width, recipe.context) if recipe.context else None
        self.dropout = Dropout(recipe.head.dropout)
        self.head = _make_head(blueprint, self.context.width if self.context else width)
        self.class_edges = recipe.joint and recipe.joint.class_edges
        if self.class_edges and blueprint.architecture:
            classes = len(self.class_edges) + 1
            self.sentence_head = classifier(blueprint.architecture.hidden_size, classes)
            self.joint_loss = JointLoss()

    def forward(self, batch: Batch) -> Scores:
        sentence_scores = None
        if self.encoder is None:
            parts = [self.embedding(paddle.to_tensor(batch.ids))]
        else:
            features, openings = self.encoder(batch)
            parts = [features]
            if self.class_edges:
                pooled = self.dropout(self.encoder.pool(openings))
                sentence_scores = self.sentence_head(pooled).astype("float32")
        if self.glyphs is not None:
            parts.append(self.glyphs(batch.text, batch.whole))
        return Scores(self.score(parts, batch.lengths), sentence_scores)

    def score(self, parts: list[Tensor], lengths: Lengths) -> Tensor:
        """From each character's features to its scores."""
        if self.context is not None:
            parts = [self.context(parts, lengths)]
        features = paddle.concat(parts, axis=1) if len(parts) > 1 else parts[0]
        return self.head(self.dropout(features), lengths)

    def losses(self, scores: Scores, examples: Sequence[Example]) -> Tensor:
        """[sentences]"""
        if isinstance(self.head, SpanHead):
            sums, terms = self.head.loss(scores.tags, examples)
        else:
            tags = np.concatenate([example.tags for example in examples])
            lengths = np.array([len(example.tags) for example in examples])
            sums, terms = self.head.loss(scores.tags, tags, lengths)
        if scores.sentences is None:
            return sums / terms
        classes = paddle.to_tensor(self.classes(examples))
        return self.joint_loss(sums, terms, scores.sentences, classes)

    def classes(self, examples: Sequence[Example]) -> np.ndarray:
        counts = [example.entity_count for example in examples]
        return sentence_classes(counts, self.class_edges or ())

    def transitions(self) -> np.ndarray | None:
        return None if self.head.transitions is None else self.head.transitions.numpy()


def _make_head(blueprint: Blueprint, width: int) -> SoftmaxHead | CrfHead | SpanHead:
    settings = blueprint.recipe.head
    if settings.kind == "span":
        return SpanHead(width, len(blueprint.labels), blueprint.reach, settings.smoothing)
    head = CrfHead if settings.kind == "crf" else SoftmaxHead
    return head(width, len(tag_names(blueprint.labels)))
