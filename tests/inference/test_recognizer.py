import itertools
import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import paddle_chner
from paddle_chner import ChnerError
from paddle_chner.data.vocabulary import Vocabulary
from paddle_chner.decoding.decoder import Decoder
from paddle_chner.inference.recognizer import Recognizer
from tests.strategies import AWKWARD


def rule_recognizer(window):
    """Stands for a model that finds 甲乙* from each character and the one before it."""

    def score(batch):
        scores = []
        for ids in batch.unpack(batch.ids):
            assert len(ids) <= window
            inside = (ids == 2) & (np.append(0, ids[:-1]) > 0)
            scores.append(20 * np.eye(3)[np.where(ids == 1, 1, 2 * inside)])
        return np.concatenate(scores)

    return Recognizer(score, Vocabulary(["[UNK]", "甲", "乙"]), Decoder(["X"]), window)


ENTITY = st.integers(0, 60).map(lambda length: "甲" + "乙" * length)
TEXT = st.lists(ENTITY | st.text(AWKWARD + "\n\r", max_size=30), max_size=12).map("".join)


@given(st.lists(TEXT, max_size=4), st.integers(8, 40))
def test_no_seam_cuts_or_doubles_an_entity(texts, window):
    expected = [
        [(m.start(), m.end(), "X", m[0]) for m in re.finditer("甲乙*", text)] for text in texts
    ]
    assert [[e[:4] for e in entities] for entities in rule_recognizer(window)(texts)] == expected


def test_a_stream_answers_before_its_input_ends():
    endless = itertools.cycle(["甲乙", "", "无"])
    assert [*map(len, itertools.islice(rule_recognizer(8).stream(endless), 4))] == [1, 0, 0, 1]


@pytest.fixture(scope="module")
def ner(trained):
    return paddle_chner.load(trained)


@given(st.text(AWKWARD + "\n\r\0\ud83d李伟上海大学", max_size=200))
def test_offsets_hold_in_any_text(ner, text):
    entities = ner(text)
    assert all(text[e.start : e.end] == e.text != "" and 0 < e.score <= 1 for e in entities)
    assert all(a.end <= b.start for a, b in itertools.pairwise(entities))


def test_threads_get_the_same_answers(ner, sample):
    texts = [sentence.text for sentence in sample.train]
    expected = [ner(text) for text in texts]
    assert any(expected)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ner, texts)) == expected


def test_bytes_are_not_text(ner):
    with pytest.raises(TypeError, match="must be a str"):
        ner([b"abc"])


def edited(**changes):
    return lambda data: json.dumps(json.loads(data) | changes).encode()


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("weights.safetensors", lambda data: data[:-9], "cannot read the weights"),
        ("weights.safetensors", lambda data: b"", "cannot read the weights"),
        ("weights.safetensors", lambda data: data[:-9] + bytes(9), "damaged"),
        ("model.json", lambda data: data[:99], "not JSON"),
        ("model.json", edited(format_version=99), "format 99.*Upgrade"),
        ("model.json", edited(labels=["PER"]), "damaged: it has no head.output.weight of shape"),
        ("model.json", edited(window=0), "damaged: window"),
        ("model.json", edited(tokens=[]), "special tokens"),
    ],
)
def test_a_damaged_model_is_named(trained, tmp_path, file, damage, message):
    folder = shutil.copytree(trained / "model", tmp_path / "model")
    (folder / file).write_bytes(damage((folder / file).read_bytes()))
    with pytest.raises(ChnerError, match=message):
        paddle_chner.load(folder)


def test_a_folder_above_the_run_points_to_it(trained):
    with pytest.raises(ChnerError, match=f"Did you mean {trained}"):
        paddle_chner.load(trained.parent)


def test_spaces_are_trimmed_from_an_entitys_ends_only():
    everything = Recognizer(
        lambda batch: np.tile([0.0, 0, 9], (len(batch.ids), 1)),
        Vocabulary(["[UNK]"]),
        Decoder(["X"]),
        99,
    )
    assert [entity[:4] for entity in everything("\u3000New York\n")] == [(1, 9, "X", "New York")]
    assert everything(" \n") == []


@pytest.mark.parametrize("name", ["北京大学", "北京\n大学"])
def test_an_entity_crosses_a_line_break_only_if_one_did_in_training(tmp_path, name):
    data = [paddle_chner.Sentence(name, [(0, len(name), "ORG")])] * 8
    paddle_chner.train("bigru-crf", data, data, out=tmp_path, overrides={"train.epochs": 5})
    found = [entity.text for entity in paddle_chner.load(tmp_path)("北京\n大学")]
    assert found == ([name] if "\n" in name else ["北京", "大学"])
