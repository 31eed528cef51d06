"""Starting a tagger from a trained one, with new labels and characters if the data has them."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from paddle_chner import runtime
from paddle_chner.arrays import hex_digest
from paddle_chner.config import SOURCES, Recipe
from paddle_chner.data.sentence import Sentence, labels_of
from paddle_chner.data.vocabulary import Vocabulary
from paddle_chner.errors import ChnerError
from paddle_chner.models.saving import encoder_weights, load_model
from paddle_chner.models.state import named_tensors, restore, to_arrays
from paddle_chner.models.tagger import Tagger
from paddle_chner.training.assembly import Assembled, plan

# The settings that decide what the weights mean.
_STRUCTURE = (
    *("encoder.last_layers", "embedding.size", "context.cell", "context.size"),
    *("glyphs.network", "glyphs.non_chinese"),
)


def continued_tagger(recipe: Recipe, train: Sequence[Sentence], model: Path) -> Assembled:
    source = load_model(model)
    old, learned = source.blueprint, to_arrays(named_tensors(source))
    digest = hashlib.sha256(old.model_dump_json(exclude={"recipe", "reach", "overlaps"}).encode())
    checksum = hex_digest(digest, learned)

    # New labels and characters go last, so that every old row keeps its place.
    labels, tokens = list(dict.fromkeys(old.labels + labels_of(train))), old.tokens
    if recipe.embedding:
        tokens = list(dict.fromkeys(tokens + Vocabulary.from_texts(s.text for s in train).tokens))
    recipe = _with_sources_of(old.recipe, recipe, model)
    blueprint = plan(recipe, train, labels, old.architecture, tokens, old)
    blueprint.pictured = old.pictured
    blueprint.multiline |= old.multiline
    runtime.seed(recipe.train.seed)
    tagger = Tagger(
        blueprint, encoder_weights(learned), source.glyphs and source.glyphs.pictures.pixels
    )

    same_classes = tagger.class_edges == source.class_edges
    tensors = {
        name: tensor
        for name, tensor in named_tensors(tagger).items()
        if name in learned
        and not name.startswith("encoder.")
        and (same_classes or not name.startswith("sentence_head."))
    }
    grown = {
        name: _overlay(name, learned[name], tensor.numpy()) for name, tensor in tensors.items()
    }
    restore(tensors, grown, model)
    # The name of a feature cache needs the encoder's checksum, and this one covers it.
    return Assembled(
        tagger, {"initial model": checksum} | ({"encoder": checksum} if old.architecture else {})
    )


def _with_sources_of(old: Recipe, recipe: Recipe, model: Path) -> Recipe:
    before, wanted = old.settings(), recipe.settings()
    for key in _STRUCTURE:
        if before.get(key) != wanted.get(key):
            raise ChnerError(
                f"{model} has {key} {before.get(key)}, and the recipe {wanted.get(key)}. "
                "To continue from a model, use the recipe that it was trained with."
            )
    return recipe.changed({k: before[k] for k in SOURCES if k in before})


def _overlay(name: str, old: np.ndarray, fresh: np.ndarray) -> np.ndarray:
    places = [np.arange(size) for size in old.shape]
    if name == "head.transitions":  # the sentence's ends stay in the last row and column
        places = [np.append(place[:-1], -1) for place in places]
    fresh[np.ix_(*places)] = old
    return fresh
