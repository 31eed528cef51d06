"""What each job's contenders are, and the rounds that they all get."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from paddle_chner.config import load_recipe
from paddle_chner.data.batch import chunks
from paddle_chner.data.corpora import load_corpus
from paddle_chner.data.examples import make_examples
from paddle_chner.data.sentence import Sentence, labels_of
from paddle_chner.data.tags import spans_from_tags, tag_names
from paddle_chner.training.loop import epoch_batches
from tools.benchmark.harness import Job

Contenders = dict[str, str]
_DOCUMENT_CHARACTERS = 2400


class Entry(NamedTuple):
    make: Callable[[str, int], Job]  # from a corpus and a number of rounds
    corpora: tuple[str, ...]
    rounds: int


def _batches(contenders: Contenders, recipe: str, steps: int, corpus: str, rounds: int) -> Job:
    """The first batches of the recipe's own first epoch. A round is `steps` batches."""
    sentences, settings = _windows(load_corpus(corpus).train), load_recipe(recipe).train
    chosen = epoch_batches(len(sentences), settings, epoch=0)[: rounds * steps]
    return _training(contenders, recipe, [sentences[i] for batch in chosen for i in batch], steps)


def _grouped_batches(contenders: Contenders, corpus: str, rounds: int) -> Job:
    """The peer's best case: batches of a corpus sorted by length, from evenly spaced places.

    A round is a short batch and a long one, shuffled together. The peer sorts them apart again.
    """
    ordered = sorted(_windows(load_corpus(corpus).train), key=lambda sentence: len(sentence.text))
    batches = _groups(ordered, load_recipe("plain").train.batch_size)[:-1]
    used, timed = [], rounds - 1
    for place in (timed - 1, *range(timed)):
        index = int((place + 0.5) / (2 * timed) * len(batches))
        pair = batches[index] + batches[-1 - index]
        used += random.Random(0).sample(pair, len(pair))
    return _training(contenders, "plain", used, steps=2)


def _training(contenders: Contenders, recipe: str, used: list[Sentence], steps: int) -> Job:
    groups = _groups(_groups(range(len(used)), load_recipe(recipe).train.batch_size), steps)
    sizes = [sum(len(used[i].text) for batch in group for i in batch) for group in groups]
    return Job(contenders, (recipe, used), groups, sizes)


def _pictures(contenders: Contenders, _: str, rounds: int) -> Job:
    groups = _groups(_groups(range(rounds * 512), 256), 2)
    return Job(contenders, (), groups, [512] * len(groups))


def _texts(contenders: Contenders, characters: int, corpus: str, rounds: int) -> Job:
    """Held-out texts. The corpus `documents` is Resume's sentences joined into long ones."""
    data = load_corpus("resume" if corpus == "documents" else corpus)
    texts = [s.text for s in (*data.test, *data.dev) if len(s.text) <= 510]  # the peers truncate
    if corpus == "documents":
        texts = ["".join(group) for group in chunks(texts, len, _DOCUMENT_CHARACTERS)]
    groups = list(chunks(texts, len, characters))[:rounds]
    return Job(contenders, (), groups, [sum(map(len, group)) for group in groups])


def _whole_corpus(contenders: Contenders, corpus: str, rounds: int) -> Job:
    sentences = _windows(load_corpus(corpus).train)
    characters = sum(len(sentence.text) for sentence in sentences)
    return Job(contenders, (sentences,), [None] * rounds, [characters] * rounds)


