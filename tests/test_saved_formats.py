"""What the first release saved. These files are never regenerated."""

import shutil

import pytest

import paddle_chner
from paddle_chner.data.drawing import Typeface
from paddle_chner.encoders.pretrained import load_vocabulary
from paddle_chner.training.autoencoding import SHIPPED, weights_name
from tests.support import ROOT

SAVED = ROOT / "tests" / "fixtures" / "format-1"
DATA = SAVED / "data.jsonl"


@pytest.mark.parametrize("name", ["encoder-run", "glyph-model"])
def test_a_model_still_gives_its_answers(name):
    sentences = paddle_chner.read(DATA)
    found = paddle_chner.load(SAVED / name)(sentence.text for sentence in sentences)
    assert [tuple(entity.span for entity in row) for row in found] == [
        s.entities for s in sentences
    ]
    scores = [entity.score for row in found for entity in row]
    assert scores == pytest.approx(sentences[0].fields[name], abs=1e-4)


def test_a_run_still_continues(tmp_path):
    run = shutil.copytree(SAVED / "encoder-run", tmp_path / "run")
    options = {"encoder": SAVED / "encoder", "overrides": {"train.epochs": 13}}
    *earlier, last = paddle_chner.train(run / "recipe.yaml", DATA, DATA, out=run, **options)[
        "epochs"
    ]
    assert (len(earlier), last["dev"]["f1"]) == (12, 100)


def test_the_shipped_autoencoder_is_for_the_default_pictures(references):
    typeface = Typeface.for_vocabulary(load_vocabulary("bert-base-chinese").tokens, None, False)
    assert (SHIPPED / weights_name(typeface, 200)).exists()
