"""Our contenders: the very functions that the commands call."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import paddle_chner
from paddle_chner import runtime
from paddle_chner.config import TrainSettings, load_recipe
from paddle_chner.data.corpus import Corpus
from paddle_chner.data.drawing import Typeface
from paddle_chner.data.examples import make_examples
from paddle_chner.data.sentence import Sentence, labels_of
from paddle_chner.decoding.decoder import Decoder
from paddle_chner.encoders.pretrained import load_vocabulary
from paddle_chner.inference.ensemble import Ensemble
from paddle_chner.inference.paddle_models import load_tagger, recognizer_of
from paddle_chner.models.heads.crf import CrfHead
from paddle_chner.models.saving import save_model
from paddle_chner.runtime import paddle
from paddle_chner.training import autoencoding
from paddle_chner.training.assembly import Assembled, new_tagger
from paddle_chner.training.loop import Task, take_step
from paddle_chner.training.optimizers import Optimizer
from paddle_chner.training.recording import Options
from paddle_chner.training.tagging import Tagging
from tools.benchmark.harness import ENCODER, LABELS, Work, made_once, workshop

_EVERY_LABEL = [Sentence("字" * 510, (paddle_chner.Span(0, 20, label),)) for label in LABELS]


def training(recipe: str, sentences: Sequence[Sentence]) -> Work:
    tagger, checksums = _assemble(recipe, sentences)
    task = Tagging(tagger, Corpus("", sentences, sentences[:1]), Path(), checksums.get("encoder"))
    return _steps(task, tagger.blueprint.recipe.train)


def joint_training(_: str, sentences: Sequence[Sentence]) -> Work:
    return training("joint", sentences)


def autoencoder() -> Work:
    runtime.start("cpu")
    pixels = Typeface.for_vocabulary(load_vocabulary(ENCODER).tokens, None, False).draw().pixels
    return _steps(autoencoding.Reconstruction(pixels, Path()), autoencoding.SETTINGS)


def crf_loss(_: str, sentences: Sequence[Sentence]) -> Work:
    examples = make_examples(sentences, labels_of(sentences), 510)
    head = CrfHead(1, width := Decoder(labels_of(sentences)).width)
    noise = paddle.randn([510 * 32, width])

    def run(batch: Sequence[int]) -> None:
        tags = [examples[index].tags for index in batch]
        lengths = np.array([*map(len, tags)])
        scores = noise[: lengths.sum()].detach()
        scores.stop_gradient = False
        head.loss(scores, np.concatenate(tags), lengths)[0].mean().backward()

    return lambda batches: [*map(run, batches)]


def crf_decoding(_: str, sentences: Sequence[Sentence]) -> Work:
    """We go on to entities, where the peer stops at tags."""
    decoder = Decoder(labels_of(sentences))
    scores = np.random.default_rng(0).standard_normal((510, decoder.width), np.float32)
    scores[:, 0] += 3
    return lambda batches: [
        decoder.best(scores[: len(sentences[index].text)]) for batch in batches for index in batch
    ]


def prediction() -> Work:
    return paddle_chner.load(saved_model(), "cpu")


def one_at_a_time() -> Work:
    ner = prediction()
    return lambda texts: [*map(ner, texts)]


def int8() -> Work:
    return paddle_chner.load(int8_export())


def int8_one_at_a_time() -> Work:
    ner = int8()
    return lambda texts: [*map(ner, texts)]


def vote() -> Work:
    return paddle_chner.load(sorted(saved_voters().iterdir()), "cpu")


def vote_apart() -> Work:
    return Ensemble([recognizer_of(load_tagger(m, "cpu")) for m in saved_voters().iterdir()])


def one_voter() -> Work:
    return paddle_chner.load(min(saved_voters().iterdir()), "cpu")


def reading(sentences: Sequence[Sentence]) -> Work:
    paddle_chner.write(sentences, path := workshop() / "ours.conll", "bio")
    return lambda _: paddle_chner.read(path)


def scoring(sentences: Sequence[Sentence]) -> Work:
    predictions = [Sentence(sentence.text, sentence.entities[:2]) for sentence in sentences]
    return lambda _: paddle_chner.evaluate(sentences, predictions=predictions)


@made_once
def saved_model(folder: Path) -> None:
    """Like the peers', the head is untrained, with a bias that makes entities rare."""
    tagger, _ = _assemble("plain", _EVERY_LABEL)
    tagger.head.output.bias.detach()[0] = 2
    save_model(tagger, folder)


@made_once
def saved_voters(folder: Path) -> None:
    for name in "abc":
        save_model(_assemble("fast", _EVERY_LABEL).tagger, folder / name)


@made_once
def int8_export(folder: Path) -> None:
    paddle_chner.export(saved_model(), folder, int8=True, dev=[Sentence("字")])


def _steps(task: Task, settings: TrainSettings) -> Work:
    runtime.keep_freed_memory()
    optimizer, numbers = Optimizer(task.model, settings), itertools.count(1)
    return lambda batches: [take_step(task, optimizer, batch, next(numbers)) for batch in batches]


def _assemble(name: str, sentences: Sequence[Sentence]) -> Assembled:
    runtime.start("cpu")
    recipe = load_recipe(name)
    if recipe.encoder:
        recipe = recipe.changed({"encoder.name": ENCODER})
    return new_tagger(recipe, sentences, Options())
