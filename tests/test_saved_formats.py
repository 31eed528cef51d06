"""What earlier releases saved. These files are never regenerated."""

import shutil

import pytest

import paddle_chner
from paddle_chner.data.drawing import Typeface
from paddle_chner.encoders.pretrained import load_vocabulary
from paddle_chner.runs import Run
from paddle_chner.training.autoencoding import SHIPPED, train_autoencoder, weights_name
from paddle_chner.training.recording import Options
from tests.support import ROOT

SAVED = ROOT / "tests" / "fixtures" / "format-1"
DATA = SAVED / "data.jsonl"


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("format-1/encoder-run", "encoder-run"),
        ("format-1/glyph-model", "glyph-model"),
        ("format-1-exports/paddle", "encoder-run"),
        ("format-1-exports/onnx", "glyph-model"),
    ],
)
def test_a_model_still_gives_its_answers(folder, name):
    sentences = paddle_chner.read(DATA)
    found = paddle_chner.load(SAVED.parent / folder)(sentence.text for sentence in sentences)
    assert [tuple(entity.span for entity in row) for row in found] == [
        s.entities for s in sentences
    ]
    scores = [entity.score for row in found for entity in row]
    assert scores == pytest.approx(sentences[0].fields[name], abs=1e-4)


def test_a_span_model_still_finds_its_entities():
    assert paddle_chner.evaluate(DATA, model=SAVED.parent / "format-1-span")["f1"] == 100


def test_an_autoencoder_recorded_before_a_setting_existed_is_reused(tmp_path):
    typeface = Typeface.for_vocabulary(list("一二三四五"), None, False)
    weights, run = train_autoencoder(typeface, 1, tmp_path, Options()), Run(tmp_path)
    metrics, written = run.read_metrics(), weights.stat().st_mtime_ns
    del metrics["recipe"]["train"]["head_rate"]
    run.write_metrics(metrics)
    assert train_autoencoder(typeface, 1, tmp_path, Options()).stat().st_mtime_ns == written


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
