import shutil
from types import SimpleNamespace

import pytest
from safetensors.numpy import load_file

import paddle_chner
from paddle_chner import cache
from paddle_chner.cli import main
from paddle_chner.encoders.pretrained import load_pretrained
from paddle_chner.models.encoder import Encoder
from tests.support import write_paddlenlp_encoder


@pytest.fixture
def train(tmp_path, tiny_encoder, sample, monkeypatch):
    """Returns the metrics, with how many characters went through the encoder."""
    monkeypatch.setenv("CHNER_CACHE", str(tmp_path / "cache"))
    encoded, hidden_states = [], Encoder.hidden_states

    def counting(self, ids, lengths):
        encoded.append((lengths - 2).sum())
        return hidden_states(self, ids, lengths)

    monkeypatch.setattr(Encoder, "hidden_states", counting)

    def run(out, recipe="bilstm-crf", encoder=tiny_encoder, data=sample.train[:30], seed=1):
        encoded.clear()
        overrides = {"train.epochs": 3, "context.size": 8, "train.seed": seed}
        splits = data, sample.dev, sample.test
        metrics = paddle_chner.train(
            recipe, *splits, out=tmp_path / out, encoder=encoder, overrides=overrides
        )
        return metrics | {"encoded": sum(encoded)}

    return run


def characters(*splits):
    return sum(len(sentence.text) for split in splits for sentence in split)


def test_the_encoder_runs_once_for_all_models_and_seeds(train, sample):
    assert train("a")["encoded"] == characters(sample.train[:30], sample.dev, sample.test)
    assert train("b", "strided", seed=2)["encoded"] == 0


def test_other_text_or_weights_or_a_short_file_are_not_read(train, sample, tmp_path, tiny_encoder):
    everything = train("a")["encoded"]
    assert train("b", data=sample.train[1:31])["encoded"] == characters(sample.train[1:31])
    tokens = (tiny_encoder / "vocab.txt").read_text("utf-8").split("\n")[:-1]
    write_paddlenlp_encoder(tmp_path / "other", tokens, initializer_range=0.03)
    assert train("c", encoder=tmp_path / "other")["encoded"] == everything
    for path in cache.folder("features").glob("*.float32"):
        path.write_bytes(path.read_bytes()[:-4])
    assert train("d")["encoded"] == everything


def test_on_a_small_disk_it_runs_uncached_with_the_same_results(
    train, tmp_path, monkeypatch, caplog
):
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))
        uncached = train("uncached")
    assert "no room" in caplog.text
    assert not list(cache.folder("features").glob("*.float32"))
    cached = train("cached")
    assert uncached["encoded"] > 2 * cached["encoded"]
    assert cached["test_loss"] == pytest.approx(uncached["test_loss"], rel=1e-4)
    first, second = (
        paddle_chner.read(tmp_path / run / "test-predictions.jsonl")
        for run in ("cached", "uncached")
    )
    assert first == second


def test_frozen_layers_stay_as_they_were_and_come_from_the_cache(
    tmp_path, tiny_encoder, sample, monkeypatch
):
    def train(name):
        overrides = {"encoder.frozen_layers": 3, "train.epochs": 2, "train.learning_rate": 0.01}
        splits, out = (sample.train[:40], sample.dev, sample.test), tmp_path / name
        return paddle_chner.train(
            "joint", *splits, out=out, encoder=tiny_encoder, overrides=overrides
        )

    monkeypatch.setenv("CHNER_CACHE", str(tmp_path / "cache"))
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
        uncached = train("uncached")
    train("filling")
    monkeypatch.setattr(Encoder, "_embed", None)
    assert train("cached")["test_loss"] == pytest.approx(uncached["test_loss"], rel=1e-4)
    before = load_pretrained(str(tiny_encoder)).weights
    after = load_file(tmp_path / "cached" / "model" / "weights.safetensors")
    for name, weight in before.items():
        learned = (weight != after[f"encoder.{name}"]).any()
        assert learned == name.startswith(("blocks.3.", "pooler.")), name


def test_users_can_see_and_clear_it(train, capsys):
    train("a")
    assert main(["cache"]) == 0
    assert f"1 MB  {cache.folder('features')}" in capsys.readouterr().out
    assert main(["cache", "--clear"]) == 0
    assert not cache.folder("features").exists()
