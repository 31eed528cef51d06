"""How long a trial would take here, from a few real steps."""

import time
from dataclasses import replace
from pathlib import Path

from paddle_chner import runtime
from paddle_chner.config import Recipe
from paddle_chner.data.corpus import Corpus
from paddle_chner.training.assembly import new_tagger
from paddle_chner.training.loop import epoch_batches, take_step, warm_up
from paddle_chner.training.optimizers import Optimizer
from paddle_chner.training.recording import Options
from paddle_chner.training.tagging import Tagging

_SENTENCES = 64


def epoch_seconds(recipe: Recipe, corpus: Corpus, options: Options) -> float:
    """Training and dev scoring. A feature cache or an autoencoder, each made once, is left out."""
    runtime.start(options.device)
    runtime.keep_freed_memory()
    if recipe.glyphs:
        recipe = recipe.changed({"glyphs.autoencoder_epochs": 0})
    batch_size = recipe.train.batch_size_for(len(corpus.train))
    recipe = recipe.changed({"train.batch_size": batch_size, "train.fewest_batches": 1})
    stride = max(1, len(corpus.train) // _SENTENCES)
    few = replace(corpus, train=corpus.train[::stride], dev=corpus.dev[:16], test=())
    tagger, checksums = new_tagger(recipe, corpus.train, options)
    task, optimizer = (
        Tagging(tagger, few, Path(), checksums.get("encoder")),
        Optimizer(tagger, recipe.train),
    )
    warm_up(task, optimizer)
    start = time.perf_counter()
    for number, batch in enumerate(epoch_batches(len(task.sizes), recipe.train, 0), 1):
        take_step(task, optimizer, batch, number)
    pace = (time.perf_counter() - start) / sum(task.sizes)
    train, dev = (sum(len(s.text) for s in split) for split in (corpus.train, corpus.dev))
    return pace * (train + dev / 3)  # scoring has no backward pass
