"""Two real workers on loopback, under Paddle's launcher."""

import json
import os
import subprocess
import sys
import time

import psutil
import pytest
from safetensors.numpy import load_file

from paddle_chner.cli import main
from paddle_chner.data.corpora import SAMPLE
from paddle_chner.runs import Run, find_runs
from paddle_chner.training.team import Team
from tests.support import CHNER, assert_close, assert_same_arrays, write_paddlenlp_encoder


@pytest.fixture
def launch(tmp_path):
    """Starts the launcher, and stops whatever is left of it after the test."""
    started = []

    def start(*command):
        options = ["--host", "127.0.0.1", "--nproc_per_node", "2", "--log_dir", tmp_path / "log"]
        launcher = [sys.executable, "-m", "paddle.distributed.launch", *options, "--"]
        started.append(
            psutil.Popen(
                [*map(str, [*launcher, *command])],
                env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"},
                stdout=subprocess.DEVNULL,
            )
        )
        return started[-1]

    yield start
    for launcher in started:
        if launcher.poll() is None:
            for process in (*launcher.children(), launcher):
                process.kill()


def wait_until(condition, launcher):
    while not condition():
        assert launcher.poll() is None
        time.sleep(0.01)


def kill_worker(launcher, rank):
    workers = {p.environ().get("PADDLE_TRAINER_ID"): p for p in launcher.children()}
    workers[str(rank)].kill()
    assert launcher.wait() != 0


@pytest.mark.parametrize("workers", [1, 2, 5, 9])
def test_shares_cover_a_batch_evenly(workers):
    sizes, batch = [90, 3, 40, 41, 7, 0, 12, 60], [6, 0, 3, 2, 7, 1, 4]
    shares = [Team(rank, workers).share(batch, sizes) for rank in range(workers)]
    assert sorted(index for share in shares for index in share) == sorted(batch)
    assert max(sum(sizes[index] for index in share) for share in shares) <= max(90, 260 / workers)


def test_split_batches_learn_what_one_process_does(launch, tiny_encoder, sample, tmp_path):
    tokens = (tiny_encoder / "vocab.txt").read_text("utf-8").split("\n")[:-1]
    noise = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
    write_paddlenlp_encoder(tmp_path / "quiet", tokens, **noise)
    # Batches are odd, and the last is one sentence, which leaves a worker with none.
    settings = [f"train.batch_size={len(sample.train) - 1}", "train.epochs=2", "head.dropout=0"]
    settings += ["context.dropout=0", "context.size=8", "glyphs.dropout=[0,0]"]
    settings += ["glyphs.autoencoder_epochs=0", "train.chunk_characters=100000"]
    command = [
        *("glyph", "--dataset", "sample", "--models", "joint", "glynn", "--split-batches"),
        *("--encoder", tmp_path / "quiet", "--keep-optimizer", *(f"-o{s}" for s in settings)),
    ]
    launcher = launch(*CHNER, *command, "--out", tmp_path / "two")
    assert main([*map(str, command), "--out", str(tmp_path / "one")]) == 0
    assert launcher.wait() == 0

    alone, together = (sorted((tmp_path / name).glob("*/*/seed-1")) for name in ("one", "two"))
    assert len(alone) == 2
    for one, two in zip(map(Run, alone), map(Run, together), strict=True):
        assert two.read_metrics()["environments"][0]["hardware"]["workers"] == 2
        assert len(list(two.folder.glob("vdlrecords.*"))) == 1
        for key in ("loss", "dev_loss", "characters"):
            ours, theirs = ([e[key] for e in run.read_metrics()["epochs"]] for run in (two, one))
            assert ours == pytest.approx(theirs, rel=1e-3)
        # These are averages of the gradients, and of their squares.
        ours, theirs = load_file(two.checkpoint), load_file(one.checkpoint)
        for kind in ("/mean", "/rows"):
            names = [name for name in theirs if name.endswith(kind)]
            largest = max((abs(theirs[name]).max() for name in names), default=1)
            for name in names:
                assert_close(ours[name] / largest, theirs[name] / largest, 1e-3)


def test_after_a_worker_dies_the_same_command_ends_with_the_same_weights(launch, tmp_path):
    command = [*CHNER, "train", "bigru-crf", "--train", SAMPLE / "train.jsonl"]
    command += ["-o", "train.epochs=7", "--keep-optimizer", "--out"]
    assert launch(*command, tmp_path / "unbroken").wait() == 0
    run = tmp_path / "broken"
    log = tmp_path / "log" / "workerlog.0"
    wait_until(Run(run).checkpoint.exists, launcher := launch(*command, run))
    launcher.terminate()
    launcher.wait()
    assert "Traceback" not in log.read_text()

    launcher = launch(*command, run)
    wait_until(
        lambda: "dev F1" in log.read_text("utf-8", "replace").partition("Resuming")[2], launcher
    )
    kill_worker(launcher, rank=1)
    assert not Run(run).read_metrics()["finished"]
    assert launch(*command, run).wait() == 0
    assert_same_arrays(run, tmp_path / "unbroken")


def test_workers_score_a_block_that_holds_no_characters(launch, tmp_path):
    # The long text fills a block of its own, which leaves the empty one alone in the next.
    dev = [{"text": "张三在北京。" * 3000, "label": [[0, 2, "PER"]]}, {"text": "", "label": []}]
    (tmp_path / "dev.jsonl").write_text("\n".join(map(json.dumps, dev)))
    command = [*CHNER, "train", "bigru-crf", "--train", SAMPLE / "train.jsonl"]
    command += ["--dev", tmp_path / "dev.jsonl", "-o", "train.epochs=1", "--out", tmp_path / "run"]
    assert launch(*command).wait() == 0
    assert Run(tmp_path / "run").read_metrics()["epochs"][0]["dev"]["gold"] == 1


def test_workers_with_different_settings_refuse_to_train(launch, tmp_path):
    (tmp_path / "train.py").write_text(
        "import os, sys\nfrom paddle_chner.cli import main\n"
        "sys.exit(main([*sys.argv[1:], '-otrain.seed=' + os.environ['PADDLE_TRAINER_ID']]))"
    )
    command = ["joint", "--dataset", "sample", "--models", "bigru-crf", "--split-batches"]
    assert launch(tmp_path / "train.py", *command, "--out", tmp_path / "runs").wait() == 2
    assert "different recipes" in (tmp_path / "log" / "workerlog.0").read_text()


def test_trials_are_spread_and_none_is_run_twice_though_a_worker_dies(launch, tmp_path):
    (table := tmp_path / "table.yaml").write_text(
        "{title: T, dataset: sample, rows: [{name: GRU, recipe: bigru-crf}]}"
    )
    runs = tmp_path / "runs"
    command = [*CHNER, "reproduce", table, "--seeds", 4, "-o", "train.epochs=15", "--out", runs]
    wait_until(lambda: any(runs.glob("*/*/seed-2/checkpoint.*")), launcher := launch(*command))
    kill_worker(launcher, rank=0)
    [model] = runs.glob("*/*")
    assert len(find_runs(model)) < 4
    assert launch(*command).wait() == 0
    assert len(find_runs(model)) == 4
    logs = [(tmp_path / "log" / f"workerlog.{rank}").read_text() for rank in range(2)]
    assert all("Training" in log for log in logs)
    assert sum(log.count("Training") for log in logs) <= 5  # one may die before its checkpoint
    assert sum(log.count("epoch 15:") for log in logs) == 4
