"""pytorch-crf, alone and over a BiGRU."""

from collections.abc import Sequence

import torch
from torch import nn
from torchcrf import CRF

from paddle_chner.data.sentence import Sentence
from paddle_chner.data.vocabulary import Vocabulary
from tools.benchmark.harness import Work
from tools.benchmark.padded import IGNORED, Padded


def bigru(_: str, sentences: Sequence[Sentence]) -> Work:
    padded = Padded(sentences, Vocabulary.from_texts(sentence.text for sentence in sentences))
    embedding, drop = nn.Embedding(len(padded.vocabulary.tokens), 128), nn.Dropout(0.5)
    gru = nn.GRU(128, 128, batch_first=True, bidirectional=True)
    output, crf = nn.Linear(256, padded.tag_count), CRF(padded.tag_count, batch_first=True)
    parameters = list(nn.ModuleList([embedding, gru, output, crf]).parameters())
    optimizer = torch.optim.AdamW(parameters, 5e-3, fused=True)

    def step(batch: Sequence[int]) -> None:
        ids, tags = (torch.from_numpy(array[:, 1:-1]) for array in padded(batch))
        scores = output(drop(gru(drop(embedding(ids)))[0]))
        (-crf(scores, tags.clamp(0), tags != IGNORED, "mean")).backward()
        nn.utils.clip_grad_norm_(parameters, 5)
        optimizer.step()
        optimizer.zero_grad()

    return lambda batches: [*map(step, batches)]


def loss(_: str, sentences: Sequence[Sentence]) -> Work:
    return _alone(sentences, decode=False)


def decoding(_: str, sentences: Sequence[Sentence]) -> Work:
    return _alone(sentences, decode=True)


def _alone(sentences: Sequence[Sentence], decode: bool) -> Work:
    padded = Padded(sentences)
    crf, noise = CRF(padded.tag_count, batch_first=True), torch.randn(32, 510, padded.tag_count)
    starts = range(0, len(sentences), 32)
    tags_from = {
        start: torch.from_numpy(padded(range(len(sentences))[start : start + 32])[1][:, 1:-1])
        for start in starts
    }

    @torch.set_grad_enabled(not decode)
    def run(batch: Sequence[int]) -> None:
        tags = tags_from[batch[0]]
        scores = noise[: len(tags), : tags.shape[1]].detach().requires_grad_()
        if decode:
            crf.decode(scores, tags != IGNORED)
        else:
            (-crf(scores, tags.clamp(0), tags != IGNORED, "mean")).backward()

    return lambda batches: [*map(run, batches)]
