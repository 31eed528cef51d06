"""Our forward pass against PaddleNLP's models and against states computed by transformers."""

import json
from contextlib import nullcontext

import numpy as np
import paddle
import pytest

from paddle_chner.config import EncoderSettings
from paddle_chner.data.batch import Batch
from paddle_chner.data.vocabulary import Vocabulary
from paddle_chner.encoders import layouts
from paddle_chner.encoders.pretrained import load_pretrained, read_tokens
from paddle_chner.models.encoder import Encoder
from paddle_chner.models.ops import portable_only
from tests.support import assert_close, write_paddlenlp_encoder

TEXTS = ["北京", "合肥是安徽省的省会。", "省"]
TOKENS = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", *sorted(set("".join(TEXTS)))]


def open_encoder(name, **settings):
    pretrained = load_pretrained(str(name))
    vocabulary = Vocabulary(pretrained.tokens)
    encoder = Encoder(
        pretrained.architecture, pretrained.weights, vocabulary, EncoderSettings(**settings)
    )
    encoder.eval()
    return encoder, vocabulary


def assert_matches_paddlenlp(folder, theirs, tolerance):
    ours, vocabulary = open_encoder(folder)
    states, openings = ours(Batch.pack(TEXTS, vocabulary))
    ids = np.zeros((len(TEXTS), max(map(len, TEXTS)) + 2), np.int64)
    for row, text in zip(ids, TEXTS, strict=True):
        row[: len(text) + 2] = [vocabulary.ids[token] for token in ("[CLS]", *text, "[SEP]")]
    padded, pooled = theirs(paddle.to_tensor(ids))
    unpadded = [padded[row, 1 : len(text) + 1] for row, text in enumerate(TEXTS)]
    actual, expected = (
        paddle.concat([states, ours.pool(openings)]),
        paddle.concat([*unpadded, pooled]),
    )
    assert_close(actual.numpy(), expected.numpy(), tolerance)

    projection = paddle.randn(actual.shape)
    (actual * projection).sum().backward()
    (expected * projection).sum().backward()
    gradients = {name: parameter.grad.numpy() for name, parameter in theirs.named_parameters()}
    gradients = layouts.convert(gradients, ours.architecture, folder)
    assert gradients.keys() == dict(ours.named_parameters()).keys()
    for name, parameter in ours.named_parameters():
        assert np.abs(gradients[name]).max() > 0
        assert_close(parameter.grad.numpy(), gradients[name], tolerance)


@pytest.mark.parametrize("path", [nullcontext, portable_only])
@pytest.mark.parametrize(
    "config",
    [
        {"family": "Ernie"},
        {"family": "Ernie", "hidden_act": "gelu", "use_task_id": True, "task_id": 1},
        {"family": "Ernie", "type_vocab_size": 0, "layer_norm_eps": 1e-3},
        {"family": "Bert", "hidden_act": "gelu", "layer_norm_eps": 1e-3},
    ],
    ids=["ernie-1.0", "ernie-3.0", "no-segments", "bert"],
)
def test_outputs_and_gradients_match_paddlenlp(tmp_path, config, path):
    theirs = write_paddlenlp_encoder(tmp_path, TOKENS, **config)
    with path():
        assert_matches_paddlenlp(tmp_path, theirs, 1e-5)


def test_ernie_with_its_real_config_and_vocabulary(tmp_path, references):
    real = references / "reference" / "ernie-1.0"
    config = json.loads((real / "ernie_config.json").read_text())
    tokens = read_tokens(real / "vocab.txt")
    assert (len(tokens), tokens.index("[CLS]"), tokens.index("[UNK]")) == (17964, 1, 17963)
    theirs = write_paddlenlp_encoder(tmp_path, tokens, intermediate_size=3072, **config)
    assert_matches_paddlenlp(tmp_path, theirs, 1e-4)


def test_bert_base_chinese_matches_transformers(references):
    cases = json.loads((references / "reference" / "bert-base-chinese.json").read_bytes())["cases"]
    encoder, vocabulary = open_encoder("bert-base-chinese", frozen=True, last_layers=4)
    for case in cases:
        assert vocabulary.encode(case["text"]).tolist() == case["ids"][1:-1]
    lengths = np.array([len(case["ids"]) for case in cases])
    states = encoder.hidden_states(np.concatenate([case["ids"] for case in cases]), lengths)
    for layer, state in (("9", states[0]), ("12", states[3])):
        expected = np.concatenate([case["layers"][layer] for case in cases])
        np.testing.assert_allclose(state.numpy()[:, :6], expected, rtol=0, atol=1e-4)
    _, openings = encoder(Batch.pack([case["text"] for case in cases], vocabulary))
    expected = [case["pooled"] for case in cases]
    np.testing.assert_allclose(encoder.pool(openings).numpy()[:, :6], expected, rtol=0, atol=1e-4)


@pytest.mark.parametrize("frozen", [False, True])
def test_dropout_is_on_only_while_the_encoder_learns(tiny_encoder, frozen):
    encoder, vocabulary = open_encoder(tiny_encoder, frozen=frozen)
    encoder.train()
    first, second = (encoder(Batch.pack(TEXTS, vocabulary))[0] for _ in range(2))
    assert np.array_equal(first.numpy(), second.numpy()) == frozen
    assert first.stop_gradient == frozen
