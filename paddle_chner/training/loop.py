"""The training loop.

Each step's order and noise depend only on the seed and the step's number, so a resumed run
repeats an unbroken one with no random state to save.
"""

import math
import signal
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from paddle import Tensor, nn

from paddle_chner import runtime
from paddle_chner.config import TrainSettings
from paddle_chner.data.batch import chunks
from paddle_chner.errors import ChnerError
from paddle_chner.progress import progress_bar
from paddle_chner.training.checkpoint import Checkpoint
from paddle_chner.training.history import Epoch, History, Step, Validation
from paddle_chner.training.optimizers import Optimizer, learning_rate
from paddle_chner.training.signals import Caught
from paddle_chner.training.stopwatch import Stopwatch
from paddle_chner.training.team import ALONE, Team

_ORDER, _NOISE = 1, 2  # separate streams of random numbers; each worker has its own noise


class Task(Protocol):
    model: nn.Layer
    sizes: Sequence[int]  # the characters in each training example

    def losses(self, indices: Sequence[int]) -> Tensor:
        """One for each example or, in a team, for each of this worker's share."""

    def validate(self) -> Validation: ...

    def keep(self) -> None:
        """Save the model: it is the best so far."""


def fit(
    task: Task,
    settings: TrainSettings,
    checkpoint_path: Path,
    report: Callable[[History], None],
    checkpoint_seconds: float,
    team: Team = ALONE,
    pause_after_epoch: int | None = None,
) -> History:
    runtime.keep_freed_memory()
    optimizer = Optimizer(task.model, settings, team)
    warm_up(task, optimizer)
    checkpoint = Checkpoint(checkpoint_path, task.model, optimizer)
    history = checkpoint.resume()
    if history.at_best and team.leads:  # the run may have died between its checkpoint and its model
        task.keep()
    stopwatch, saved_at = Stopwatch(team.size), time.monotonic()
    done = sum(step.characters for step in history.steps)
    bar = progress_bar("training", settings.epochs * sum(task.sizes), done)
    interrupted = Caught(signal.SIGINT, signal.SIGTERM, notice="\nSaving, then stopping...\n")
    last_epoch = min(settings.epochs, pause_after_epoch or settings.epochs)
    with bar, stopwatch.continued, interrupted:
        while len(history.epochs) < last_epoch and not history.stalled(settings.patience):
            task.model.train()
            bar.set_description(f"epoch {len(history.epochs) + 1}/{settings.epochs}", False)
            batches = epoch_batches(len(task.sizes), settings, len(history.epochs))
            for batch in batches[len(history.open_steps) :]:
                stopping = team.total(int(bool(interrupted)))
                if stopping or time.monotonic() - saved_at > checkpoint_seconds:
                    checkpoint.save(history)
                    saved_at = time.monotonic()
                    if stopping:
                        raise KeyboardInterrupt
                stopwatch.start()
                loss, rate = take_step(task, optimizer, batch, len(history.steps) + 1)
                characters = sum(task.sizes[index] for index in batch)
                history.steps.append(Step(loss, rate, len(batch), characters, stopwatch.stop()))
                report(history)
                bar.set_postfix_str(f"loss {loss:.4f}", False)
                bar.update(characters)

            task.model.eval()
            checkpoint.align()  # batch norm's statistics vary with each worker's noise
            validation = task.validate()
            _require_finite(validation.details["dev_loss"], len(history.steps))
            history.close_epoch(validation)
            checkpoint.save(history)
            saved_at = time.monotonic()
            if history.at_best and team.leads:
                task.keep()
            report(history)
            bar.write(_summary(history.epochs[-1]), file=sys.stderr)
    if interrupted:
        raise KeyboardInterrupt
    return history


def epoch_batches(examples: int, settings: TrainSettings, epoch: int) -> list[list[int]]:
    order = np.random.default_rng([settings.seed, _ORDER, epoch]).permutation(examples).tolist()
    return list(chunks(order, lambda _: 1, settings.batch_size_for(examples)))


def take_step(
    task: Task, optimizer: Optimizer, batch: Sequence[int], number: int
) -> tuple[float, float]:
    """One update on the batch's mean loss. Returns that loss and the learning rate."""
    settings, team = optimizer.settings, optimizer.team
    runtime.seed(settings.seed, _NOISE + team.rank, number)
    loss = _accumulate_gradients(task, batch, settings.chunk_characters * team.size)
    team.add_up(optimizer.gradients())
    loss = team.total(loss).item()
    norm = optimizer.gradient_norm()
    _require_finite(loss + norm, number)
    rate = learning_rate(settings, number - 1, len(task.sizes))
    optimizer.step(number, rate, optimizer.clipping_scale(norm))
    return loss, rate


def warm_up(task: Task, optimizer: Optimizer) -> None:
    """A step of size zero, so that compiling the kernels is not charged to the first epoch."""
    task.model.train()
    runtime.seed(optimizer.settings.seed, _NOISE)
    _accumulate_gradients(task, [0], optimizer.settings.chunk_characters)
    optimizer.step(1, rate=0, scale=0)


def _accumulate_gradients(task: Task, batch: Sequence[int], budget: int) -> float:
    """A long batch goes in chunks, which bounds memory and leaves the gradient as it is."""
    total = 0.0
    for chunk in chunks(batch, task.sizes.__getitem__, budget):
        with runtime.mixed_precision():
            loss = task.losses(chunk).sum() / len(batch)
        loss.backward()
        total += loss.item()
    return total


def _require_finite(value: float, step: int) -> None:
    if not math.isfinite(value):
        raise ChnerError(
            f"training diverged at step {step}: the loss or its gradient is NaN or infinite. "
            "The last checkpoint and the best model so far are intact. "
            "Try a lower train.learning_rate."
        )


def _summary(epoch: Epoch) -> str:
    score = f", dev F1 {epoch['dev']['f1']:.2f}" if "dev" in epoch else ""
    flags = f" ({', '.join(epoch['flags'])})" if epoch["flags"] else ""
    return (
        f"epoch {epoch['epoch']}: loss {epoch['loss']:.4f}, dev loss {epoch['dev_loss']:.4f}"
        f"{score}, {epoch['seconds']:.1f} s{flags}"
    )
