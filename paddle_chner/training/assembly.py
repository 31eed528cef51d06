"""Building a new tagger for a recipe and its training data."""

import logging
from collections.abc import Sequence

from paddle_chner import runtime
from paddle_chner.config import Recipe
from paddle_chner.data.examples import balanced_edges, make_examples
from paddle_chner.data.sentence import Sentence, labels_of, without_overlaps
from paddle_chner.data.vocabulary import Vocabulary
from paddle_chner.encoders.pretrained import Pretrained
from paddle_chner.errors import ChnerError
from paddle_chner.models.blueprint import Blueprint
from paddle_chner.models.tagger import Tagger

# A model reads as much at once as it saw in training, between these bounds.
_SHORTEST_WINDOW, _LONGEST_WINDOW = 128, 510


def new_tagger(recipe: Recipe, train: Sequence[Sentence], encoder: Pretrained | None) -> Tagger:
    labels = labels_of(train)
    if not labels:
        raise ChnerError("the training data holds no entities")
    if overlapping := sum(len(s.entities) - len(without_overlaps(s.entities)) for s in train):
        logging.warning(
            "overlapping entities left out of training: %d (tags hold only the longer of two). "
            "Scores still count every gold entity.",
            overlapping,
        )
    window = min(max(_SHORTEST_WINDOW, *(len(s.text) for s in train)), _LONGEST_WINDOW)
    if encoder:
        _check_encoder(recipe, encoder)
        window = min(window, encoder.architecture.longest)
    if recipe.joint and not recipe.joint.class_edges:
        counts = [example.entity_count for example in make_examples(train, labels, window)]
        recipe = recipe.changed({"joint.class_edges": balanced_edges(counts)})
    blueprint = Blueprint(
        recipe=recipe,
        labels=labels,
        window=window,
        architecture=encoder.architecture if encoder else None,
        tokens=encoder.tokens if encoder else Vocabulary.from_texts(s.text for s in train).tokens,
    )
    runtime.seed(recipe.train.seed)
    return Tagger(blueprint, encoder.weights if encoder else {})


def _check_encoder(recipe: Recipe, encoder: Pretrained) -> None:
    assert recipe.encoder
    name, layers = recipe.encoder.name, encoder.architecture.num_hidden_layers
    if recipe.joint and not encoder.architecture.has_pooler:
        raise ChnerError(f"{name} lacks the weight pooler.dense.weight, which the joint loss needs")
    if recipe.encoder.last_layers > layers:
        raise ChnerError(f"{name} has {layers} layers; set encoder.last_layers to at most that")
