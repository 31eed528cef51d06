"""Building a new tagger for a recipe and its training data."""

from collections.abc import Sequence
from typing import NamedTuple

from paddle_chner import runtime
from paddle_chner.arrays import load_arrays
from paddle_chner.config import Recipe
from paddle_chner.data.drawing import Typeface
from paddle_chner.data.examples import balanced_edges, make_examples
from paddle_chner.data.sentence import Sentence, labels_of, mentions, without_overlaps
from paddle_chner.data.vocabulary import Vocabulary
from paddle_chner.encoders.architecture import Architecture
from paddle_chner.encoders.pretrained import load_pretrained
from paddle_chner.errors import ChnerError
from paddle_chner.models.blueprint import Blueprint
from paddle_chner.models.state import named_tensors, restore
from paddle_chner.models.tagger import Tagger
from paddle_chner.progress import log
from paddle_chner.training.autoencoding import starting_weights
from paddle_chner.training.recording import Options
from paddle_chner.training.team import ALONE, Team

# A model reads as much at once as it saw in training, between these bounds.
_SHORTEST_WINDOW, _LONGEST_WINDOW = 128, 510


class Assembled(NamedTuple):
    tagger: Tagger
    checksums: dict[str, str]  # of what it was made from


def new_tagger(
    recipe: Recipe, train: Sequence[Sentence], options: Options, team: Team = ALONE
) -> Assembled:
    checksums, weights, architecture = {}, {}, None
    if recipe.encoder:
        encoder = load_pretrained(recipe.encoder.name)
        architecture, tokens, weights = encoder.architecture, encoder.tokens, encoder.weights
        checksums["encoder"] = encoder.checksum()
    else:
        tokens = Vocabulary.from_texts(sentence.text for sentence in train).tokens
    blueprint = plan(recipe, train, labels_of(train), architecture, tokens)

    pixels = pretrained_glyphs = None
    if glyphs := recipe.glyphs:
        typeface = Typeface.for_vocabulary(tokens, glyphs.font, glyphs.non_chinese)
        blueprint.pictured, pixels = typeface.characters, typeface.draw().pixels
        checksums["pictures"] = typeface.checksum()
        if glyphs.network == "glynn" and glyphs.autoencoder_epochs and team.leads:
            pretrained_glyphs = starting_weights(typeface, glyphs.autoencoder_epochs, options)

    runtime.seed(recipe.train.seed)
    tagger = Tagger(blueprint, weights, pixels)
    if tagger.glyphs and pretrained_glyphs:
        tensors = named_tensors(tagger.glyphs.network)
        restore(tensors, load_arrays(pretrained_glyphs), pretrained_glyphs)
    return Assembled(tagger, checksums)


def plan(
    recipe: Recipe,
    train: Sequence[Sentence],
    labels: list[str],
    architecture: Architecture | None,
    tokens: list[str],
    shortest_window: int = _SHORTEST_WINDOW,
) -> Blueprint:
    """Settle what the recipe leaves to the data: the window and the sentence classes."""
    if not any(sentence.entities for sentence in train):
        raise ChnerError("the training data holds no entities")
    if overlapping := sum(len(s.entities) - len(without_overlaps(s.entities)) for s in train):
        log.warning(
            "overlapping entities left out of training: %d (tags hold only the longer of two). "
            "Scores still count every gold entity.",
            overlapping,
        )
    window = min(max(shortest_window, *(len(s.text) for s in train)), _LONGEST_WINDOW)
    if architecture:
        _check_encoder(recipe, architecture)
        window = min(window, architecture.longest)
    if recipe.joint and not recipe.joint.class_edges:
        counts = [example.entity_count for example in make_examples(train, labels, window)]
        recipe = recipe.changed({"joint.class_edges": balanced_edges(counts)})
    return Blueprint(
        recipe=recipe,
        labels=labels,
        window=window,
        multiline=any("\n" in mention.strip() for mention in mentions(train)),
        architecture=architecture,
        tokens=tokens,
    )


def _check_encoder(recipe: Recipe, architecture: Architecture) -> None:
    assert recipe.encoder
    name, layers = recipe.encoder.name, architecture.num_hidden_layers
    if recipe.joint and not architecture.has_pooler:
        raise ChnerError(f"{name} lacks the weight pooler.dense.weight, which the joint loss needs")
    if recipe.encoder.last_layers > layers:
        raise ChnerError(f"{name} has {layers} layers; set encoder.last_layers to at most that")
