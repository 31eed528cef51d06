"""The software and hardware behind a figure."""

import functools
import json
import platform
import shutil
import subprocess
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import cpuinfo
import psutil

from paddle_chner import runtime, threads
from paddle_chner.runtime import paddle

_PACKAGES = ("paddle_chner", "paddlenlp", "numpy", "numba", "visualdl")
_CHECKOUT = Path(__file__).parent.parent


def describe(peers: Sequence[str] = ()) -> dict[str, Any]:
    return {
        "commit": _commit(),
        "versions": {
            "python": platform.python_version(),
            "paddle": paddle.__version__,
            **{name: found.version for name in (*_PACKAGES, *peers) if (found := _installed(name))},
        },
        "hardware": {
            "system": f"{platform.system()} {platform.machine()}",
            "processor": _processor(),
            "memory_gb": round(psutil.virtual_memory().total / 2**30),
            "device": "cpu" if runtime.on_cpu() else paddle.device.cuda.get_device_name(),
            "threads": threads.count(),
        },
    }


@functools.cache
def _processor() -> str:
    """With its generation, since cloud hosts give one name to processors of any speed."""
    facts = cpuinfo.get_cpu_info()
    generation = [f"{key} {facts[key]}" for key in ("family", "model") if key in facts]
    return ", ".join([facts.get("brand_raw", platform.processor()), *generation])


def _installed(name: str) -> metadata.Distribution | None:
    return next(iter(metadata.distributions(name=name)), None)


def _commit() -> str | None:
    """The checkout's commit, or the one that pip installed from."""
    if (_CHECKOUT / ".git").exists() and shutil.which("git"):
        command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        answer = subprocess.run(command, cwd=_CHECKOUT, capture_output=True, text=True)
        return answer.stdout.strip() or None
    package = _installed("paddle_chner")
    origin = json.loads((package and package.read_text("direct_url.json")) or "{}")
    return origin.get("vcs_info", {}).get("commit_id")
