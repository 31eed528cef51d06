import json
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from PIL import Image
from visualdl import LogReader

import paddle_chner
from paddle_chner.cli import main
from paddle_chner.data.corpora import SAMPLE
from tests.support import CHNER, chner

TEST = SAMPLE / "test.jsonl"


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        assert main([str(argument) for argument in arguments]) == status
        output = capsys.readouterr()
        return output.err if status else output.out

    return run


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_from_a_doccano_export_to_scores(run, tmp_path):
    export, model = tmp_path / "export.jsonl", tmp_path / "model"
    run("convert", SAMPLE / "train.jsonl", "--to", "doccano", "--out", export)
    audit = json.loads(run("inspect", export, TEST, "--json"))
    assert [file["sentences"] for file in audit.values()] == [240, 50]
    assert "label PER" in run("inspect", export, TEST)
    assert "Kept epoch" in run(
        "train", "bigru-crf", "--train", export, "--out", model, "-o", "train.epochs=10"
    )
    run("predict", model, TEST, "--out", tmp_path / "found.jsonl")
    direct = json.loads(run("evaluate", "--gold", TEST, "--model", model, "--json"))
    from_file = json.loads(
        run("evaluate", "--gold", TEST, "--pred", tmp_path / "found.jsonl", "--json")
    )
    assert direct["f1"] == from_file["f1"] > 25
    assert direct["seen"]["recall"] > direct["unseen"]["recall"]
    assert "Boundary errors" in run("evaluate", "--gold", TEST, "--model", model)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_predict_keeps_a_files_lines(run, trained, tmp_path, encoding):
    lines = ["张伟在北京工作。", "", " 他去了上海。"]
    (tmp_path / "in.txt").write_bytes("\r\n".join(lines).encode(encoding))
    assert [r["text"] for r in records(run("predict", trained, tmp_path / "in.txt"))] == lines
    [whole] = records(run("predict", trained, tmp_path / "in.txt", "--format", "document"))
    assert whole["text"] == "\r\n".join(lines)


@pytest.mark.parametrize(
    "layout", [lambda r: json.dumps(r) + "\n", lambda r: json.dumps([r], indent=1)]
)
def test_other_fields_pass_through(run, trained, tmp_path, layout):
    record = {"id": 7, "text": "张伟在北京", "meta": {"a": [1]}, "label": [[0, 2, "PER"]]}
    (tmp_path / "in.json").write_text(layout(record))
    [answer] = records(run("predict", trained, tmp_path / "in.json"))
    assert isinstance(answer.pop("entities"), list)
    assert answer == record


def test_predict_reads_and_writes_columns(run, trained, tmp_path, sample):
    run("convert", TEST, "--to", "bmes", "--out", tmp_path / "gold")
    run("predict", trained, tmp_path / "gold", "--to", "conll", "--out", tmp_path / "found")
    found = paddle_chner.evaluate(TEST, predictions=tmp_path / "found")
    assert found["f1"] == paddle_chner.evaluate(TEST, model=trained)["f1"]


def test_a_pipe_is_answered_line_by_line(trained):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*CHNER, "predict", trained], **pipes) as process:
        for text in ("张伟在北京", "他去了上海"):
            print(text, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["text"] == text
    assert process.returncode == 0


def test_text_stays_text_in_a_page_and_in_a_terminal(run, trained, sample):
    text = f"<script>alert(1)</script>&amp;\x1b[2J{sample.train[0].text}{sample.train[1].text}"

    class Page(HTMLParser):
        tags, content = (), ""

        def handle_starttag(self, tag, _):
            self.tags += (tag,)

        def handle_data(self, data):
            self.content += data * ("p" in self.tags)

    page = Page()
    page.feed(run("predict", trained, "--text", text, "--to", "html"))
    assert set(page.tags) == {"html", "meta", "title", "style", "p", "mark"}
    assert page.content == text + "\n"
    assert "\x1b[2J" not in run("predict", trained, "--text", text, "--to", "terminal")


def test_output_never_replaces_the_input(run, tmp_path):
    (path := tmp_path / "a.jsonl").write_bytes(TEST.read_bytes())
    assert "is the input file" in run("convert", path, "--to", "bio", "--out", path, status=2)
    assert path.read_bytes() == TEST.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["inspect", "nowhere.txt"], "nowhere.txt does not exist"),
        (["convert", TEST, "--to", "xml"], "choose from jsonl"),
        (["convert", TEST, "--encoding", "klingon"], "klingon"),
        (["predict", "nowhere", "--text", "好"], "no model in nowhere"),
        (["joint", "--dataset", "wiebo"], "no corpus named 'wiebo'"),
        (["joint", "--models", "jiont"], "did you mean 'joint'"),
        (["joint", "--dataset", "sample", "--device", "tpu"], "not available"),
        (["board", "nowhere"], "no runs"),
    ],
)
def test_a_mistake_is_one_message(run, arguments, message):
    assert message in run(*arguments, status=2)


@pytest.mark.parametrize(
    "arguments",
    [["inspect", TEST], ["convert", TEST], ["evaluate", "--gold", TEST, "--pred", TEST], ["cache"]],
)
def test_commands_without_a_model_never_import_paddle(arguments):
    check = "import sys, paddle_chner.cli as c; sys.exit(c.main() or 'paddle' in sys.modules)"
    subprocess.run([sys.executable, "-c", check, *arguments], check=True, capture_output=True)


def test_doctor_notices_an_idle_gpu(run, tmp_path, monkeypatch):
    (tool := tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'Tesla V100'\n")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    output = run("doctor")
    assert "GFLOP/s" in output
    assert "Tesla V100 sits idle" in output


def test_the_users_thread_count_is_respected(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert "threads       1\n" in chner("doctor").stdout


def test_glyph_pictures_reconstructions_and_embeddings(run, tiny_encoder, tmp_path):
    quick = ["--encoder", tiny_encoder, "-o", "glyphs.autoencoder_epochs=1"]
    weights = run("autoencoder", "--out", tmp_path / "autoencoder", *quick).strip()
    table = run(
        "glyph",
        "--dataset",
        "sample",
        "--models",
        "glynn",
        "--out",
        tmp_path,
        *quick,
        "-o",
        "train.epochs=1",
    )
    [model] = tmp_path.glob("sample/*/seed-1")
    assert "local-tiny-glynn glyphs.autoencoder_epochs=1" in table
    assert 2.1e6 < (tmp_path / weights).stat().st_size < 2.2e6
    for folder, kind in ((tmp_path / "autoencoder", "image"), (model, "embeddings")):
        assert kind in LogReader(file_path=str(next(folder.glob("vdlrecords*")))).get_tags()

    run("draw", "北龘a", "--out", tmp_path / "a.png", "--encoder", tiny_encoder)
    run("draw", "北龘a", "--out", tmp_path / "b.png", "--model", model)
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()
    sheet = Image.open(tmp_path / "a.png")
    cells = [sheet.crop((x, 2, x + 64, 66)).getextrema() for x in (2, 68, 134)]
    assert cells == [(0, 255), (0, 0), (255, 255)]
