"""A recognizer over a saved Paddle model."""

from pathlib import Path

import numpy as np

from paddle_chner import runtime
from paddle_chner.data.batch import Batch
from paddle_chner.inference.recognizer import Recognizer
from paddle_chner.models.saving import load_model
from paddle_chner.models.tagger import Tagger
from paddle_chner.runtime import paddle


def load_tagger(model: Path, device: str) -> Tagger:
    runtime.start(device)
    return load_model(model)


def recognizer_of(tagger: Tagger) -> Recognizer:
    def score(batch: Batch) -> np.ndarray:
        with paddle.no_grad():
            return tagger(batch).tags.numpy()

    return Recognizer.of(tagger.blueprint, score, tagger.transitions())
