"""Whole commands, from the start of a process to its last answer."""

import subprocess
import sys
import time
from collections.abc import Sequence

from tools.benchmark.harness import Work, peak_gb, workshop

_SCRIPT = """
import sys
from transformers import pipeline
tag = pipeline("ner", sys.argv[1], aggregation_strategy="simple")
print(tag(sorted(open(sys.argv[2], encoding="utf-8").read().split("\\n"), key=len), batch_size=8))
"""


def predict() -> Work:
    from tools.benchmark.ours import saved_model

    return _command("-m", "paddle_chner", "predict", "--format", "lines", saved_model())


def predict_int8() -> Work:
    from tools.benchmark.ours import int8_export

    return _command("-m", "paddle_chner", "predict", "--format", "lines", int8_export())


def pipeline_script() -> Work:
    from tools.benchmark.torch_peers import saved_model

    return _command("-c", _SCRIPT, saved_model())


def _command(*arguments: object) -> Work:
    def run(texts: Sequence[str]) -> float:
        (path := workshop() / "texts.txt").write_text("\n".join(texts), "utf-8")
        command, peak = [sys.executable, *map(str, arguments), str(path)], 0.0
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            peak = max(peak, peak_gb(process.pid))
            time.sleep(0.01)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        return peak

    return run
