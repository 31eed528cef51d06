import json
from collections import Counter

import pytest

import paddle_chner
from paddle_chner.cli import main
from paddle_chner.data.corpora import SAMPLE
from paddle_chner.inference.ensemble import Ensemble
from paddle_chner.models.encoder import Encoder


@pytest.fixture(scope="module")
def models(trained, sample, tmp_path_factory):
    folders = [tmp_path_factory.mktemp("voter") for _ in range(2)]
    for seed, folder in enumerate(folders):
        overrides = {"train.epochs": 3, "train.seed": seed}
        paddle_chner.train("bigru-crf", sample.train, sample.dev, out=folder, overrides=overrides)
    return [str(folder) for folder in (trained, *folders)]


def test_three_models_return_what_two_agree_on(models, sample, capsys):
    texts = [sentence.text for sentence in sample.test]
    answers = [paddle_chner.load(model)(texts) for model in models]
    tallies = [
        Counter(e.span for b in ballots for e in b) for ballots in zip(*answers, strict=True)
    ]
    assert {votes for tally in tallies for votes in tally.values()} == {1, 2, 3}
    expected = [sorted(span for span, votes in tally.items() if votes > 1) for tally in tallies]

    assert main(["predict", *models, str(SAMPLE / "test.jsonl")]) == 0
    records = map(json.loads, capsys.readouterr().out.splitlines())
    assert [[tuple(e.values())[:3] for e in r["entities"]] for r in records] == expected
    assert main(["predict", *models, "--text", texts[0]]) == 0
    assert len(json.loads(capsys.readouterr().out)["entities"]) == len(expected[0])
    assert (
        main(["evaluate", "--gold", str(SAMPLE / "test.jsonl"), "--json", "--model", *models]) == 0
    )
    report = json.loads(capsys.readouterr().out)
    assert report["predicted"] == sum(map(len, expected))
    assert "unseen" in report


def test_models_with_different_labels_cannot_vote(trained, tmp_path):
    data = [paddle_chner.Sentence("头痛了", [(0, 2, "AILMENT")])] * 2
    paddle_chner.train("bigru-crf", data, data, out=tmp_path, overrides={"train.epochs": 1})
    with pytest.raises(paddle_chner.ChnerError, match="AILMENT"):
        paddle_chner.load([trained, tmp_path])


@pytest.fixture(scope="module")
def frozen(tiny_encoder, sample, tmp_path_factory):
    """Models on frozen encoders. Only the first two hold the same one."""
    root = tmp_path_factory.mktemp("frozen")

    def train(name, recipe, changes, init=None):
        changes = {"train.epochs": 2, "train.learning_rate": 1e-2, "head.threshold": 0.05} | changes
        start = {"init": init} if init else {"encoder": tiny_encoder}
        splits = sample.train, sample.dev
        paddle_chner.train(recipe, *splits, out=root / name, overrides=changes, **start)
        return root / name

    return {
        "first": train("first", "fast", {}),
        "second": train("second", "fast", {"train.seed": 2}),
        "narrow": train("narrow", "fast", {"encoder.last_layers": 2}),
        "tuned": train("tuned", "fast", {"train.epochs": 1}, init=train("unfrozen", "best", {})),
    }


def test_sharing_an_encoder_changes_no_answer(frozen, models, sample):
    texts = [sentence.text for sentence in sample.test]
    texts += ["", "".join(texts) * 3, *texts[:3]]
    for voters in ([*frozen.values()], [frozen["first"], models[1], frozen["second"]]):
        apart = Ensemble([paddle_chner.load(voter) for voter in voters])(texts)
        assert any(apart)
        assert paddle_chner.load(voters)(texts) == apart


def test_the_same_characters_cut_differently_are_read_anew(frozen, sample):
    voters = [frozen["first"], frozen["second"]]
    ner = paddle_chner.load(voters)
    text = next(sentence.text for sentence in sample.train if ner(sentence.text))
    assert ner([text[:1], text[1:]]) == paddle_chner.load(voters)([text[:1], text[1:]])


@pytest.mark.parametrize(("other", "readings"), [("second", 1), ("narrow", 2), ("tuned", 2)])
def test_equal_encoders_read_a_long_text_once(frozen, monkeypatch, other, readings):
    read, forward = [], Encoder.forward

    def counted(encoder, batch):
        read.append(len(batch.text) if batch.frozen is None else 0)
        return forward(encoder, batch)

    monkeypatch.setattr(Encoder, "forward", counted)
    text = "".join(f"第{number}天他去了北京。" for number in range(600))
    paddle_chner.load([frozen["first"], frozen[other]])(text)
    assert sum(read) == readings * len(text)
