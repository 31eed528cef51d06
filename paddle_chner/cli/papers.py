"""`chner joint` and `chner glyph`: train a paper's models on a corpus and print its table."""

import argparse
import shlex

from paddle_chner.cli import arguments
from paddle_chner.progress import log

_PAPERS = {
    "joint": ("train ERNIE and ERNIE-Joint, and print the paper's table", ["plain", "joint"]),
    "glyph": (
        "train the glyph models, and print the paper's table",
        ["bilstm-crf", "strided", "glynn"],
    ),
}


def register(commands: arguments.Commands) -> None:
    for paper, (summary, models) in _PAPERS.items():
        parser = arguments.add_command(commands, paper, run, summary)
        parser.set_defaults(paper=paper)
        parser.add_argument(
            "--dataset",
            default="weibo",
            help="weibo (the default), weibo-nam, msra, msra-sighan, resume, cluener, "
            "ontonotes or sample",
        )
        parser.add_argument(
            "--models",
            nargs="+",
            default=models,
            metavar="RECIPE",
            help=f"shipped recipes or YAML files (default: {' '.join(models)})",
        )
        arguments.add_trials(parser, seeds=1)
        arguments.add_training(parser)
        parser.add_argument(
            "--split-batches",
            action="store_true",
            help="under paddle.distributed.launch, all the workers train each run together "
            "(default: each takes runs of its own)",
        )


def run(options: argparse.Namespace) -> None:
    from paddle_chner.data.corpora import load_corpus
    from paddle_chner.experiments.scheduling import work_through
    from paddle_chner.experiments.sheets import render
    from paddle_chner.experiments.specs import table_for
    from paddle_chner.experiments.tables import Result, score_sheet
    from paddle_chner.experiments.trials import Trial, choose_models, plan_trials, run_trial
    from paddle_chner.training.recording import Options

    if (options.paper, options.dataset) == ("glyph", "msra"):
        log.info("The glyph paper's MSRA is the SIGHAN split: using msra-sighan.")
        options.dataset = "msra-sighan"
    models = choose_models(options.models, options.dataset, arguments.overrides(options))
    corpus = load_corpus(options.dataset, options.data_dir)
    training = Options(**arguments.training_options(options), split_batches=options.split_batches)
    trials, finished = plan_trials(models, options.seeds, options.out), {}

    def finish(trial: Trial) -> bool:
        finished[trial.folder] = run_trial(trial, corpus, training)
        return True

    if options.split_batches:  # in step with the other workers, so none may skip ahead
        for trial in trials:
            finish(trial)
    else:
        work_through(trials, finish)
    results = [Result(m.name, [finished[t.folder] for t in trials if t.model is m]) for m in models]
    print(render(score_sheet(table_for(options.paper, corpus.name), results)))
    log.info("\nFor the curves: chner board %s", shlex.quote(str(options.out / corpus.name)))
