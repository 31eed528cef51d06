import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import paddle_chner
from paddle_chner.data.corpora import load_corpus
from paddle_chner.data.formats import read_bytes
from paddle_chner.data.formats.writers import WRITERS, render
from paddle_chner.data.sentence import Sentence, Span
from paddle_chner.errors import ChnerError
from tests.strategies import AWKWARD, sentences

EXPECTED = [Sentence("张三在北京", (Span(0, 2, "PER"), Span(3, 5, "LOC"))), Sentence("好")]


def json_lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def columns(template, tags="B-PER I-PER O B-LOC I-LOC"):
    rows = [
        template.format(c, t, i)
        for i, (c, t) in enumerate(zip("张三在北京", tags.split(), strict=True))
    ]
    return "\n".join([*rows, "", template.format("好", "O", 0), ""])


REGIONS = [
    {"start": 0, "end": 2, "text": "张三", "labels": ["PER"]},
    {"start": 3, "end": 5, "text": "北京", "labels": ["LOC"]},
]
TRIPLES = [[3, 5, "LOC"], [0, 2, "PER"]]
FILES = {
    "bio": columns("{} {}"),
    "bmes": columns("{}\t{}", "B-PER E-PER O B-LOC E-LOC"),
    "bilou": columns("{}   {} ", "B-PER L-PER O B-LOC L-LOC"),
    "underscores": columns("{} {}", "B_PER I_PER O B_LOC I_LOC"),
    "columns before": "-DOCSTART- -X- O O\n\n" + columns("{} NR B-NP {}"),
    "columns after": columns("{}\t{}\t0.9"),
    "numbered": "# text = 张三在北京\n" + columns("{2}\t{0}\t{1}"),
    "weibo": columns("{0}{2}\t{1}"),
    "words": "张三 B-PER\n在 O\n北京 S-LOC\n\n好 O\n",
    "tsv": "text_a\tlabel\n张\2三\2在\2北\2京\tB-PER\2I-PER\2O\2B-LOC\2I-LOC\n好\tO\n",
    "tsv with ids": "0\t张 三 在 北 京\tB-PER I-PER O B-LOC I-LOC\n1\t好\tO\n",
    "tsv with more columns": "Label \ttext\tby\nB-PER O B-LOC\t张三 在 北京\tme\nO\t好\tme\n",
    "offsets as floats": json_lines(
        {"text": "张三在北京", "label": [[0.0, 2.0, "PER "], ["3", "5", "LOC"]]},
        {"text": "好", "label": None},
    ),
    "word/tag": "张三/nr 在/o 北京/ns \n好/o\n",
    "character/tag": "张/B-PER 三/I-PER 在/O 北/B-LOC 京/I-LOC\n好/O\n",
    "jsonl": json_lines(*(sentence.to_record() for sentence in EXPECTED)),
    "tokens": json_lines(
        {"tokens": ["张三", "在", "北", "京"], "ner_tags": ["B-PER", "O", "B-LOC", "I-LOC"]},
        {"text": ["好"], "labels": ["O"]},
    ),
    "cluener": json_lines(
        {"text": "张三在北京", "label": {"LOC": {"北京": [[3, 4]]}, "PER": {"张三": [[0, 1]]}}},
        {"text": "好", "label": {}},
    ),
    "doccano 1.0": json_lines(
        {"text": "张三在北京", "labels": TRIPLES}, {"text": "好", "labels": []}
    ),
    "doccano 1.3": json_lines(
        {"data": "张三在北京", "label": TRIPLES}, {"data": "好", "label": []}
    ),
    "doccano relations": json_lines(
        {
            "text": "张三在北京",
            "entities": [{"label": x, "start_offset": a, "end_offset": b} for a, b, x in TRIPLES],
        },
        {"text": "好", "entities": [], "relations": []},
    ),
    "label studio": json.dumps(
        [
            {
                "data": {"ner": "张三在北京"},
                "annotations": [{"result": [{"value": r} for r in REGIONS]}],
            },
            {"data": {"ner": "未标"}, "annotations": [{"result": [], "was_cancelled": True}]},
            {"data": {"ner": "好"}, "annotations": [{"result": []}]},
        ],
        indent=1,
    ),
    "label studio, minimal": json.dumps(
        [{"text": "张三在北京", "label": REGIONS}, {"text": "好", "annotation_id": 2}]
    ),
}
SAVINGS = {
    "plain": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "two crs": lambda text: text.replace("\n", "\r\r\n").encode(),
    "gbk": lambda text: text.encode("gbk"),
    "utf-16": lambda text: text.encode("utf-16"),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "blank rows": lambda text: ("\n \n" + text.replace("\n\n", "\n\n\t\n\n") + "\n\n").encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_however_it_was_saved(name):
    for saving, save in SAVINGS.items():
        assert read_bytes(save(FILES[name]), saving) == EXPECTED, saving


@pytest.mark.parametrize("row", [" \tO", "  O", " O", "\tO"])
def test_a_space_can_be_a_token(row):
    data = f"A B-X\n{row}\n北 B-Y\n".encode()
    assert read_bytes(data, "f") == [Sentence("A 北", (Span(0, 1, "X"), Span(2, 3, "Y")))]


def test_latin_words_do_not_run_together_and_digits_do():
    [sentence] = read_bytes("去 O\nNew B-LOC\nYork I-LOC\n第 O\n3 O\n9 O\n街 O\n".encode(), "f")
    assert sentence == Sentence("去New York第39街", (Span(1, 9, "LOC"),))


def test_doccano_counts_an_emoji_twice():
    [sentence] = read_bytes(json_lines({"text": "😀张三", "label": [[2, 4, "PER"]]}).encode(), "f")
    assert sentence.entities == ((1, 3, "PER"),)


def test_a_prediction_is_not_mistaken_for_the_gold_labels_that_it_carries():
    data = json_lines({"text": "张三在北京", "label": TRIPLES, "entities": []}).encode()
    assert read_bytes(data, "f")[0].entities == ()


@pytest.mark.parametrize("saved", ["\n", "\r\n"])
@pytest.mark.parametrize("annotated", ["\n", "\r\n"])
def test_brat_with_either_newline(tmp_path, saved, annotated):
    (tmp_path / "a.txt").write_bytes(f"序{saved}张三在北{saved}京".encode())
    n = len(annotated)
    annotations = [
        f"T1\tPER {1 + n} {3 + n}\t张三",
        "R1\tAt Arg1:T1 Arg2:T2",
        f"T2\tLOC {4 + n} {5 + n};{5 + 2 * n} {6 + 2 * n}\t北 京",
    ]
    (tmp_path / "a.ann").write_text("\n".join(annotations), "gbk")
    expected = [Sentence("序\n张三在北\n京", (Span(2, 4, "PER"), Span(5, 8, "LOC")))]
    assert paddle_chner.read(tmp_path) == paddle_chner.read(tmp_path / "a.ann") == expected


def test_brat_offsets_are_checked_against_the_mention(tmp_path):
    (tmp_path / "a.txt").write_text("张三在北京", "utf-8")
    (tmp_path / "a.ann").write_text("T1\tPER 0 2\t张三\nT2\tLOC 2 4\t北京\n", "utf-8")
    with pytest.raises(ChnerError, match=r"a\.ann:2: offsets 2 to 4 hold '在北', not '北京'"):
        paddle_chner.read(tmp_path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("张 B-PER\n三\n在 O\n", "f:2: expected a token and its tag"),
        ("张 B-PER\n三 I-PER\n\n在 0\n", "f:4: '0' is not a tag"),
        ("text_a\tlabel\n张\2三\2在\tB-PER\2O\n", "f:2: 3 tokens have 2 tags"),
        ("text\tlabel\n张\tB-PER\n三\tI-PER\n", "f:1: 'label' is not a tag"),
        ("张三/nr\n好/o\n在/o 北京\n", "f:3: '北京' is not word/tag"),
        ('{"text": "a", "entities": []}\n\n{"text": "b",\n', "f:3: the record is not valid JSON"),
        ('{"text": "a"}', 'f:1: the record has no "entities"'),
        ('{"text": "a", "entities": [{"start": 0, "end": 2, "label": "X"}]}', "f:1: X at 0 to 2"),
        ('{"text": "a", "entities": [{"start": 0, "label": "X"}]}', "f:1: .* it has no 'end'"),
        ('{"text": "😀a", "label": [[1, 3, "X"]]}', "f:1: .*splits a character"),
        ('{"text": "ab", "label": {"X": {"b": [[0, 0]]}}}', "f:1: offsets 0 to 1 hold 'a'"),
        ('{"tokens": ["a"], "tags": [3]}', "f:1: the tags are numbers"),
        ('{"text": "\\ud83d", "entities": []}', "f:1: .*half of an emoji"),
        ("只是一句话。\n", "f:1: .* is in no format"),
        ("\n", "f holds no annotated text"),
    ],
)
def test_a_broken_record_is_named(content, message):
    with pytest.raises(ChnerError, match=message):
        read_bytes(content.encode(), "f")


