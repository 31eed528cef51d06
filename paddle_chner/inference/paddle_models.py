"""A recognizer over a saved Paddle model."""

from pathlib import Path

import numpy as np

from paddle_chner import runtime
from paddle_chner.data.batch import Batch
from paddle_chner.inference.recognizer import Recognizer
from paddle_chner.inference.shared_encoder import SharedEncoder, share_encoder
from paddle_chner.models.saving import load_model
from paddle_chner.models.tagger import Tagger
from paddle_chner.runtime import paddle


def load_tagger(model: Path, device: str) -> Tagger:
    runtime.start(device)
    return load_model(model)


def recognizer_of(tagger: Tagger, encoders: list[SharedEncoder] | None = None) -> Recognizer:
    """Recognizers that are given the same list of `encoders` share those that are equal."""
    shared = None if encoders is None else share_encoder(tagger, encoders)

    def score(batch: Batch) -> np.ndarray:
        with paddle.no_grad():
            return tagger(shared.encoded(batch) if shared else batch).tags.numpy()

    return Recognizer.of(tagger.blueprint, score, tagger.transitions())
