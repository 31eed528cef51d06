"""The same characters and tags that we train on, padded as the peers need them."""

from collections.abc import Sequence

import numpy as np

from paddle_chner.data.examples import make_examples
from paddle_chner.data.sentence import Sentence, labels_of
from paddle_chner.data.tags import tag_names
from paddle_chner.data.vocabulary import END, START, Vocabulary
from paddle_chner.encoders.pretrained import load_vocabulary
from tools.benchmark.harness import ENCODER

IGNORED = -100


class Padded:
    def __init__(self, sentences: Sequence[Sentence], vocabulary: Vocabulary | None = None) -> None:
        self.vocabulary = vocabulary or load_vocabulary(ENCODER)
        self.tag_count = len(tag_names(labels_of(sentences)))
        self.examples = make_examples(sentences, labels_of(sentences), 510)

    def __call__(self, batch: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Ids and tags, as wide as the batch's longest sentence with [CLS] and [SEP]."""
        examples = [self.examples[index] for index in batch]
        ids = np.zeros((len(batch), 2 + max(len(example.text) for example in examples)), np.int64)
        tags = np.full_like(ids, IGNORED)
        start, end = (self.vocabulary.ids.get(token, 0) for token in (START, END))
        for row, example in enumerate(examples):
            ids[row, : len(example.text) + 2] = start, *self.vocabulary.encode(example.text), end
            tags[row, 1 : len(example.text) + 1] = example.tags
        return ids, tags