def written_and_read(corpus, format, **options):
    return read_bytes("".join(render(corpus, format, **options)).encode(), "f")


@pytest.mark.parametrize("format", WRITERS)
@given(corpus=st.lists(sentences(), min_size=1, max_size=4))
def test_round_trip(format, corpus):
    assert written_and_read(corpus, format) == corpus


@pytest.mark.parametrize("format", ["jsonl", "doccano"])
@given(corpus=st.lists(sentences(AWKWARD + "\n\r\t\2", overlapping=True), min_size=1, max_size=4))
def test_json_holds_overlaps_and_line_breaks(format, corpus):
    assert written_and_read(corpus, format) == corpus


def test_tags_lose_an_overlapping_entity_only_when_told_to(caplog):
    nested = [Sentence("北京\n大学", (Span(0, 2, "LOC"), Span(0, 5, "ORG")))]
    with pytest.raises(ChnerError, match="1 would be lost, such as LOC '北京'"):
        written_and_read(nested, "bio")
    kept = written_and_read(nested, "bio", drop_overlaps=True)
    assert kept == [Sentence("北京 大学", (Span(0, 5, "ORG"),))]
    assert "dropped: 1" in caplog.text
    assert "written as spaces: 1" in caplog.text


@pytest.mark.parametrize("name", FILES)
def test_a_mutated_file_gives_sound_sentences_or_a_message(name):
    draw = random.Random(name)
    insertions = [
        *(bytes([byte]) for byte in b'\t\n /"[]{},:-0\2\xff'),
        b"null",
        b"9e99",
        b"[]",
        b"",
    ]
    refused = 0
    for _ in range(300):
        data = bytearray(FILES[name].encode())
        for _ in range(draw.randint(1, 3)):
            at = draw.randrange(len(data))
            data[at : at + draw.choice([0, 1, 3, 6])] = draw.choice(insertions)
        try:
            for sentence in read_bytes(bytes(data), "f"):
                assert all(0 <= e.start < e.end <= len(sentence.text) for e in sentence.entities)
        except ChnerError:
            refused += 1
    assert refused


