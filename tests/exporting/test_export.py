"""Each kind of model is exported in test_every_recipe.py. Here are the command and its checks."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

import paddle_chner
from paddle_chner.cli import main
from paddle_chner.errors import ChnerError
from paddle_chner.exporting import exporter
from paddle_chner.runs import Run


@pytest.fixture(scope="module")
def int8(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("int8")
    return folder, paddle_chner.export(trained, folder, int8=True)


def test_the_report_is_on_the_runs_own_dev(int8, trained, sample):
    folder, report = int8
    metrics = Run(trained).read_metrics()
    assert report["model_f1"] == metrics["epochs"][metrics["best_epoch"] - 1]["dev_viterbi"]["f1"]
    assert report["export_f1"] == paddle_chner.evaluate(sample.dev, model=folder)["f1"]
    assert report["shared_entities"] > 0.9 * report["model_entities"] > 0
    assert b"MatMulInteger" in (folder / "model.onnx").read_bytes()


def test_int8_answers_the_same_alone_and_in_a_batch_at_any_length(int8, sample):
    ner = paddle_chner.load(int8[0])
    texts = ["", "张", *(s.text for s in sample.test[:9]), "".join(s.text for s in sample.test)]
    for text, together in zip(texts, ner(texts), strict=True):
        assert [entity.span for entity in ner(text)] == [entity.span for entity in together]
    assert together[-1].end > 10 * ner.window


def test_onnx_predicts_without_paddle(int8, sample):
    text = next(sentence.text for sentence in sample.train if sentence.entities)
    program = (
        "import sys; sys.modules['paddle'] = None\n"
        "from paddle_chner.cli import main; sys.exit(main(sys.argv[1:]))"
    )
    command = [sys.executable, "-c", program, "predict", int8[0], "--text", text]
    assert json.loads(subprocess.check_output(command))["entities"]


def test_a_bare_model_replaces_an_earlier_export_and_claims_no_f1(int8, trained, tmp_path, capfd):
    model = shutil.copytree(trained / "model", tmp_path / "model")
    out = shutil.copytree(int8[0], tmp_path / "out")
    assert main(["export", str(model), "--out", str(out), "--to", "paddle"]) == 0
    assert capfd.readouterr().out.endswith("To measure F1, pass --dev.\n")
    names = {path.name for path in out.iterdir()}
    assert names == {"export.json", "inference.json", "inference.pdiparams"}


def test_an_export_that_answers_differently_is_not_kept(trained, tmp_path, monkeypatch):
    load_tagger = exporter.load_tagger

    def altered(*arguments):
        tagger = load_tagger(*arguments)
        tagger.head.output.bias.set_value(tagger.head.output.bias + np.float32(0.1))
        return tagger

    monkeypatch.setattr(exporter, "load_tagger", altered)
    with pytest.raises(ChnerError, match="not kept"):
        paddle_chner.export(trained, tmp_path)
    assert not any(tmp_path.iterdir())


def test_mistakes_are_named(int8, trained, tmp_path):
    with pytest.raises(ChnerError, match="not an export"):
        paddle_chner.export(trained, trained)
    (tmp_path / "export.json").write_text('[{"text": "annotations"}]')
    with pytest.raises(ChnerError, match="not an export"):
        paddle_chner.export(trained, tmp_path)
    with pytest.raises(ChnerError, match="an export already"):
        paddle_chner.export(int8[0], tmp_path)
    with pytest.raises(ChnerError, match="only for ONNX"):
        paddle_chner.export(trained, tmp_path, to="paddle", int8=True)
    with pytest.raises(ChnerError, match="runs on the CPU"):
        paddle_chner.load(int8[0], "gpu")
    graph = shutil.copytree(int8[0], tmp_path / "copy") / "model.onnx"
    graph.write_bytes(graph.read_bytes()[:-1])
    with pytest.raises(ChnerError, match="checksum"):
        paddle_chner.load(graph.parent)
    graph.unlink()
    with pytest.raises(ChnerError, match=r"no model\.onnx"):
        paddle_chner.load(graph.parent)
