"""What every shipped recipe must do, on a tiny encoder."""

import shutil

import numpy as np
import pytest

import paddle_chner
from paddle_chner.config import load_recipe, shipped_recipes
from paddle_chner.data.batch import Batch
from paddle_chner.models.ops import portable_only
from paddle_chner.models.saving import load_model
from paddle_chner.models.state import named_statistics
from paddle_chner.training import loop
from tests.support import assert_close, assert_same_arrays

pytestmark = pytest.mark.parametrize("name", shipped_recipes())


@pytest.fixture
def train(name, tiny_encoder, sample):
    recipe = load_recipe(name)
    rate = 0.05 if recipe.train.optimizer == "adafactor" else 0.01
    overrides = {"train.learning_rate": rate, "train.head_rate": None, "train.batch_size": 2}
    overrides |= {"train.fewest_batches": 1}
    overrides |= {"context.size": 32} if recipe.context else {}
    overrides |= {"glyphs.autoencoder_epochs": 1} if recipe.glyphs else {}
    # Twice, since a character embedding knows only the characters that recur.
    few = [sentence for sentence in sample.train if sentence.entities][:4] * 2

    def run(folder, epochs, **options):
        encoder = tiny_encoder if recipe.encoder else None
        settings = overrides | {"train.epochs": epochs}
        return paddle_chner.train(
            name, few, few, few, out=folder, encoder=encoder, overrides=settings, **options
        )

    run.sentences = few
    return run


def test_overfits_and_answers_the_same_however_it_is_asked(train, name, tmp_path):
    metrics = train(tmp_path / "run", 40)
    assert metrics["test"]["f1"] == 100
    # Test is dev here: the saved model scores what the live one did.
    best = metrics["epochs"][metrics["best_epoch"] - 1]
    assert metrics["test_loss"] == pytest.approx(best["dev_loss"], rel=1e-4, abs=1e-6)

    moved = shutil.move(tmp_path / "run" / "model", tmp_path / "moved")
    texts = [sentence.text for sentence in train.sentences]
    found = paddle_chner.load(moved)(texts)
    assert [tuple(e[:3] for e in entities) for entities in found] == [
        s.entities for s in train.sentences
    ]

    def scores(*batches):
        tagger = load_model(moved)
        return np.concatenate(
            [tagger(Batch.pack(b, tagger.vocabulary)).tags.numpy() for b in batches]
        ).clip(-99)  # a span head's masked scores would swamp the tolerance

    together = scores(texts)
    assert_close(scores(*([text] for text in texts)), together)
    with portable_only():
        assert_close(scores(texts), together, 1e-4)

    # One recipe with each kind of part is enough.
    for kind in ("onnx", "paddle") if name in ("joint", "bigru-crf", "glynn", "fast") else ():
        paddle_chner.export(moved, tmp_path / kind, to=kind, dev=train.sentences)
        exported = paddle_chner.load(tmp_path / kind)
        assert_close(np.concatenate(exported.scores(texts)).clip(-99), together, 1e-4)
        assert [[e.span for e in es] for es in exported(texts)] == [
            [e.span for e in es] for es in found
        ]


def test_resumes_exactly(train, tmp_path, monkeypatch):
    options = {"keep_optimizer": True, "checkpoint_seconds": 0}
    unbroken = train(tmp_path / "unbroken", 3, **options)
    take_step = loop.take_step

    def failing(task, optimizer, batch, number):
        if number == 7:
            raise KeyboardInterrupt
        return take_step(task, optimizer, batch, number)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop, "take_step", failing)
        train(tmp_path / "broken", 3, **options)
    resumed = train(tmp_path / "broken", 3, **options)
    assert_same_arrays(tmp_path / "broken", tmp_path / "unbroken")
    assert [e["loss"] for e in resumed["epochs"]] == [e["loss"] for e in unbroken["epochs"]]
    assert ["resumed" in epoch["flags"] for epoch in resumed["epochs"]] == [False, True, False]


def test_learns_through_the_gpus_code_too(train, tmp_path):
    with portable_only():
        first, *_, last = train(tmp_path, 4)["epochs"]
    assert last["dev_loss"] < first["dev_loss"]


def test_continues_from_a_model_with_a_new_label(train, name, tmp_path):
    train(tmp_path / "first", 2)
    old = load_model(tmp_path / "first")
    extra = [paddle_chner.Sentence("龘龘病了", [(0, 3, "AILMENT")])] * 2
    overrides = {
        k: v for k, v in old.blueprint.recipe.settings().items() if k.startswith("context.")
    }
    overrides |= {"train.epochs": 1, "train.learning_rate": 1e-12, "train.head_rate": None}
    paddle_chner.train(
        name, extra, extra, out=tmp_path / "next", init=tmp_path / "first", overrides=overrides
    )
    new = load_model(tmp_path / "next")
    assert new.blueprint.labels == [*old.blueprint.labels, "AILMENT"]
    if new.glyphs:  # batch norm's statistics move even when nothing is learned
        for key, statistic in named_statistics(old).items():
            named_statistics(new)[key].set_value(statistic)
    before, after = (t(Batch.pack(["张伟在北京"], t.vocabulary)).tags.numpy() for t in (old, new))
    if reach := old.blueprint.reach:
        assert_close(
            after.reshape(5, reach, -1)[..., :-1].reshape(5, -1).clip(-99), before.clip(-99)
        )
        return
    assert_close(after[:, :-2], before)
    if old.transitions() is not None:
        kept = [*range(before.shape[1]), -1]
        assert_close(new.transitions()[np.ix_(kept, kept)], old.transitions())
