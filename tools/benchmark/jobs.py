"""What each job's contenders are, and the rounds that they all get."""

from collections.abc import Sequence

from paddle_chner.config import load_recipe
from paddle_chner.data.batch import chunks
from paddle_chner.data.corpora import load_corpus
from paddle_chner.data.examples import make_examples
from paddle_chner.data.sentence import Sentence, labels_of
from paddle_chner.data.tags import spans_from_tags, tag_names
from paddle_chner.training.loop import epoch_batches
from tools.benchmark.harness import Job


def fine_tuning(dataset: str, rounds: int) -> Job:
    contenders = {
        "paddle_chner": "ours.training",
        "transformers + PyTorch": "torch_peers.fine_tuning",
        "PaddleNLP, with MKL tuned": "paddlenlp_peer.fine_tuning",
    }
    return _training(contenders, "plain", dataset, rounds, steps=1)


def glyph_training(recipe: str, dataset: str, rounds: int) -> Job:
    contenders = {
        "paddle_chner": "ours.training",
        "PyTorch, as in the paper": "torch_glyphs.as_in_the_paper",
        "PyTorch, BERT cached": "torch_glyphs.with_bert_cached",
    }
    return _training(contenders, recipe, dataset, rounds, steps=2)


def prediction(dataset: str, rounds: int) -> Job:
    contenders = {
        "paddle_chner": "ours.prediction",
        "transformers pipeline": "torch_peers.pipeline",
        "transformers pipeline, sorted batches of 8": "torch_peers.sorted_pipeline",
    }
    test = load_corpus(dataset).test
    texts = (sentence.text for sentence in test if len(sentence.text) <= 510)  # the peer truncates
    groups = list(chunks(texts, len, 2400))[:rounds]
    return Job(contenders, (test,), groups, [sum(map(len, group)) for group in groups])


def _training(
    contenders: dict[str, str], recipe: str, dataset: str, rounds: int, steps: int
) -> Job:
    """The first batches of the recipe's own first epoch. A round is `steps` batches."""
    sentences, settings = _windows(load_corpus(dataset).train), load_recipe(recipe).train
    chosen = epoch_batches(len(sentences), settings, epoch=0)[: rounds * steps]
    used = [sentences[index] for batch in chosen for index in batch]
    batches = chunks(range(len(used)), lambda _: 1, settings.batch_size)
    groups = list(chunks(batches, lambda _: 1, steps))
    sizes = [sum(len(used[i].text) for batch in group for i in batch) for group in groups]
    return Job(contenders, (recipe, used), groups, sizes)


def _windows(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Cut beforehand, since the peers cannot read a long sentence."""
    labels = labels_of(sentences)
    names = tag_names(labels)
    return [
        Sentence(example.text, tuple(spans_from_tags([names[tag] for tag in example.tags])))
        for example in make_examples(sentences, labels, 510)
    ]
