"""transformers on PyTorch, with its fastest ordinary settings."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from paddle_chner.data.batch import chunks
from paddle_chner.data.sentence import Sentence, labels_of
from paddle_chner.data.tags import tag_names
from tools.benchmark.harness import HUB_ENCODER, LABELS, Work, made_once
from tools.benchmark.padded import Padded

transformers.logging.set_verbosity_error()


def fine_tuning(_: str, sentences: Sequence[Sentence]) -> Work:
    padded, model = Padded(sentences), _model(labels_of(sentences)).train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=5e-5, weight_decay=0.01, fused=True)

    def train(batches: Sequence[Sequence[int]]) -> None:
        for batch in batches:
            ids, tags = map(torch.from_numpy, padded(batch))
            model(ids, attention_mask=ids != 0, labels=tags).loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimizer.step()
            optimizer.zero_grad()

    return train


def grouped_fine_tuning(recipe: str, sentences: Sequence[Sentence]) -> Work:
    train = fine_tuning(recipe, sentences)

    def regroup(batches: Sequence[Sequence[int]]) -> object:
        ordered = sorted(itertools.chain(*batches), key=lambda index: len(sentences[index].text))
        return train(list(chunks(ordered, lambda _: 1, len(batches[0]))))

    return regroup


def pipeline() -> Any:
    """With a stride, it reads a long text in windows where it would truncate."""
    return transformers.pipeline(
        "ner", str(saved_model()), aggregation_strategy="simple", stride=64
    )


def sorted_pipeline() -> Work:
    tag = pipeline()
    return lambda texts: tag(sorted(texts, key=len), batch_size=8)


@made_once
def saved_model(folder: Path) -> None:
    model = _model(LABELS)
    model.classifier.bias.data[0] = 2
    model.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(HUB_ENCODER).save_pretrained(folder)


def _model(labels: Sequence[str]) -> Any:
    tags = dict(enumerate(tag_names(labels)))
    return transformers.BertForTokenClassification.from_pretrained(HUB_ENCODER, id2label=tags)
