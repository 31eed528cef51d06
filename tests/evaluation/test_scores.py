import random

import pytest
from hypothesis import given
from seqeval.metrics import classification_report
from seqeval.scheme import IOB2

import paddle_chner
from paddle_chner import ChnerError, Sentence
from paddle_chner.data.tags import spans_from_tags, tag_names, tags_from_spans
from paddle_chner.evaluation.mistakes import mistakes
from paddle_chner.evaluation.scores import score
from tests.strategies import sentences


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_scores_match_seqeval(seed, strict):
    draw, tags = random.Random(seed), tag_names(["A", "B", "C"])
    gold = [spans_from_tags(draw.choices(tags[:5], k=12)) for _ in range(30)]
    gold_tags = [tags_from_spans(spans, 12) for spans in gold]
    guesses = [
        [tag if draw.random() < 0.8 else draw.choice(tags) for tag in row] for row in gold_tags
    ]
    mode = {"mode": "strict", "scheme": IOB2} if strict else {}
    expected = classification_report(gold_tags, guesses, output_dict=True, zero_division=0, **mode)
    ours = score(gold, (spans_from_tags(row, strict=strict) for row in guesses))
    for name, row in {"micro avg": ours, "macro avg": ours["macro"], **ours["labels"]}.items():
        theirs = [100 * expected[name][key] for key in ("precision", "recall", "f1-score")]
        assert [row["precision"], row["recall"], row["f1"]] == pytest.approx(theirs)


def test_kinds_of_error_and_recall_by_familiarity():
    text = "张三在北京大学见李四和王五吧"
    gold = [Sentence(text, [(0, 2, "PER"), (3, 7, "ORG"), (8, 10, "PER"), (11, 13, "PER")])]
    found = [Sentence(text, [(0, 2, "PER"), (3, 5, "LOC"), (8, 10, "LOC"), (13, 14, "PER")])]
    train = [Sentence("张三王五", [(0, 2, "PER"), (2, 4, "PER")])]
    result = paddle_chner.evaluate(gold, predictions=found, train=train)
    examples = {
        kind: [(e["gold"] or e["predicted"])["text"] for e in errors["examples"]]
        for kind, errors in result["errors"].items()
    }
    assert examples == {
        "boundary": ["北京大学"],
        "type": ["李四"],
        "missed": ["王五"],
        "spurious": ["吧"],
    }
    assert (result["f1"], result["seen"]["recall"], result["unseen"]["recall"]) == (25, 50, 0)


@given(sentences(overlapping=True), sentences(overlapping=True))
def test_each_wrong_entity_is_in_exactly_one_mistake(first, second):
    gold, predicted = set(first.entities), set(second.entities)
    found = list(mistakes(gold, predicted))
    assert sorted(m.gold for m in found if m.gold) == sorted(gold - predicted)
    assert sorted(m.predicted for m in found if m.predicted) == sorted(predicted - gold)


@pytest.mark.parametrize(
    ("texts", "message"),
    [(["你好", "再会"], "differ at character 1"), (["你好"], "2 gold texts and 1")],
)
def test_different_texts_are_an_error(texts, message):
    with pytest.raises(ChnerError, match=message):
        paddle_chner.evaluate(
            [Sentence("你好"), Sentence("再见")], predictions=map(Sentence, texts)
        )
