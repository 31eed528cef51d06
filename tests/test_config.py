import pytest

from paddle_chner.config import load_recipe, parse_overrides, shipped_recipes
from paddle_chner.errors import ChnerError


def test_the_joint_recipe_has_the_papers_settings():
    recipe = load_recipe("joint")
    train = recipe.train
    assert (train.batch_size, train.epochs, train.learning_rate, train.weight_decay) == (
        32,
        6,
        5e-5,
        0.01,
    )
    assert recipe.encoder.name == "ernie-1.0"
    assert recipe.differences(load_recipe("plain")) == {"joint.class_edges": None}


def test_the_glyph_recipes_have_the_papers_settings():
    train = load_recipe("glynn-dropout").train
    assert (train.optimizer, train.batch_size, train.epochs, train.weight_decay) == (
        "adafactor",
        8,
        30,
        0.005,
    )
    assert load_recipe("strided", "resume").train.epochs == 20


@pytest.mark.parametrize("name", shipped_recipes())
def test_overrides_change_only_what_they_name(name):
    recipe = load_recipe(name)
    changed = recipe.changed(parse_overrides(["train.learning_rate=3e-4", "train.clip_norm=null"]))
    assert changed.differences(recipe) == {"train.learning_rate": 3e-4, "train.clip_norm": None}


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("train.epoch=1", "unknown key 'epoch'; did you mean 'epochs'"),
        ("trian.epochs=1", "did you mean 'train'"),
        ("train.epochs=0", "train.epochs: Input should be greater than 0"),
        ("train.learning_rate=.nan", "finite"),
        ("train.epochs", "write section.key=value"),
        ("joint.class_edges=[3,1]", "must rise"),
        ("head.kind=crf", "decoded by Viterbi"),
        ("embedding.size=8", "either an encoder or an embedding"),
    ],
)
def test_a_bad_override_is_explained(override, message):
    with pytest.raises(ChnerError, match=message):
        load_recipe("joint").changed(parse_overrides([override]))


def test_a_file_extends_another(tmp_path):
    (tmp_path / "a.yaml").write_text("extends: joint\ntrain: {epochs: 2}\n")
    (tmp_path / "b.yaml").write_text("extends: a.yaml\ntrain: {seed: 9}\n")
    recipe = load_recipe(str(tmp_path / "b.yaml"))
    assert recipe.differences(load_recipe("joint")) == {"train.epochs": 2, "train.seed": 9}
    (tmp_path / "a.yaml").write_text("extends: b.yaml\n")
    with pytest.raises(ChnerError, match="extends itself"):
        load_recipe(str(tmp_path / "b.yaml"))


def test_a_recipe_cannot_run_code(tmp_path):
    (tmp_path / "r.yaml").write_text(f"train: !!python/object/apply:os.mkdir ['{tmp_path}/ran']")
    with pytest.raises(ChnerError, match="not plain YAML"):
        load_recipe(str(tmp_path / "r.yaml"))
    assert not (tmp_path / "ran").exists()
