"""The glyph tagger in PyTorch, with the CNN at every position of the text.

The CNN skips the padding, which the paper's code does not, so this peer is the faster of the two.
"""

from collections.abc import Sequence

import torch
import transformers
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from torchcrf import CRF

from paddle_chner.data.drawing import Typeface
from paddle_chner.data.sentence import Sentence
from paddle_chner.encoders.pretrained import load_vocabulary
from tools.benchmark.harness import ENCODER, HUB_ENCODER, Work
from tools.benchmark.padded import IGNORED, Padded


def as_in_the_paper(recipe: str, sentences: Sequence[Sentence]) -> Work:
    return _training(recipe, sentences, cached=False)


def with_bert_cached(recipe: str, sentences: Sequence[Sentence]) -> Work:
    return _training(recipe, sentences, cached=True)


def autoencoder() -> Work:
    tokens = load_vocabulary(ENCODER).tokens
    pixels = torch.from_numpy(Typeface.for_vocabulary(tokens, None, False).draw().pixels)
    model = nn.Sequential(
        *(_glynn()[0], nn.Linear(256, 8192), nn.BatchNorm1d(8192), nn.Unflatten(1, (32, 16, 16))),
        *(nn.Dropout(0.5), nn.BatchNorm2d(32), nn.Upsample(scale_factor=2)),
        *(nn.Conv2d(32, 32, 3, 1, 1), nn.ReLU(), nn.Dropout(0.3), nn.BatchNorm2d(32)),
        *(nn.Upsample(scale_factor=2), nn.Conv2d(32, 1, 3, 1, 1), nn.Sigmoid()),
    ).to(memory_format=torch.channels_last)
    optimizer = torch.optim.RMSprop(model.parameters(), 1e-3)

    def step(batch: Sequence[int]) -> None:
        pictures = pixels[batch, None] / 255
        nn.functional.mse_loss(model(pictures), pictures).backward()
        optimizer.step()
        optimizer.zero_grad()

    return lambda batches: [*map(step, batches)]


def _strided() -> tuple[nn.Module, int]:
    layers = [x for n in (1, 64, 64, 64) for x in (nn.Conv2d(n, 64, 3, 2), nn.LeakyReLU(0.2, True))]
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(576, 64), nn.LayerNorm(64)), 64


def _glynn() -> tuple[nn.Module, int]:
    return nn.Sequential(
        *(
            nn.Conv2d(1, 32, 3, 2, 1),
            nn.Sigmoid(),
            nn.BatchNorm2d(32),
            nn.MaxPool2d(2),
            nn.Dropout(0.3),
        ),
        *(
            nn.Conv2d(32, 32, 3, 1, 1),
            nn.ReLU(),
            nn.BatchNorm2d(32),
            nn.MaxPool2d(2),
            nn.Dropout(0.5),
        ),
        *(nn.Flatten(), nn.BatchNorm1d(2048), nn.Linear(2048, 256)),
    ), 256


def _training(recipe: str, sentences: Sequence[Sentence], cached: bool) -> Work:
    padded, bert = Padded(sentences), transformers.BertModel.from_pretrained(HUB_ENCODER)
    pictures = Typeface.for_vocabulary(padded.vocabulary.tokens, None, False).draw()
    cnn, width = _strided() if recipe == "strided" else _glynn()
    cnn = cnn.to(memory_format=torch.channels_last)
    lstm = nn.LSTM(4 * 768 + width, 256, batch_first=True, bidirectional=True)
    output, crf = nn.Linear(512, padded.tag_count), CRF(padded.tag_count, batch_first=True)
    parameters = list(nn.ModuleList([cnn, lstm, output, crf]).parameters())
    optimizer, drop = torch.optim.Adafactor(parameters, weight_decay=0.005), nn.Dropout(0.5)

    @torch.no_grad()
    def encode(batch: Sequence[int]) -> torch.Tensor:
        ids = torch.from_numpy(padded(batch)[0])
        states = bert(ids, attention_mask=ids != 0, output_hidden_states=True).hidden_states
        return torch.cat(states[-4:], dim=2)[:, 1:-1]

    cache = [encode([index])[0] for index in range(len(sentences))] if cached else []

    def train(batches: Sequence[Sequence[int]]) -> None:
        for batch in batches:
            texts = [sentences[index].text for index in batch]
            pixels = torch.from_numpy(pictures.pixels[pictures.rows("".join(texts))])
            glyphs = pad_sequence(cnn(pixels[:, None] / 255).split([*map(len, texts)]), True)
            frozen = pad_sequence([cache[i] for i in batch], True) if cached else encode(batch)
            states, _ = lstm(drop(torch.cat([frozen, glyphs], dim=2)))
            tags = torch.from_numpy(padded(batch)[1][:, 1:-1])
            (-crf(output(drop(states)), tags.clamp(0), tags != IGNORED, "mean")).backward()
            nn.utils.clip_grad_norm_(parameters, 1)
            optimizer.step()
            optimizer.zero_grad()

    return train
