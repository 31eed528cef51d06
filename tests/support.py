"""Helpers that several test modules share."""

import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from paddle_chner.runtime import paddle

ROOT = Path(__file__).parent.parent
CHNER = [sys.executable, "-m", "paddle_chner"]
TINY = {
    "hidden_size": 32,
    "num_hidden_layers": 4,
    "num_attention_heads": 4,
    "intermediate_size": 48,
    "max_position_embeddings": 66,
    "type_vocab_size": 2,
    "hidden_act": "relu",
}


def write_paddlenlp_encoder(folder, tokens, family="Ernie", **config):
    """Has PaddleNLP build and save a model, and returns that model."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from paddlenlp import transformers

    paddle.seed(0)
    config = getattr(transformers, f"{family}Config")(
        **{**TINY, "vocab_size": len(tokens), **config}
    )
    model = getattr(transformers, f"{family}Model")(config)
    # Fresh biases are all 0 and gains all 1, which would hide a mix-up among them.
    for parameter in model.parameters():
        if parameter.ndim == 1:
            parameter.set_value(parameter + 0.05 * paddle.randn(parameter.shape))
    model.save_pretrained(str(folder))
    (folder / "vocab.txt").write_text("\n".join(tokens) + "\n", encoding="utf-8")
    model.eval()
    return model


def chner(*arguments, **keywords):
    command = [*CHNER, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **keywords)


def assert_close(actual, expected, tolerance=1e-5):
    """Within `tolerance` of the largest expected value, or of 1."""
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert actual.shape == expected.shape
    scale = max(1.0, float(np.abs(expected).max()))
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * scale)


def assert_same_arrays(run, other):
    """Bit for bit: the best model, and the last weights and optimizer state."""
    for file in ("model/weights.safetensors", "checkpoint.safetensors"):
        ours, theirs = load_file(run / file), load_file(other / file)
        assert ours.keys() == theirs.keys()
        for name in ours.keys() - {"history"}:
            np.testing.assert_array_equal(ours[name], theirs[name], err_msg=name)
