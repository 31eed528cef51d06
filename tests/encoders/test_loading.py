import json
import os
import pickle
import shutil
import socket

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from paddle_chner.encoders import catalogue
from paddle_chner.encoders.pickles import load_pickled_arrays
from paddle_chner.encoders.pretrained import load_pretrained
from paddle_chner.encoders.sources import short_name
from paddle_chner.errors import ChnerError
from tests.support import ROOT, chner

FIXTURES = ROOT / "tests" / "fixtures"


@pytest.fixture
def folder(tmp_path, tiny_encoder):
    return shutil.copytree(tiny_encoder, tmp_path / "encoder")


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model_type": "xlnet"}, "not a supported encoder: model_type.*'xlnet'"),
        ({"hidden_act": "swish"}, "not a supported encoder: hidden_act"),
        ({"position_embedding_type": "relative_key"}, "position_embedding_type"),
        ({"num_hidden_layers": 5}, "lacks the weight encoder.layers.4.self_attn.q_proj.weight"),
        ({"num_hidden_layers": 3}, "holds encoder.layers.3"),
        ({"use_task_id": True}, "lacks the weight embeddings.task_type_embeddings.weight"),
        ({"intermediate_size": 40}, r"config says \(32, 40\)"),
        ({"vocab_size": 10}, "belongs to another model"),
    ],
)
def test_a_config_that_does_not_fit_is_an_error(folder, changes, message):
    edit_config(folder, **changes)
    with pytest.raises(ChnerError, match=message):
        load_pretrained(str(folder))


def test_a_missing_layer_norm_is_an_error(folder):
    weights = load_pickled_arrays(folder / "model_state.pdparams")
    del weights["encoder.layers.1.norm2.bias"]
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(ChnerError, match=r"lacks the weight encoder\.layers\.1\.norm2\.bias"):
        load_pretrained(str(folder))


def test_older_paddlenlp_configs(folder, tiny_encoder):
    config = json.loads((folder / "config.json").read_text())
    del config["model_type"]
    legacy = {
        "init_class": "ErnieForMaskedLM",
        "init_args": [config | {"init_class": "ErnieModel"}],
    }
    (folder / "config.json").unlink()
    (folder / "model_config.json").write_text(json.dumps(legacy))
    assert load_pretrained(str(folder)).checksum() == load_pretrained(str(tiny_encoder)).checksum()


@pytest.mark.parametrize("name", ["model_state.pdparams", "pytorch_model.bin"])
def test_a_checkpoint_cannot_run_code(folder, name):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(folder / "ran"),)

    (folder / "model_state.pdparams").unlink()
    (folder / name).write_bytes(pickle.dumps({"weight": Trap()}))
    with pytest.raises(ChnerError, match="only arrays are loaded"):
        load_pretrained(str(folder))
    assert not (folder / "ran").exists()


def test_a_truncated_checkpoint(folder):
    path = folder / "model_state.pdparams"
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(ChnerError, match="cannot read the weights"):
        load_pretrained(str(folder))


@pytest.mark.parametrize("name", ["zip.bin", "stream.bin"])
def test_pytorchs_two_file_formats(name):
    ours, expected = (
        load_pickled_arrays(FIXTURES / "torch" / name),
        load_file(FIXTURES / "torch" / "same.safetensors"),
    )
    assert ours.keys() == expected.keys()
    for key, array in expected.items():
        np.testing.assert_array_equal(ours[key], array, strict=True)


def test_no_folder_can_pass_for_ernie(tmp_path):
    names = [
        "ernie-1.0",
        "bert-base-chinese",
        "ernie-3.0-base-zh",
        "hfl/rbt3",
        str(tmp_path / "ernie"),
    ]
    assert [*map(short_name, names)] == [
        "ernie",
        "bert",
        "ernie-3.0-base-zh",
        "hfl-rbt3",
        "local-ernie",
    ]


def test_the_catalogue_knows_ernie_and_uses_only_https():
    ernie = catalogue.look_up("ernie-1.0")
    assert (ernie.config["hidden_act"], ernie.config["vocab_size"]) == ("relu", 18000)
    urls = [*ernie.files.values(), *catalogue.look_up("bert-wwm-chinese").files.values()]
    assert all(url.startswith("https://") for url in urls)
    with pytest.raises(ChnerError, match=r"did you mean 'ernie-1\.0'"):
        catalogue.look_up("ernie1.0")


def test_a_catalogued_encoder_is_downloaded_once(server, tiny_encoder, tmp_path, monkeypatch):
    files = {tmp_path / name: server.url + name for name in ("vocab.txt", "model_state.pdparams")}
    config = json.loads((tiny_encoder / "config.json").read_text())
    monkeypatch.setattr(catalogue, "look_up", lambda _: catalogue.Entry(config, files))
    with pytest.raises(
        ChnerError, match=r"(?s)cannot fetch ernie-1\.0.*as .*vocab\.txt.*bert-base"
    ):
        load_pretrained("ernie-1.0")
    shutil.copytree(tiny_encoder, server.folder, dirs_exist_ok=True)
    downloaded = load_pretrained("ernie-1.0").checksum()
    shutil.rmtree(server.folder)
    assert downloaded == load_pretrained("ernie-1.0").checksum()
    assert downloaded == load_pretrained(str(tiny_encoder)).checksum()


def test_an_unreachable_hub_says_what_to_do(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
            "HF_HOME": str(tmp_path),
        }
        answer = chner(
            "joint",
            "--dataset",
            "sample",
            "--encoder",
            "some/model",
            cwd=tmp_path,
            env=os.environ | hub,
        )
    assert answer.returncode == 2
    assert "cannot fetch some/model" in answer.stderr
    assert "--encoder FOLDER" in answer.stderr
    assert not (tmp_path / "runs").exists()
