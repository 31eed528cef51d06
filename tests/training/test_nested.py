"""A generated corpus in which every university holds the name of its city."""

import json
import random
import re

import pytest

import paddle_chner
from paddle_chner import Sentence
from paddle_chner.cli import main

CITIES = ["北京", "上海", "南京", "武汉", "厦门", "哈尔滨", "乌鲁木齐", "西安"]
SCHOOLS = ["大学", "理工大学", "师范学院", "医科大学"]
FILLERS = ["他昨天去了", "我们离开", "她很喜欢", "随后访问了", "明年还要回到", "听说过"]
SETTINGS = {"train.epochs": 12, "train.batch_size": 16, "head.dropout": 0, "context.dropout": 0}


def generate(count, seed):
    draw = random.Random(seed)
    for _ in range(count):
        text, entities = "", []
        for _ in range(draw.randint(1, 3)):
            text += draw.choice(FILLERS)
            start = len(text)
            text += draw.choice(CITIES)
            entities.append((start, len(text), "LOC"))
            if draw.random() < 0.6:
                text += draw.choice(SCHOOLS)
                entities.append((start, len(text), "ORG"))
            text += "，"
        yield Sentence(text, entities)


def train(folder, **overrides):
    splits = [*generate(300, 1)], [*generate(40, 2)], [*generate(100, 3)]
    return paddle_chner.train("bigru-crf", *splits, out=folder, overrides=SETTINGS | overrides)


@pytest.fixture(scope="module")
def span_model(tmp_path_factory):
    train(folder := tmp_path_factory.mktemp("span"), **{"head.kind": "span"})
    return folder


def test_spans_recover_what_tags_cannot(span_model, tmp_path, caplog):
    assert paddle_chner.evaluate([*generate(100, 3)], model=span_model)["f1"] > 99
    tagged = train(tmp_path)["test"]
    assert tagged["labels"]["ORG"]["recall"] > 99
    assert tagged["labels"]["LOC"]["recall"] < 50
    assert "overlapping entities left out" in caplog.text


def test_no_seam_cuts_a_span_in_a_model_or_its_export(span_model, tmp_path):
    text, entities = "", []
    for sentence in generate(150, 4):
        entities += [(a + len(text), b + len(text), label) for a, b, label in sentence.entities]
        text += sentence.text
    report = paddle_chner.export(span_model, tmp_path, dev=[Sentence(text, entities)])
    assert report["model_f1"] == report["export_f1"] > 99


def test_every_output_shows_nesting_or_refuses(span_model, capsys):
    def predict(style, status=0):
        command = ["predict", str(span_model), "--text", "他昨天去了武汉大学，", "--to", style]
        assert main(command) == status
        return capsys.readouterr().out

    assert [e["text"] for e in json.loads(predict("jsonl"))["entities"]] == ["武汉大学", "武汉"]
    assert re.sub("\x1b.*?m", "", predict("terminal")) == "他昨天去了[[武汉 LOC]大学 ORG]，\n"
    assert re.search("<mark[^>]*ORG[^>]*><mark[^>]*>武汉</mark>大学</mark>", predict("html"))
    assert predict("conll", status=2) == ""


def test_entities_beyond_the_reach_are_counted(tmp_path, caplog):
    train(tmp_path, **{"head.kind": "span", "head.longest_entity": 6, "train.epochs": 1})
    lost = sum(end - start > 6 for s in generate(300, 1) for start, end, _ in s.entities)
    assert f"long entities left out of training: {lost} " in caplog.text
