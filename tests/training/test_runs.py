"""A run's folder under repetition, conflict and failure."""

import json
import shutil

import numpy as np
import pytest
from visualdl import LogReader

import paddle_chner
from paddle_chner import ChnerError, Sentence
from paddle_chner.config import load_recipe
from paddle_chner.models.saving import load_model
from paddle_chner.runs import Run
from paddle_chner.training import loop, tagging
from paddle_chner.training.history import History
from paddle_chner.training.stopwatch import Timing, disturbances
from paddle_chner.training.tagging import Tagging
from tests.support import assert_close, assert_same_arrays, load_file


@pytest.fixture
def train(tmp_path, tiny_encoder, sample):
    def run(folder="run", data=sample.train[:40], keep=False, recipe="joint", **settings):
        overrides = {f"train.{key}": value for key, value in {"epochs": 2, **settings}.items()}
        return paddle_chner.train(
            recipe,
            data,
            out=tmp_path / folder,
            encoder=tiny_encoder,
            overrides=overrides,
            keep_optimizer=keep,
        )

    return run


def test_what_a_finished_run_holds(trained, sample):
    metrics = json.loads((trained / "metrics.json").read_text("utf-8"))
    f1s = [epoch["dev"]["f1"] for epoch in metrics["epochs"]]
    assert metrics["best_epoch"] == 1 + f1s.index(max(f1s))
    assert metrics["epochs"][0]["characters"] == sum(len(s.text) for s in sample.train)
    assert metrics["checksums"].keys() == {"encoder", "train", "dev", "test"}
    assert metrics["encoder"] == "local-tiny"
    assert not (trained / "checkpoint.safetensors").exists()
    assert load_recipe(str(trained / "recipe.yaml")).joint.class_edges == (1, 2)
    rescored = paddle_chner.evaluate(sample.test, predictions=trained / "test-predictions.jsonl")
    assert rescored["f1"] == metrics["test"]["f1"] > 0
    assert paddle_chner.evaluate(sample.test, model=trained)["f1"] == metrics["test_viterbi"]["f1"]


def test_visualdl_holds_what_the_metrics_do(trained):
    epochs = Run(trained).read_metrics()["epochs"]
    reader = LogReader(file_path=str(next(trained.glob("vdlrecords*"))))
    expected = {
        "time/epoch_seconds": [epoch["seconds"] for epoch in epochs],
        "dev/f1": [epoch["dev"]["f1"] for epoch in epochs],
        "dev/sentence_accuracy": [epoch["dev_sentence_accuracy"] for epoch in epochs],
        "train/learning_rate": [5e-3] * sum(epoch["steps"] for epoch in epochs),
    }
    for tag, values in expected.items():
        assert [point.value for point in reader.get_data("scalar", tag)] == pytest.approx(values)


def test_a_finished_run_is_not_redone(train, monkeypatch):
    first = train()
    monkeypatch.delattr(loop, "take_step")
    assert train()["epochs"] == first["epochs"]


def test_another_recipe_or_data_is_refused(train, sample):
    train()
    with pytest.raises(ChnerError, match=r"different recipe: train\.seed is 1, not 2"):
        train(seed=2)
    with pytest.raises(ChnerError, match="different recipe: joint"):
        train(recipe="plain")
    with pytest.raises(ChnerError, match=r"different (train|dev)"):
        train(data=sample.train[:39])
    with pytest.raises(ChnerError, match="without --keep-optimizer"):
        train(epochs=3)


def test_a_busy_or_foreign_folder_is_refused(train, tmp_path):
    with Run(tmp_path / "run").locked(), pytest.raises(ChnerError, match="another process"):
        train()
    (tmp_path / "run" / "thesis.txt").touch()
    with pytest.raises(ChnerError, match="not a run"):
        train()


def test_more_epochs_continue_a_run_that_kept_its_optimizer(train, tmp_path):
    short = train("extended", keep=True)
    train("extended")  # asking again without the flag must not delete what was kept
    extended = train("extended", keep=True, epochs=4)
    train("direct", keep=True, epochs=4)
    assert extended["epochs"][:2] == short["epochs"]
    assert_same_arrays(tmp_path / "extended", tmp_path / "direct")


