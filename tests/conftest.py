import os
from pathlib import Path

import pytest
from hypothesis import settings

from paddle_chner import runtime
from paddle_chner.data.corpora import load_corpus
from tests.support import write_paddlenlp_encoder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
runtime.start("cpu")


@pytest.fixture(scope="session")
def corpora():
    """The public corpora, which the repository does not hold."""
    if not os.environ.get("CHNER_DATA"):
        pytest.skip("set CHNER_DATA to a folder of the public corpora")
    return Path(os.environ["CHNER_DATA"])


@pytest.fixture(scope="session")
def references():
    """Other people's files: see docs/development.md."""
    if not os.environ.get("CHNER_REFERENCES"):
        pytest.skip("set CHNER_REFERENCES to a folder with reference/ and formats/")
    return Path(os.environ["CHNER_REFERENCES"])


@pytest.fixture(scope="session")
def sample():
    return load_corpus("sample")


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, sample):
    """A tiny ERNIE with random weights, written by PaddleNLP."""
    folder = tmp_path_factory.mktemp("encoders") / "tiny"
    characters = sorted({character for s in sample.train for character in s.text.lower()})
    write_paddlenlp_encoder(folder, ["[PAD]", "[CLS]", "[SEP]", "[UNK]", *characters])
    return folder