def test_ernies_tsv_files_equal_the_msra_columns(references, corpora):
    msra, folder = load_corpus("msra", corpora), references / "formats"
    assert paddle_chner.read(folder / "ernie-header.tsv") == msra.dev
    known = {*msra.train, *msra.dev, *msra.test}
    for name in ("ernie-id-text-label.tsv", "ernie-space-separated.txt"):
        found = paddle_chner.read(folder / name)
        assert len(found) == len((folder / name).read_bytes().splitlines())
        assert known.issuperset(found)


@pytest.mark.parametrize(
    ("name", "text", "label"),
    [("doccano-data-label.jsonl", "data", "label"), ("doccano-old-labels.jsonl", "text", "labels")],
)
def test_real_doccano_exports_against_slices_of_utf_16(references, name, text, label):
    path = references / "formats" / name
    records = map(json.loads, path.read_bytes().splitlines())
    for record, sentence in zip(records, paddle_chner.read(path), strict=True):
        units = record[text].encode("utf-16-le")
        expected = {(units[2 * a : 2 * b].decode("utf-16-le"), x) for a, b, x in record[label]}
        assert {(sentence.text[a:b], x) for a, b, x in sentence.entities} == expected


def test_real_brat_files(references):
    folder = references / "formats" / "brat"
    for document in paddle_chner.read(folder):
        annotations = (folder / f"{document.fields['id']}.ann").read_text("utf-8")
        records = re.split(r"\n(?=[TR*]\d*\t)", annotations.rstrip("\n"))  # a mention may hold \n
        words = [record.split() for record in records if record[0] == "T"]
        expected = {(int(row[2]), row[1], row[-1]) for row in words}  # start, label, last word
        found = {(a, label, document.text[a:b].split()[-1]) for a, b, label in document.entities}
        assert found == expected != set()
