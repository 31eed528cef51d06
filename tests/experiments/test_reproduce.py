import csv
import subprocess
from dataclasses import replace

import pytest

from paddle_chner.cli import main
from paddle_chner.errors import ChnerError
from paddle_chner.experiments import reproduction, trials
from paddle_chner.experiments.specs import load_table, shipped_tables
from paddle_chner.runs import find_runs
from paddle_chner.training import loop
from tests.support import CHNER

OWN_TABLE = """
title: Ours
dataset: sample
rows:
  - {name: GRU, recipe: bigru-crf, settings: {train.epochs: 3}, published: {f1: 99}}
  - {name: LSTM, recipe: bigru-crf, settings: {train.epochs: 3, context.cell: lstm}}
"""


@pytest.fixture
def reproduce(capsys, tmp_path):
    """Returns the rows of the table."""

    def run(*arguments, status=0):
        options = ["--out", tmp_path / "runs", "--to", "csv"]
        assert main(["reproduce", *map(str, [*options, *arguments])]) == status
        return list(csv.DictReader(capsys.readouterr().out.splitlines()))

    return run


@pytest.fixture
def own_table(tmp_path):
    (path := tmp_path / "table.yaml").write_text(OWN_TABLE)
    return path


@pytest.fixture
def quick(monkeypatch, sample, tiny_encoder):
    """Options for a tiny model on a tiny stand-in for any corpus."""
    monkeypatch.setattr(reproduction, "load_corpus", lambda name, _: replace(sample, name=name))
    return ["--encoder", tiny_encoder, "--sentences", 4, "--seeds", 1, "-o", "train.epochs=2"]


@pytest.mark.parametrize("name", [n for n in shipped_tables() if load_table(n).kind != "counts"])
def test_every_table_runs_and_is_marked_as_not_the_papers(name, reproduce, quick):
    small = ["-o", "glyphs.autoencoder_epochs=0", "-o", "context.size=8"] * name.startswith("glyph")
    rows, table = reproduce(name, *quick, *small), load_table(name)
    ours = [row for row in rows if not row["Model"].endswith("(paper)")]
    assert len(ours) == len(table.rows) * (2 if table.kind == "curves" else 1)
    for row in ours:
        assert row["seeds"] == "1"
        assert "ERNIE" not in row["Model"]
        assert "-first-4" in row.get("corpus", "") or "not comparable" in row["verdict"]


@pytest.mark.parametrize(
    ("name", "differing"),
    [
        ("joint-table-1", []),
        ("joint-table-2", ["weibo PER.NAM", "weibo PER.NOM", "weibo entities"]),
        ("joint-table-3", ["msra class C"]),
    ],
)
def test_counts_differ_only_where_the_notes_say(reproduce, corpora, name, differing):
    rows = reproduce(name, "--data-dir", corpora)
    splits = ("train", "dev", "test")
    assert [r[""] for r in rows if any(r[s] != r[f"paper's {s}"] for s in splits)] == differing


def test_a_corpus_that_is_absent_is_not_run(reproduce, corpora):
    rows = {
        row[""]: row["test"] for row in reproduce("glyph-table-1", "--data-dir", corpora, status=2)
    }
    assert (rows["ontonotes entities"], rows["resume entities"]) == ("not run", "1630")


def test_a_failed_trial_stops_no_other_and_is_all_that_runs_next(reproduce, own_table, monkeypatch):
    assert reproduce(own_table, "--report-only")[0]["verdict"] == "GRU: not run"
    assert reproduce(own_table, "--dry-run")[0]["epochs left"] == "9"
    train, seen = trials.train, []

    def first_one_fails(recipe, corpus, folder, options):
        seen.append(folder)
        if len(seen) == 1:
            raise ChnerError("diverged")
        return train(recipe, corpus, folder, options)

    monkeypatch.setattr(trials, "train", first_one_fails)
    assert reproduce(own_table, status=2)[0]["verdict"] == "GRU: too few seeds"
    gru, lstm, _ = reproduce(own_table)
    assert (gru["verdict"], lstm["verdict"]) == ("GRU: below", "LSTM: no published figure")
    assert 0 < float(lstm["p-value"]) <= 1
    assert seen[6:] == seen[:1]


def test_for_figure_5_the_models_take_turns(reproduce, quick, monkeypatch):
    take_step, order = loop.take_step, []

    def noting(task, *arguments):
        order.append(bool(task.model.class_edges))
        return take_step(task, *arguments)

    monkeypatch.setattr(loop, "take_step", noting)
    reproduce("joint-figure-5", *quick)
    assert order == [False, True, False, True]


def test_two_workers_share_a_table_and_compare_reads_it(own_table, tmp_path, capsys):
    command = [*CHNER, "reproduce", own_table, "--out", tmp_path]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    workers = [subprocess.Popen(command, **pipes) for _ in range(2)]
    (first, first_log), (second, second_log) = (worker.communicate() for worker in workers)
    assert first == second != ""
    assert (first_log + second_log).count("epoch 1:") == 6
    folders = sorted((tmp_path / "sample").iterdir())
    assert [len(find_runs(folder)) for folder in folders] == [3, 3]

    for chosen, bootstrap in ((folders, False), ([f / "seed-1" for f in folders], True)):
        assert main(["compare", *map(str, chosen), "--to", "csv"]) == 0
        _, row = csv.DictReader(capsys.readouterr().out.splitlines())
        assert row["p-value"].endswith("†") == bootstrap
        assert 0 < float(row["p-value"].rstrip("†")) <= 1
