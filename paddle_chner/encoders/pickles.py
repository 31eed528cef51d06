"""Reading Paddle's and PyTorch's pickled checkpoints without running anything that they name."""

import codecs
import collections
import functools
import pickle
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy._core.multiarray import _reconstruct

from paddle_chner.arrays import Arrays
from paddle_chner.errors import ChnerError


@dataclass
class _TorchTensor:
    """A view of a storage, whose bytes lie outside the pickle."""

    storage: str
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]

    def read(self, storages: Arrays) -> np.ndarray:
        flat = storages[self.storage]
        strides = [stride * flat.itemsize for stride in self.strides]
        # Unlike as_strided, this constructor checks that the view stays inside the buffer.
        return np.ndarray(self.shape, flat.dtype, flat, self.offset * flat.itemsize, strides)


_ALLOWED = {
    "_codecs.encode": lambda text, _: codecs.latin_1_encode(text)[0],
    "collections.OrderedDict": collections.OrderedDict,
    "builtins.tuple": tuple,
    "__builtin__.tuple": tuple,
    "numpy.dtype": np.dtype,
    "numpy.ndarray": np.ndarray,
    "numpy.core.multiarray._reconstruct": _reconstruct,
    "numpy._core.multiarray._reconstruct": _reconstruct,
    "torch._utils._rebuild_tensor_v2": lambda *parts: _TorchTensor(*parts[:4]),
    "torch._utils._rebuild_parameter": lambda tensor, *_: tensor,
    "torch.FloatStorage": "<f4",
    "torch.HalfStorage": "<f2",
    "torch.LongStorage": "<i8",
}


class _ArrayUnpickler(pickle.Unpickler):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file, encoding="latin1")
        self.storage_types: dict[str, np.dtype] = {}

    def find_class(self, module: str, name: str) -> Any:
        if f"{module}.{name}" not in _ALLOWED:
            raise pickle.UnpicklingError(f"it names {module}.{name}, and only arrays are loaded")
        return _ALLOWED[f"{module}.{name}"]

    def persistent_load(self, reference: Any) -> str:
        _, dtype, key, *_ = reference
        self.storage_types[key] = np.dtype(dtype)
        return str(key)


def load_pickled_arrays(path: Path) -> Arrays:
    try:
        return _load_paddle(path) if path.suffix == ".pdparams" else _load_torch(path)
    except Exception as error:  # a damaged pickle can raise nearly anything
        raise ChnerError(f"cannot read the weights in {path}: {error}") from error


def _load_paddle(path: Path) -> Arrays:
    with path.open("rb") as file:
        content = _ArrayUnpickler(file).load()
    # Some releases store a tensor as (name, array).
    values = {key: item[1] if isinstance(item, tuple) else item for key, item in content.items()}
    return {key: value for key, value in values.items() if isinstance(value, np.ndarray)}


def _load_torch(path: Path) -> Arrays:
    content, storages = _read_zip(path) if zipfile.is_zipfile(path) else _read_stream(path)
    return {
        key: item.read(storages) for key, item in content.items() if isinstance(item, _TorchTensor)
    }


def _read_zip(path: Path) -> tuple[dict[str, Any], Arrays]:
    with zipfile.ZipFile(path) as archive:
        root = archive.namelist()[0].partition("/")[0]
        unpickler = _ArrayUnpickler(archive.open(f"{root}/data.pkl"))
        return unpickler.load(), {
            key: np.frombuffer(archive.read(f"{root}/data/{key}"), dtype)
            for key, dtype in unpickler.storage_types.items()
        }


def _read_stream(path: Path) -> tuple[dict[str, Any], Arrays]:
    """The format before PyTorch 1.6: three headers, the tensors, the storages' order, the bytes."""
    with path.open("rb") as file:
        fresh = functools.partial(_ArrayUnpickler, file)
        for _ in range(3):
            fresh().load()
        unpickler = fresh()
        content, storages = unpickler.load(), {}
        for key in fresh().load():
            dtype, count = unpickler.storage_types[key], int.from_bytes(file.read(8), "little")
            storages[key] = np.frombuffer(file.read(count * dtype.itemsize), dtype)
    return content, storages
