"""transformers on PyTorch, with its fastest ordinary settings."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers

from paddle_chner.data.sentence import Sentence, labels_of
from paddle_chner.data.tags import tag_names
from tools.benchmark.harness import HUB_ENCODER, Work
from tools.benchmark.padded import Padded

transformers.logging.set_verbosity_error()


def fine_tuning(_: str, sentences: Sequence[Sentence]) -> Work:
    padded, model = Padded(sentences), _model(sentences).train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=5e-5, weight_decay=0.01, fused=True)

    def train(batches: Sequence[Sequence[int]]) -> None:
        for batch in batches:
            ids, tags = map(torch.from_numpy, padded(batch))
            model(ids, attention_mask=ids != 0, labels=tags).loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimizer.step()
            optimizer.zero_grad()

    return train


def pipeline(sentences: Sequence[Sentence]) -> Any:
    model = _model(sentences)
    model.classifier.bias.data[0] = 2
    return transformers.pipeline("ner", model, tokenizer=HUB_ENCODER, aggregation_strategy="simple")


def sorted_pipeline(sentences: Sequence[Sentence]) -> Work:
    tag = pipeline(sentences)
    return lambda texts: tag(sorted(texts, key=len), batch_size=8)


def _model(sentences: Sequence[Sentence]) -> Any:
    tags = dict(enumerate(tag_names(labels_of(sentences))))
    return transformers.BertForTokenClassification.from_pretrained(HUB_ENCODER, id2label=tags)
