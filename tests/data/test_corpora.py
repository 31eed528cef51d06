import hashlib
import shutil
import socket
import time
from collections import Counter

import numpy as np
import pytest

from paddle_chner import download
from paddle_chner.config import load_recipe
from paddle_chner.data import corpora as registry
from paddle_chner.data.corpora import SAMPLE, Source, Split, load_corpus
from paddle_chner.data.corpus import hold_out
from paddle_chner.data.examples import sentence_classes
from paddle_chner.data.sentence import Sentence, checksum
from paddle_chner.errors import ChnerError


def counts(sentences):
    return len(sentences), sum(len(sentence.entities) for sentence in sentences)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("weibo", [(1350, 1895), (270, 389), (270, 418)]),
        ("weibo-nam", [(1350, 1022), (270, 169), (270, 218)]),
        ("resume", [(3821, 13440), (463, 1497), (477, 1630)]),
        ("msra", [(20864, 33992), (2318, 3819), (4636, 7707)]),
    ],
)
def test_published_counts(corpora, name, expected):
    corpus = load_corpus(name, corpora)
    assert [counts(split) for split in (corpus.train, corpus.dev, corpus.test)] == expected


@pytest.mark.parametrize(
    ("name", "train", "test"),
    [("msra-sighan", (46364, 74703), (4365, 6181)), ("cluener", (10748, 23971), (1343, 3072))],
)
def test_dev_comes_out_of_train_where_there_is_none(corpora, name, train, test):
    corpus = load_corpus(name, corpora)
    assert (counts([*corpus.train, *corpus.dev]), counts(corpus.test)) == (train, test)
    assert len(corpus.dev) == pytest.approx(train[0] / 10, rel=0.05)


@pytest.mark.parametrize(
    ("name", "table_3"),
    [
        ("weibo", [[612, 738], [123, 147], [107, 163]]),
        ("msra", [[8153, 8008, 4703], [918, 860, 540], [1832, 1699, 1105]]),  # printed as 4073
    ],
)
def test_sentence_classes_are_those_of_table_3(corpora, name, table_3):
    corpus, edges = load_corpus(name, corpora), load_recipe("joint", name).joint.class_edges
    for split, expected in zip((corpus.train, corpus.dev, corpus.test), table_3, strict=True):
        classes = sentence_classes([len(sentence.entities) for sentence in split], edges)
        assert np.bincount(classes).tolist() == expected


def test_msra_labels_are_those_of_table_1(corpora):
    labels = Counter(e.label for s in load_corpus("msra", corpora).train for e in s.entities)
    assert labels == {"PER": 8144, "ORG": 9277, "LOC": 16571}


def test_the_sample_has_no_text_twice(sample):
    texts = [
        sentence.text for split in (sample.train, sample.dev, sample.test) for sentence in split
    ]
    assert len(set(texts)) == len(texts) >= 300


def test_copies_of_a_text_are_held_out_together():
    train, dev = hold_out([Sentence(str(number % 50)) for number in range(150)])
    assert (len(train), len(dev)) == (135, 15)
    assert not set(train) & set(dev)


@pytest.fixture
def served(server, monkeypatch, sample):
    """`resume` stands for the sample, on a local server."""
    splits = []
    for name in ("train", "dev", "test"):
        path = shutil.copy(SAMPLE / f"{name}.jsonl", server.folder / name)
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        splits.append(Split(name, digest, checksum(getattr(sample, name))))
    monkeypatch.setattr(registry, "HOST", server.url)
    monkeypatch.setitem(registry.SOURCES, "resume", Source("resume", "", *splits))
    return server


def test_a_corpus_is_downloaded_once(served, tmp_path, sample):
    assert load_corpus("resume", tmp_path).train == sample.train
    shutil.rmtree(served.folder)
    assert load_corpus("resume", tmp_path).test == sample.test


def test_a_cut_off_download_leaves_no_file(served, tmp_path):
    whole = (served.folder / "train").read_bytes()
    (served.folder / "train").write_bytes(whole[:1000])
    with pytest.raises(ChnerError, match="SHA256"):
        load_corpus("resume", tmp_path)
    assert not list((tmp_path / "resume").iterdir())


def test_a_local_copy_may_differ_in_newlines_but_not_in_content(served, tmp_path, sample):
    load_corpus("resume", tmp_path)
    path = tmp_path / "resume" / "dev"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_corpus("resume", tmp_path).dev == sample.dev
    edited = path.read_bytes().replace(b"LOC", b"ORG", 1)
    path.write_bytes(edited)
    with pytest.raises(ChnerError, match="differs from the published corpus"):
        load_corpus("resume", tmp_path)
    assert path.read_bytes() == edited


def test_a_silent_host_is_given_up_on(monkeypatch, tmp_path):
    monkeypatch.setattr(download, "PATIENCE_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setattr(registry, "HOST", f"http://127.0.0.1:{silent.getsockname()[1]}/")
        with pytest.raises(ChnerError, match=r"(?s)Put weiboNER.*--data-dir"):
            load_corpus("weibo", tmp_path)


def test_the_deadline_holds_even_if_the_request_never_times_out(monkeypatch):
    monkeypatch.setattr(download, "PATIENCE_SECONDS", 0.05)
    with pytest.raises(TimeoutError):
        download.promptly(lambda: time.sleep(5))


ONTONOTES = """#begin document (nw/x); part 000
nw/x 0 0 {name}   NR (TOP(IP(NP*) - - - - (PERSON) (ARG0*) -
nw/x 0 1 访问     VV (VP*         - - - - *        (V*)    -
nw/x 0 2 北京     NR (NP*         - - - - (ORG*    *       -
nw/x 0 3 大学     NN *))))        - - - - *)       *       -

#end document
"""


def test_ontonotes_is_read_from_the_users_folders(tmp_path):
    with pytest.raises(ChnerError, match="licensed by the LDC"):
        load_corpus("ontonotes", tmp_path)
    for split, name in {"train": "张三", "development": "李四", "test": "王五"}.items():
        for language, kind in [("chinese", "gold"), ("chinese", "auto"), ("english", "gold")]:
            folder = tmp_path / "ontonotes/v4/data" / split / "data" / language / "nw"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"x.v4_{kind}_conll").write_text(ONTONOTES.format(name=name), "utf-8")
    corpus = load_corpus("ontonotes", tmp_path)
    assert corpus.dev == [Sentence("李四访问北京大学", ((0, 2, "PERSON"), (4, 8, "ORG")))]
    assert [s.text[:2] for s in (*corpus.train, *corpus.test)] == ["张三", "王五"]
