from paddle_chner.experiments.trials import choose_models, plan_trials, run_trial
from paddle_chner.training.recording import Options


def names(models, **overrides):
    settings = {key.replace("__", "."): value for key, value in overrides.items()}
    return [model.name for model in choose_models(models, "weibo", settings)]


def test_names_carry_the_encoder_and_the_overrides():
    three = ["bigru-crf", "plain", "joint"]
    assert names(three) == ["bigru-crf", "ernie", "ernie-joint"]
    assert names(three, encoder__name="bert-base-chinese") == ["bigru-crf", "bert", "bert-joint"]
    assert names(three, train__epochs=6) == ["bigru-crf+train.epochs=6", "ernie", "ernie-joint"]
    assert names(["bigru-crf"], encoder__name="bert-base-chinese") == ["bigru-crf"]


def test_an_override_does_not_give_the_baseline_the_part_under_test():
    assert names(["plain", "joint"], joint__class_edges=[1, 3]) == [
        "ernie",
        "ernie-joint+joint.class_edges=1,3",
    ]
    assert names(["bilstm-crf", "glynn"], glyphs__font="/fonts/Kai.ttf") == [
        "bert-bilstm-crf",
        "bert-glynn+glyphs.font=Kai",
    ]


def test_more_epochs_branch_from_a_kept_run(sample, tmp_path, tiny_encoder):
    def run(epochs, seeds):
        overrides = {"train.epochs": epochs, "encoder.name": str(tiny_encoder)}
        trials = plan_trials(choose_models(["joint"], "sample", overrides), seeds, tmp_path)
        return [run_trial(t, sample, Options(keep_optimizer=True))["epochs"] for t in trials]

    (first, second), [longer] = run(2, seeds=2), run(3, seeds=1)
    assert first[0]["loss"] != second[0]["loss"]
    assert (longer[:2], len(longer)) == (first, 3)  # the same seconds: not trained again
    assert run(2, seeds=1) == [first]
