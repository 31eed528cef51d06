import functools
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

import paddle_chner
from paddle_chner import runtime, threads
from paddle_chner.data.corpora import load_corpus
from paddle_chner.models.ops.cpu import sharing
from paddle_chner.progress import log
from tests.support import ROOT, write_paddlenlp_encoder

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


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHNER_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("PYTHONPATH", str(ROOT))
        yield


@pytest.fixture(scope="session")
def trained(tmp_path_factory, tiny_encoder, sample):
    """The folder of a finished run of the joint recipe, on the tiny encoder."""
    folder = tmp_path_factory.mktemp("runs") / "joint"
    overrides = {"train.epochs": 8, "train.learning_rate": 5e-3, "train.batch_size": 16}
    splits = sample.train, sample.dev, sample.test
    paddle_chner.train("joint", *splits, out=folder, encoder=tiny_encoder, overrides=overrides)
    return folder


@pytest.fixture(autouse=True)
def library_logging():
    """Undo what calling the command line in this process does to the logger."""
    yield
    log.handlers, log.propagate = [], True


@pytest.fixture
def many_threads(monkeypatch):
    """Six threads on any machine, which share out even the smallest array."""
    with ThreadPoolExecutor(5) as pool:
        monkeypatch.setattr(threads, "count", lambda: 6)
        monkeypatch.setattr(threads, "_pool", lambda: pool)
        monkeypatch.setattr(sharing, "_FEWEST_VALUES", 1)
        monkeypatch.setattr(sharing, "_FEWEST_PRODUCTS", 1)
        yield


@pytest.fixture
def server(tmp_path_factory):
    """Serves `server.folder` at `server.url`, on loopback."""
    folder = tmp_path_factory.mktemp("served")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield SimpleNamespace(folder=folder, url=f"http://127.0.0.1:{httpd.server_port}/")
        httpd.shutdown()