def test_dying_between_the_checkpoint_and_the_model_loses_nothing(train, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(AttributeError):
        patch.delattr(Tagging, "keep")
        train("broken", keep=True, epochs=1)
    train("broken", keep=True, epochs=1)
    train("unbroken", keep=True, epochs=1)
    assert_same_arrays(tmp_path / "broken", tmp_path / "unbroken")


def test_a_nan_loss_stops_with_the_checkpoint_intact(train, tmp_path, monkeypatch):
    train(keep=True)
    saved = (tmp_path / "run" / "checkpoint.safetensors").read_bytes()
    losses = Tagging.losses
    monkeypatch.setattr(Tagging, "losses", lambda *arguments: losses(*arguments) * np.nan)
    with pytest.raises(ChnerError, match=r"diverged at step 5.*intact"):
        train(epochs=3)
    assert (tmp_path / "run" / "checkpoint.safetensors").read_bytes() == saved


def test_chunks_of_a_batch_add_up_to_its_gradient(tmp_path, tiny_encoder, sample):
    quiet = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    config = json.loads((quiet / "config.json").read_text())
    config |= {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
    (quiet / "config.json").write_text(json.dumps(config))
    means = []
    for budget in (50, 5000):
        overrides = {"head.dropout": 0, "train.epochs": 1, "train.chunk_characters": budget}
        out = tmp_path / str(budget)
        paddle_chner.train(
            "joint",
            sample.dev[:20],
            out=out,
            encoder=quiet,
            overrides=overrides,
            keep_optimizer=True,
        )
        arrays = load_file(out / "checkpoint.safetensors")
        means.append(
            np.concatenate([a.ravel() for n, a in sorted(arrays.items()) if n.endswith("/mean")])
        )
    assert_close(means[0] / means[1].max(), means[1] / means[1].max())


def test_scoring_a_split_in_blocks_changes_nothing(trained, sample, monkeypatch):
    document = Sentence("".join(sentence.text for sentence in sample.test))  # several windows
    sentences = [*sample.dev[:20], Sentence(""), document, Sentence(""), *sample.dev[20:]]
    split = tagging.Split(load_model(trained), sentences)
    whole = split.assess("dev")
    monkeypatch.setattr(tagging, "_HELD_CHARACTERS", 70)
    in_blocks = split.assess("dev")
    assert in_blocks.entities == whole.entities and len(whole.entities[21]) > 10
    assert in_blocks.measures == whole.measures | {
        "dev_loss": pytest.approx(whole.measures["dev_loss"], rel=1e-5)
    }


def test_scoring_shows_progress_only_when_it_is_slow(trained, sample, monkeypatch, capsys):
    split = tagging.Split(load_model(trained), sample.dev)
    for quiet_seconds, shown in [(3600, False), (0, True)]:
        monkeypatch.setattr(tagging, "_QUIET_SECONDS", quiet_seconds)
        split.assess("dev")
        assert ("scoring dev" in capsys.readouterr().err) == shown


def test_overlaps_and_unknown_labels_still_count_in_scores(tmp_path, caplog):
    nested = [Sentence("北京大学", [(0, 2, "LOC"), (0, 4, "ORG")])] * 8
    test = [*nested[:1], Sentence("北京大学", [(0, 4, "SCHOOL")])]
    metrics = paddle_chner.train(
        "bigru-crf", nested, nested, test, out=tmp_path, overrides={"train.epochs": 5}
    )
    assert "left out of training: 8" in caplog.text
    recalls = {label: row["recall"] for label, row in metrics["test"]["labels"].items()}
    assert recalls == {"LOC": 0, "ORG": 100, "SCHOOL": 0}


def test_early_stopping_follows_the_dev_loss():
    history = History(epochs=[{"dev_loss": loss} for loss in (3, 1, 2, 1)])
    assert [history.stalled(patience) for patience in (None, 2, 3)] == [False, True, False]


def test_early_stopping_ends_a_run(train):
    losses = [
        epoch["dev_loss"] for epoch in train(epochs=50, patience=2, learning_rate=0.05)["epochs"]
    ]
    assert len(losses) == losses.index(min(losses)) + 3 < 50


@pytest.mark.parametrize(
    ("timing", "flags"),
    [
        (Timing(10, 0.1, 0.1, False), []),
        (Timing(10, 2, 0, False), ["short of CPU"]),
        (Timing(10, 0, 2, False), ["short of CPU"]),
        (Timing(10, 5, 0, True), ["paused"]),
    ],
)
def test_flags(timing, flags):
    assert disturbances([Timing(10, 0, 0, False), timing]) == flags
