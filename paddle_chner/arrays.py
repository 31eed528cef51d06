"""Named arrays on disk, as safetensors: a format that cannot carry code."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from paddle_chner.errors import ChnerError
from paddle_chner.storage import replacing

Arrays = dict[str, np.ndarray]


def save_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    contiguous = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    with replacing(path) as draft:
        try:
            save_file(contiguous, draft, {"xxh3": _checksum(contiguous)})
        except SafetensorError as error:
            raise OSError(str(error)) from error


def load_arrays(path: Path) -> Arrays:
    try:
        with safe_open(path, framework="numpy") as file:
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            expected = (file.metadata() or {}).get("xxh3")  # other programs write none
    except (SafetensorError, TypeError, FileNotFoundError) as error:
        raise ChnerError(f"cannot read the weights in {path}: {error}") from error
    if expected and expected != _checksum(arrays):
        raise ChnerError(
            f"{path} is damaged: its checksum is wrong. Copy it again from its source."
        )
    return arrays


def hex_digest(hasher: Any, arrays: Mapping[str, np.ndarray]) -> str:
    """Feed the arrays to a hashlib-style hasher in the order of their names."""
    for name in sorted(arrays):
        hasher.update(arrays[name].data)
    return hasher.hexdigest()


def _checksum(arrays: Mapping[str, np.ndarray]) -> str:
    return hex_digest(xxhash.xxh3_64(), arrays)
