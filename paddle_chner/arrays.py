"""Named arrays on disk, as safetensors: a format that cannot carry code."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from paddle_chner.errors import ChnerError
from paddle_chner.storage import replacing

Arrays = dict[str, np.ndarray]


def save_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    contiguous = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    with replacing(path) as draft:
        try:
            save_file(contiguous, draft)
        except SafetensorError as error:
            raise OSError(str(error)) from error


def load_arrays(path: Path) -> Arrays:
    try:
        with safe_open(path, framework="numpy") as file:
            return {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (SafetensorError, TypeError, FileNotFoundError) as error:
        raise ChnerError(f"cannot read the weights in {path}: {error}") from error
