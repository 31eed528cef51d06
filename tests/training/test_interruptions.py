"""Real processes, really killed."""

import random
import resource
import signal
import subprocess
import sys
import time

import psutil
import pytest

from paddle_chner.data.corpora import SAMPLE
from paddle_chner.runs import Run
from paddle_chner.training.stopwatch import Stopwatch, disturbances
from tests.support import CHNER, assert_same_arrays, chner

EPOCHS = 12


@pytest.fixture(scope="module")
def command(tiny_encoder):
    return [
        *("train", "joint", "--train", SAMPLE / "train.jsonl", "--encoder", tiny_encoder),
        *("-o", f"train.epochs={EPOCHS}", "-o", "train.learning_rate=0.005"),
        *("--keep-optimizer", "--checkpoint-seconds", "0"),
    ]


@pytest.fixture(scope="module")
def unbroken(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    assert chner(*command, "--out", folder).returncode == 0
    return folder


def start_and_wait_for_a_checkpoint(command, folder):
    checkpoint = Run(folder).checkpoint

    def stamp():
        return checkpoint.exists() and checkpoint.stat().st_mtime_ns

    before = stamp()
    process = subprocess.Popen(
        [*CHNER, *command, "--out", folder], stderr=subprocess.PIPE, text=True
    )
    while stamp() == before:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.005)
    return process


def test_killed_at_random_moments_a_run_ends_with_the_same_weights(command, unbroken, tmp_path):
    draw = random.Random(0)
    epoch_seconds = min(epoch["seconds"] for epoch in Run(unbroken).read_metrics()["epochs"])
    for stop in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGKILL):
        process = start_and_wait_for_a_checkpoint(command, tmp_path)
        time.sleep(draw.uniform(0, 2 * epoch_seconds))
        process.send_signal(stop)
        _, messages = process.communicate()
        assert process.returncode == (130 if stop == signal.SIGINT else -stop)
        assert "Traceback" not in messages
    assert chner(*command, "--out", tmp_path).returncode == 0
    assert_same_arrays(tmp_path, unbroken)
    assert {path.name for path in tmp_path.rglob(".*")} <= {".lock"}


def test_a_full_disk_stops_with_the_checkpoint_intact(command, unbroken, tmp_path):
    process = start_and_wait_for_a_checkpoint(command, tmp_path)
    process.terminate()
    process.communicate()
    saved = Run(tmp_path).checkpoint.read_bytes()

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(saved) // 2,) * 2)

    answer = chner(*command, "--out", tmp_path, preexec_fn=limit_file_size)
    assert answer.returncode == 2
    assert "cannot write" in answer.stderr
    assert "Traceback" not in answer.stderr
    assert Run(tmp_path).checkpoint.read_bytes() == saved
    assert chner(*command, "--out", tmp_path).returncode == 0
    assert_same_arrays(tmp_path, unbroken)


def test_a_pause_is_noticed():
    stopwatch = Stopwatch()
    with stopwatch.continued:
        stopwatch.start()
        signal.raise_signal(signal.SIGCONT)
        paused = stopwatch.stop()
        stopwatch.start()
        assert (paused.paused, stopwatch.stop().paused) == (True, False)


def test_other_programs_on_our_cores_are_noticed():
    cores = psutil.Process().cpu_affinity()[:1]
    spinners = [psutil.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2)]
    usual, stopwatch = psutil.Process().cpu_affinity(), Stopwatch()
    try:
        for process in (psutil.Process(), *spinners):
            process.cpu_affinity(cores)
        with stopwatch.continued:
            stopwatch.start()
            until = time.thread_time() + 0.5
            while time.thread_time() < until:
                pass
            assert disturbances([stopwatch.stop()]) == ["short of CPU"]
    finally:
        psutil.Process().cpu_affinity(usual)
        for process in spinners:
            process.kill()
            process.wait()
