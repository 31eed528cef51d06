"""Running the loop while keeping a run's metrics.json and VisualDL log up to date."""

from dataclasses import dataclass

from paddle_chner.config import TrainSettings
from paddle_chner.runs import Metrics, Run
from paddle_chner.training.board import Board
from paddle_chner.training.history import History
from paddle_chner.training.loop import Task, fit
from paddle_chner.training.team import ALONE, Team


@dataclass(frozen=True)
class Options:
    """How a run is carried out. None of this is part of its recipe."""

    device: str = "auto"
    keep_optimizer: bool = False
    checkpoint_seconds: float = 180
    pause_after_epoch: int | None = None  # leaves the run unfinished, so that two can take turns
    split_batches: bool = True  # between the workers of paddle.distributed.launch, if any


def fit_and_record(
    task: Task,
    settings: TrainSettings,
    run: Run,
    metrics: Metrics,
    board: Board,
    options: Options,
    team: Team = ALONE,
) -> bool:
    """Returns whether the training is complete."""

    def report(history: History) -> None:
        board.catch_up(history)
        if len(history.epochs) != len(metrics["epochs"]):
            best = history.best_epoch if history.epochs else None
            metrics.update(epochs=list(history.epochs), best_epoch=best)
            run.write_metrics(metrics)

    seconds, pause = options.checkpoint_seconds, options.pause_after_epoch
    history = fit(task, settings, run.checkpoint, report, seconds, team, pause)
    report(history)
    return len(history.epochs) == settings.epochs or history.stalled(settings.patience)
