import csv
import itertools

import numpy as np
import pytest
from scipy import stats

from paddle_chner import ChnerError, Span
from paddle_chner.evaluation.scores import score
from paddle_chner.evaluation.significance import paired_bootstrap, predicted_range
from paddle_chner.experiments.report import report
from paddle_chner.experiments.specs import table_for
from paddle_chner.experiments.tables import Result, score_sheet
from paddle_chner.experiments.verdicts import verdict


def fake_run(named_found, seconds=1.0, flags=(), data="a", threads=2):
    gold = [Span(i, i + 1, "PER.NAM") for i in range(4)] + [Span(9, 10, "PER.NOM")]
    test = score([gold], [gold[4 - named_found :]])
    epochs = [
        {"epoch": 1, "seconds": seconds, "flags": flags, "loss": 1, "dev": test},
        {"epoch": 2, "seconds": 99.0, "flags": ["paused"], "loss": 1, "dev": test},
    ]
    return {
        "test": test,
        "epochs": epochs,
        "checksums": {"test": data},
        "dataset": "weibo",
        "environments": [{"hardware": {"threads": threads}}],
    }


def test_table_6_leaves_flagged_epochs_out():
    results = [
        Result("bert", [fake_run(1, 7.0)]),
        Result("bert-joint", [fake_run(4, 1, ["resumed"])]),
    ]
    sheet = score_sheet(table_for("joint", "weibo"), results)
    assert sheet.rows[0] == ["BERT", "40.00", "100.00", "57.14", "7.0", "1"]
    assert sheet.rows[1][::4] == ["BERT-Joint", "50.0*"]
    assert sheet.rows[-1][:4] == ["ERNIE-Joint (paper)", "62.33", "71.17", "69.08"]
    assert "do not compare" in sheet.notes[0]


def test_the_glyph_table_tests_each_row_against_the_baseline():
    baseline, glynn = [fake_run(n) for n in (0, 1, 2)], [fake_run(n) for n in (3, 4)]
    results = [Result("bert-bilstm-crf", baseline), Result("bert-glynn", glynn)]
    title, *cells = score_sheet(table_for("glyph", "weibo"), results).rows[1]
    welch = stats.ttest_ind([800 / 9, 100], [100 / 3, 400 / 7, 75], equal_var=False)
    assert title == "BERT-GLYNN"
    assert [*map(float, cells[:4])] == pytest.approx([94.44, 7.86, 100, welch.pvalue], abs=1e-4)


def test_runs_on_different_data_are_not_compared():
    results = [Result("a", [fake_run(1)]), Result("b", [fake_run(1, data="b")])]
    with pytest.raises(ChnerError, match="different test data"):
        score_sheet(table_for("joint", "weibo"), results)


def test_times_from_different_hardware_come_with_a_warning():
    def notes(*threads):
        runs = [fake_run(1, threads=count) for count in threads]
        return score_sheet(table_for("joint", "weibo"), [Result("a", runs)]).notes

    assert not notes(2, 2)
    assert "different hardware" in notes(2, 1)[0]


def test_the_bootstrap_matches_enumeration():
    ours, theirs = "2,2,2 1,1,1 1,0,0 3,3,2", "2,1,1 1,2,1 1,1,1 3,2,1"

    def f1(counts, picks):
        gold, predicted, correct = np.loadtxt(counts.split(), delimiter=",")[[*picks]].sum(axis=0)
        return 2 * correct / (gold + predicted)

    behind = [
        f1(ours, picks) <= f1(theirs, picks) for picks in itertools.product(range(4), repeat=4)
    ]
    assert paired_bootstrap(ours, theirs) == pytest.approx(2 * np.mean(behind), abs=0.02)
    assert paired_bootstrap(ours, ours) == 1


def test_the_predicted_range_holds_the_next_seed_95_times_in_100():
    draws = np.random.default_rng(0).normal(size=(2000, 4)).tolist()
    ranges = ((predicted_range(row[:3]), row[3]) for row in draws)
    assert np.mean([low < x < high for (low, high), x in ranges]) == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize(
    ("f1s", "published", "departures", "words"),
    [
        ([69, 70, 71], 74.9, [], "reproduced"),  # 70 ± 4.303 * sqrt(4 / 3) = 70 ± 4.97
        ([69, 70, 71], 75.0, [], "below"),
        ([69, 70, 71], 65.0, [], "above"),
        ([69, 70], 70, [], "too few seeds"),
        ([69, 70, 71], 70, ["encoder"], "not comparable (encoder)"),
        ([], 70, [], "not run"),
    ],
)
def test_verdicts(f1s, published, departures, words):
    assert verdict(f1s, published, departures) == words


def test_a_name_stays_text_in_every_style():
    table, results = table_for("joint", "weibo"), [Result("=<b>$a_|\\x$", [fake_run(1)])]
    page = report(table, results, "html")
    assert "<b>" not in page
    assert page.count("<svg") == 4
    assert r"=\<b>$a_\|\\x$" in report(table, results, "markdown")
    assert r"\$a\_" in report(table, results, "latex")
    assert list(csv.reader(report(table, results, "csv").splitlines()))[1][0] == "'=<b>$a_|\\x$"
