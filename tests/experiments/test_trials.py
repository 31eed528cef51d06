import pytest
from scipy import stats

from paddle_chner.data.sentence import Span
from paddle_chner.evaluation.scores import score
from paddle_chner.experiments.tables import render, table_for
from paddle_chner.experiments.trials import choose_models, run_trials
from paddle_chner.training.recording import Options


def names(models, **overrides):
    settings = {key.replace("__", "."): value for key, value in overrides.items()}
    return [model.name for model in choose_models(models, "weibo", settings)]


def test_names_carry_the_encoder_and_the_overrides():
    three = ["bigru-crf", "plain", "joint"]
    assert names(three) == ["bigru-crf", "ernie", "ernie-joint"]
    assert names(three, encoder__name="bert-base-chinese") == ["bigru-crf", "bert", "bert-joint"]
    assert names(three, train__epochs=6) == ["bigru-crf+train.epochs=6", "ernie", "ernie-joint"]
    assert names(["bigru-crf"], encoder__name="bert-base-chinese") == ["bigru-crf"]


def test_an_override_does_not_give_the_baseline_the_part_under_test():
    assert names(["plain", "joint"], joint__class_edges=[1, 3]) == [
        "ernie",
        "ernie-joint+joint.class_edges=1,3",
    ]
    assert names(["bilstm-crf", "glynn"], glyphs__font="/fonts/Kai.ttf") == [
        "bert-bilstm-crf",
        "bert-glynn+glyphs.font=Kai",
    ]


def test_more_epochs_branch_from_a_kept_run(sample, tmp_path):
    def run(epochs, seeds):
        models = choose_models(["bigru-crf"], "sample", {"train.epochs": epochs})
        [runs] = run_trials(models, sample, seeds, tmp_path, Options(keep_optimizer=True)).values()
        return [metrics["epochs"] for metrics in runs]

    (first, second), [longer] = run(2, seeds=2), run(3, seeds=1)
    assert first[0]["loss"] != second[0]["loss"]
    assert (longer[:2], len(longer)) == (first, 3)  # the same seconds: not trained again
    assert run(2, seeds=1) == [first]


def fake_run(named_found, seconds=1.0, flags=()):
    gold = [Span(i, i + 1, "PER.NAM") for i in range(4)] + [Span(9, 10, "PER.NOM")]
    epochs = [{"seconds": seconds, "flags": flags}, {"seconds": 99.0, "flags": ["paused"]}]
    return {"test": score([gold], [gold[4 - named_found :]]), "epochs": epochs}


def cells(text, title):
    [row] = [line for line in text.splitlines() if line.startswith(title + "  ")]
    return row.removeprefix(title).split()


def test_table_6_leaves_flagged_epochs_out():
    results = {"bert": [fake_run(1, 7.0)], "bert-joint": [fake_run(4, 1.0, ["resumed"])]}
    text = render(table_for("joint", "weibo"), results)
    assert cells(text, "BERT") == ["40.00", "100.00", "57.14", "7.0", "1"]
    assert cells(text, "BERT-Joint")[-2] == "50.0*"
    assert cells(text, "ERNIE-Joint (paper)")[:3] == ["62.33", "71.17", "69.08"]
    assert "do not compare" in text


def test_the_glyph_table_tests_each_row_against_the_baseline():
    baseline, glynn = [fake_run(n) for n in (0, 1, 2)], [fake_run(n) for n in (3, 4)]
    text = render(table_for("glyph", "weibo"), {"bert-bilstm-crf": baseline, "bert-glynn": glynn})
    welch = stats.ttest_ind([800 / 9, 100], [100 / 3, 400 / 7, 75], equal_var=False)
    mean, std, best, p, *_ = map(float, cells(text, "BERT-GLYNN"))
    assert [mean, std, best, p] == pytest.approx([94.44, 7.86, 100, welch.pvalue], abs=1e-3)