def _windows(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Cut beforehand, since the peers cannot read a long sentence."""
    labels = labels_of(sentences)
    names = tag_names(labels)
    return [
        Sentence(example.text, tuple(spans_from_tags([names[tag] for tag in example.tags])))
        for example in make_examples(sentences, labels, 510)
    ]


def _groups(items: Sequence[Any], size: int) -> list[list[Any]]:
    return list(chunks(items, lambda _: 1, size))


def _race(ours: str, peers: Contenders) -> Contenders:
    return {"paddle_chner": f"ours.{ours}", **peers}


_FINE_TUNING = _race(
    "training",
    {
        "transformers + PyTorch": "torch_peers.fine_tuning",
        "PaddleNLP, with MKL tuned": "paddlenlp_peer.fine_tuning",
    },
)
_GROUPED = _race("training", {"transformers, grouped by length": "torch_peers.grouped_fine_tuning"})
_JOINT = _race("joint_training", {"our plain model": "ours.training"})
_GLYPHS = _race(
    "training",
    {
        "PyTorch, as in the paper": "torch_glyphs.as_in_the_paper",
        "PyTorch, BERT cached": "torch_glyphs.with_bert_cached",
    },
)
_AUTOENCODER = _race("autoencoder", {"PyTorch": "torch_glyphs.autoencoder"})
_BIGRU = _race("training", {"PyTorch + pytorch-crf": "torch_crf.bigru"})
_CRF_LOSS = _race("crf_loss", {"pytorch-crf": "torch_crf.loss"})
_CRF_DECODING = _race("crf_decoding", {"pytorch-crf": "torch_crf.decoding"})
_PIPELINE = {"`pipeline`": "torch_peers.pipeline"}
_PREDICTION = _race(
    "prediction", _PIPELINE | {"`pipeline`, sorted batches": "torch_peers.sorted_pipeline"}
)
_INT8 = _race("int8", _PIPELINE | {"ONNX Runtime int8, sorted batches": "onnx_peer.sorted_int8"})
_SENTENCE = _race("one_at_a_time", _PIPELINE)
_INT8_SENTENCE = _race("int8_one_at_a_time", _PIPELINE)
_VOTE = _race(
    "vote", {"an encoder for each voter": "ours.vote_apart", "one voter": "ours.one_voter"}
)
_SCRIPT = {"a script with `pipeline`": "commands.pipeline_script"}
_COMMAND = {"paddle_chner": "commands.predict", **_SCRIPT}
_INT8_COMMAND = {"paddle_chner": "commands.predict_int8", **_SCRIPT}
_READING = _race("reading", {"a bare loop + seqeval": "seqeval_peer.reading"})
_SCORING = _race("scoring", {"seqeval": "seqeval_peer.scoring"})

JOBS = {
    "fine-tuning": Entry(partial(_batches, _FINE_TUNING, "plain", 1), ("weibo",), 3),
    "fine-tuning-grouped": Entry(partial(_grouped_batches, _GROUPED), ("weibo", "msra"), 3),
    "joint-loss": Entry(partial(_batches, _JOINT, "plain", 1), ("weibo",), 10),
    "glynn": Entry(partial(_batches, _GLYPHS, "glynn", 4), ("weibo", "resume"), 5),
    "strided": Entry(partial(_batches, _GLYPHS, "strided", 4), ("weibo",), 5),
    "autoencoder": Entry(partial(_pictures, _AUTOENCODER), ("glyphs",), 3),
    "bigru-crf": Entry(partial(_batches, _BIGRU, "bigru-crf", 8), ("cluener", "msra"), 5),
    "crf-loss": Entry(partial(_batches, _CRF_LOSS, "plain", 20), ("cluener", "msra"), 5),
    "crf-decoding": Entry(partial(_batches, _CRF_DECODING, "plain", 20), ("cluener", "msra"), 5),
    "prediction": Entry(partial(_texts, _PREDICTION, 2400), ("weibo", "cluener", "documents"), 3),
    "int8": Entry(partial(_texts, _INT8, 4800), ("weibo", "msra"), 3),
    "one-sentence": Entry(partial(_texts, _SENTENCE, 500), ("resume",), 3),
    "one-sentence-int8": Entry(partial(_texts, _INT8_SENTENCE, 500), ("resume",), 3),
    "vote": Entry(partial(_texts, _VOTE, 2400), ("cluener",), 3),
    "command": Entry(partial(_texts, _COMMAND, 2400), ("msra",), 2),
    "start-up": Entry(partial(_texts, _COMMAND, 1), ("cluener",), 3),
    "start-up-int8": Entry(partial(_texts, _INT8_COMMAND, 1), ("cluener",), 3),
    "reading": Entry(partial(_whole_corpus, _READING), ("msra",), 3),
    "scoring": Entry(partial(_whole_corpus, _SCORING), ("msra",), 3),
}
