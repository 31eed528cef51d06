"""The output of an encoder's frozen layers, computed once and then mapped from disk.

A file is named after the weights and the text, and appears only when it is whole, so a stale or
half-written one is never read.
"""

import hashlib
import json
import shutil
from collections.abc import Sequence
from pathlib import Path

import filelock
import numpy as np
import paddle

from paddle_chner import cache
from paddle_chner.data.batch import Batch, chunks
from paddle_chner.data.vocabulary import Vocabulary
from paddle_chner.models.encoder import Encoder
from paddle_chner.progress import log, progress_bar
from paddle_chner.storage import replacing

_SPARE_BYTES = 3 * 2**30  # left free for checkpoints and models
_CHARACTERS_AT_ONCE = 2048


def cached_features(
    encoder: Encoder, vocabulary: Vocabulary, texts: Sequence[str], encoder_checksum: str
) -> list[np.ndarray] | None:
    """Each text's `frozen_output`, or None if the disk is too small."""
    whole = Batch.pack(texts, vocabulary)
    rows, widths = zip(*(encoder.frozen_shape(len(text)) for text in texts), strict=True)
    part = encoder.width if encoder.settings.frozen else f"{encoder.frozen_layers} layers"
    key = hashlib.sha256(json.dumps([encoder_checksum, part]).encode())
    key.update(whole.ids.tobytes() + whole.lengths.tobytes())
    path = cache.folder("features") / f"{key.hexdigest()[:32]}.float32"
    size = 4 * sum(rows) * widths[0]
    path.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(path.with_suffix(".lock")):  # another run may be writing the same
        if not path.exists() or path.stat().st_size != size:
            if shutil.disk_usage(path.parent).free < size + _SPARE_BYTES:
                log.warning(
                    "%s has no room for %.1f GB of features, so the encoder will run every epoch. "
                    "See `chner cache`, or set CHNER_CACHE to a larger disk.",
                    *(path.parent, size / 1e9),
                )
                return None
            _write(path, encoder, vocabulary, texts)
        mapped = np.memmap(path, np.float32, "r", shape=(sum(rows), widths[0]))
    return np.split(np.asarray(mapped), np.cumsum(rows)[:-1])


def _write(path: Path, encoder: Encoder, vocabulary: Vocabulary, texts: Sequence[str]) -> None:
    bar = progress_bar("encoding", sum(map(len, texts)))
    with bar, replacing(path) as draft, draft.open("wb") as file:
        for chunk in chunks(texts, len, _CHARACTERS_AT_ONCE):
            with paddle.no_grad():
                file.write(encoder.frozen_output(Batch.pack(chunk, vocabulary)).data)
            bar.update(sum(map(len, chunk)))
