from collections import Counter

import pytest

import paddle_chner
from paddle_chner.cli import main
from tools import voting


def f1(gold, found):
    return 200 * len(gold & found) / (len(gold) + len(found))


def test_the_tool_scores_each_seed_and_their_majority(sample, tmp_path):
    command = ["joint", "--dataset", "sample", "--models", "bigru-crf", "--seeds", "3"]
    assert main([*command, "-o", "train.epochs=4", "--out", str(tmp_path)]) == 0
    [folder] = tmp_path.glob("sample/bigru-crf*")
    row = voting.scores(folder)

    models = [paddle_chner.load(seed) for seed in folder.glob("seed-*")]
    for name, split in {"dev": sample.dev, "test": sample.test}.items():
        gold = {(i, span) for i, sentence in enumerate(split) for span in sentence.entities}
        answers = (model([sentence.text for sentence in split]) for model in models)
        ballots = [{(i, e.span) for i, found in enumerate(a) for e in found} for a in answers]
        tally = Counter(entity for ballot in ballots for entity in ballot)
        mean = sum(f1(gold, ballot) for ballot in ballots) / 3
        vote = f1(gold, {entity for entity, votes in tally.items() if votes > 1})
        assert mean != pytest.approx(vote)
        assert (row[f"{name}, mean"], row[f"{name}, vote"]) == pytest.approx((mean, vote))
