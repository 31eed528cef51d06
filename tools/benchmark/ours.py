"""Our contenders: the very functions that the commands call."""

import itertools
import tempfile
from collections.abc import Sequence
from pathlib import Path

import paddle_chner
from paddle_chner import runtime
from paddle_chner.config import load_recipe
from paddle_chner.data.corpus import Corpus
from paddle_chner.data.sentence import Sentence
from paddle_chner.models.saving import save_model
from paddle_chner.training.assembly import Assembled, new_tagger
from paddle_chner.training.loop import take_step
from paddle_chner.training.optimizers import Optimizer
from paddle_chner.training.recording import Options
from paddle_chner.training.tagging import Tagging
from tools.benchmark.harness import ENCODER, Work


def training(recipe: str, sentences: Sequence[Sentence]) -> Work:
    tagger, checksums = _assemble(recipe, sentences)
    runtime.keep_freed_memory()
    task = Tagging(tagger, Corpus("", sentences, sentences[:1]), Path(), checksums["encoder"])
    optimizer, numbers = Optimizer(tagger, tagger.blueprint.recipe.train), itertools.count(1)
    return lambda batches: [take_step(task, optimizer, batch, next(numbers)) for batch in batches]


def prediction(sentences: Sequence[Sentence]) -> Work:
    """Like the peer's, the head is untrained, with a bias that makes entities rare."""
    tagger, _ = _assemble("plain", sentences)
    tagger.head.output.bias.detach()[0] = 2
    with tempfile.TemporaryDirectory() as folder:
        save_model(tagger, Path(folder))
        del tagger
        return paddle_chner.load(folder, "cpu")


def _assemble(recipe: str, sentences: Sequence[Sentence]) -> Assembled:
    runtime.start("cpu")
    changed = load_recipe(recipe).changed({"encoder.name": ENCODER})
    if changed.glyphs:  # where the weights start makes no difference to the time
        changed = changed.changed({"glyphs.autoencoder_epochs": 0})
    return new_tagger(changed, sentences, Options())
