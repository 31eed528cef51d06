"""Building a new tagger for a recipe and its training data."""

from collections.abc import Sequence
from typing import NamedTuple

from paddle_chner import runtime
from paddle_chner.arrays import load_arrays
from paddle_chner.blueprint import Blueprint
from paddle_chner.config import Recipe
from paddle_chner.data.drawing import Typeface
from paddle_chner.data.examples import balanced_edges, make_examples
from paddle_chner.data.sentence import Sentence, labels_of, mentions, overlaps_in, without_overlaps
from paddle_chner.data.vocabulary import Vocabulary
from paddle_chner.encoders.architecture import Architecture
from paddle_chner.encoders.pretrained import load_pretrained
from paddle_chner.errors import ChnerError
from paddle_chner.models.state import named_tensors, restore
from paddle_chner.models.tagger import Tagger
from paddle_chner.progress import log
from paddle_chner.training.autoencoding import starting_weights
from paddle_chner.training.recording import Options
from paddle_chner.training.team import ALONE, Team

# A model reads as much at once as it saw in training, between these bounds.
_SHORTEST_WINDOW, _LONGEST_WINDOW = 128, 510
_SPARE_REACH = 8  # for entities a little longer than any in training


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
    earlier: Blueprint | None = None,
) -> Blueprint:
    """Settle what the recipe leaves to the data, keeping whatever an `earlier` model could do."""
    if not any(sentence.entities for sentence in train):
        raise ChnerError("the training data holds no entities")
    shortest = earlier.window if earlier else _SHORTEST_WINDOW
    window = min(max(shortest, *(len(s.text) for s in train)), _LONGEST_WINDOW)
    if architecture:
        _check_encoder(recipe, architecture)
        window = min(window, architecture.longest)
    reach, overlaps = 0, set()
    if recipe.head.kind == "span":
        longest = max(map(len, mentions(train))) + _SPARE_REACH
        reach = min(longest, recipe.head.longest_entity, window // 2)
        reach = max(reach, earlier.reach if earlier else 0)
        overlaps = overlaps_in(train).union(earlier.overlaps if earlier else ())
    if recipe.joint and not recipe.joint.class_edges:
        counts = [example.entity_count for example in make_examples(train, labels, window, reach)]
        recipe = recipe.changed({"joint.class_edges": balanced_edges(counts)})
    blueprint = Blueprint(
        recipe=recipe,
        labels=labels,
        window=window,
        multiline=any("\n" in mention.strip() for mention in mentions(train)),
        reach=reach,
        overlaps=sorted(overlaps),
        architecture=architecture,
        tokens=tokens,
    )
    _warn_of_lost_entities(blueprint, train)
    return blueprint


def _warn_of_lost_entities(blueprint: Blueprint, train: Sequence[Sentence]) -> None:
    if blueprint.reach:
        held = {
            (example.sentence, example.window.start + start, end - start, label)
            for example in blueprint.examples(train)
            for start, end, label in example.spans
        }
        kind, kept = "long", len(held)
        reason = (
            f"this span head holds none of over {blueprint.reach} characters, or across the end "
            "of a sentence in a long text; see head.longest_entity"
        )
    else:
        kind, kept = "overlapping", sum(len(without_overlaps(s.entities)) for s in train)
        reason = "tags hold only the longer of two; the fast and best recipes hold both"
    if lost := sum(len(sentence.entities) for sentence in train) - kept:
        message = "%s entities left out of training: %d (%s). Scores still count every gold entity."
        log.warning(message, kind, lost, reason)


def _check_encoder(recipe: Recipe, architecture: Architecture) -> None:
    assert recipe.encoder
    name, layers = recipe.encoder.name, architecture.num_hidden_layers
    if recipe.joint and not architecture.has_pooler:
        raise ChnerError(f"{name} lacks the weight pooler.dense.weight, which the joint loss needs")
    if recipe.encoder.last_layers > layers:
        raise ChnerError(f"{name} has {layers} layers; set encoder.last_layers to at most that")
    most = layers - recipe.encoder.last_layers
    if recipe.encoder.frozen_layers > most and not recipe.encoder.frozen:
        raise ChnerError(f"{name} has {layers} layers; set encoder.frozen_layers to at most {most}")
