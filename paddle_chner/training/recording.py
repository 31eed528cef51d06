"""Running the loop while keeping a run's metrics.json and VisualDL log up to date."""

from dataclasses import dataclass

from paddle_chner.config import TrainSettings
from paddle_chner.runs import Metrics, Run
from paddle_chner.training.board import Board
from paddle_chner.training.history import History
from paddle_chner.training.loop import Task, fit


@dataclass(frozen=True)
class Options:
    """How a run is carried out. None of this is part of its recipe."""

    device: str = "auto"
    keep_optimizer: bool = False
    checkpoint_seconds: float = 180


def fit_and_record(
    task: Task, settings: TrainSettings, run: Run, metrics: Metrics, board: Board, options: Options
) -> None:
    def report(history: History) -> None:
        board.catch_up(history)
        if len(history.epochs) != len(metrics["epochs"]):
            best = history.best_epoch if history.epochs else None
            metrics.update(epochs=list(history.epochs), best_epoch=best)
            run.write_metrics(metrics)

    report(fit(task, settings, run.checkpoint, report, options.checkpoint_seconds))
