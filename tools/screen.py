"""Try a recipe on a corpus's dev set, with the test set put out of reach.

python -m tools.screen fast --dataset weibo --encoder bert-base-chinese -o head.kind=span
"""

import argparse
from dataclasses import replace
from pathlib import Path

from paddle_chner.cli import arguments
from paddle_chner.data.corpora import load_corpus
from paddle_chner.experiments.trials import make_model, plan_trials, run_trial
from paddle_chner.runs import kept_epoch
from paddle_chner.training.recording import Options


def main() -> None:
    parser = argparse.ArgumentParser(description="Try a recipe on dev alone.")
    parser.add_argument("recipe")
    parser.add_argument("--dataset", default="weibo")
    arguments.add_slice(parser)
    arguments.add_trials(parser, seeds=1)
    arguments.add_training(parser)
    parser.set_defaults(out=Path("runs", "screening"))
    options = parser.parse_args()
    corpus = load_corpus(options.dataset, options.data_dir).first(options.sentences)
    corpus = replace(corpus, test=())
    model = make_model(options.recipe, options.dataset, arguments.overrides(options))
    for trial in plan_trials([replace(model, dataset=corpus.name)], options.seeds, options.out):
        run = run_trial(trial, corpus, Options(**arguments.training_options(options)))
        print(f"{trial.folder}: dev F1 {kept_epoch(run)['dev']['f1']:.2f}")


if __name__ == "__main__":
    main()
