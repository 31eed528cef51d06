import json
from collections import Counter

import pytest

import paddle_chner
from paddle_chner.cli import main
from paddle_chner.data.corpora import SAMPLE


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
