"""What people write without a toolkit. It checks nothing, and knows one format and one encoding."""

from collections.abc import Sequence

from seqeval.metrics import classification_report
from seqeval.metrics.sequence_labeling import get_entities

import paddle_chner
from paddle_chner.data.sentence import Sentence
from paddle_chner.data.tags import tags_from_spans
from tools.benchmark.harness import Work, workshop


def reading(sentences: Sequence[Sentence]) -> Work:
    paddle_chner.write(sentences, path := workshop() / "peer.conll", "bio")

    def parse(block: str) -> object:
        characters, tags = zip(*(line.split("\t") for line in block.split("\n")), strict=True)
        return "".join(characters), get_entities(list(tags))

    return lambda _: [*map(parse, path.read_text("utf-8").strip("\n").split("\n\n"))]


def scoring(sentences: Sequence[Sentence]) -> Work:
    gold = [tags_from_spans(s.entities, len(s.text)) for s in sentences]
    predictions = [tags_from_spans(s.entities[:2], len(s.text)) for s in sentences]
    return lambda _: classification_report(gold, predictions)
