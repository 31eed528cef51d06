"""The dashboard, in a real browser."""

import re
import shutil
import subprocess
import sys

import pytest

from paddle_chner.runs import Run
from tests.support import ROOT
from tools.dashboard import epoch_times_on_screen


@pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs chromium and chromedriver")
def test_both_models_epoch_times_are_in_one_chart(tiny_encoder, tmp_path):
    options = ["--dataset", "sample", "--encoder", tiny_encoder, "-o", "train.epochs=3"]
    subprocess.run([sys.executable, ROOT / "run_joint.py", *options], cwd=tmp_path, check=True)
    root = tmp_path / "runs" / "sample"
    tooltip, addresses = epoch_times_on_screen(root, tmp_path / "picture.png")
    runs = sorted(root.glob("*/seed-1"))
    assert len(runs) == 2
    for folder in runs:
        [row] = [row for row in tooltip if row["Runs"].endswith(f"{folder.parent.name}/seed-1")]
        seconds = Run(folder).read_metrics()["epochs"][int(row["Step"]) - 1]["seconds"]
        assert float(row["Value"]) == pytest.approx(seconds, abs=1e-3)
    assert addresses
    assert all(re.match(r"(blob:)?http://127\.0\.0\.1:|data:", address) for address in addresses)
