"""What a run has done so far. With the weights and the optimizer, it is all that resuming needs."""

from typing import Any, NamedTuple

from pydantic import BaseModel

from paddle_chner.training.stopwatch import Timing, disturbances

Epoch = dict[str, Any]  # an item of `epochs` in metrics.json


class Step(NamedTuple):
    loss: float
    rate: float
    examples: int
    characters: int
    timing: Timing


class Validation(NamedTuple):
    merit: float  # the higher the better
    details: dict[str, Any]  # `dev_loss`, and whatever else belongs in the epoch's record


class History(BaseModel):
    steps: list[Step] = []
    epochs: list[Epoch] = []
    merits: list[float] = []
    resumed: bool = False  # in the middle of the epoch under way

    @property
    def open_steps(self) -> list[Step]:
        """The steps of the epoch under way."""
        return self.steps[sum(epoch["steps"] for epoch in self.epochs) :]

    @property
    def best_epoch(self) -> int:
        """From 1. The dev loss breaks ties, which a small dev set is full of."""
        ranks = [(merit, -e["dev_loss"]) for merit, e in zip(self.merits, self.epochs, strict=True)]
        return ranks.index(max(ranks)) + 1

    @property
    def at_best(self) -> bool:
        """Whether the weights are now those of the best epoch."""
        return bool(self.epochs) and not self.open_steps and self.best_epoch == len(self.epochs)

    def stalled(self, patience: int | None) -> bool:
        """Whether the dev loss has gone `patience` epochs without a new low."""
        losses = [epoch["dev_loss"] for epoch in self.epochs]
        return bool(patience and losses and len(losses) - 1 - losses.index(min(losses)) >= patience)

    def close_epoch(self, validation: Validation) -> None:
        steps = self.open_steps
        self.merits.append(validation.merit)
        self.epochs.append(
            {
                "epoch": len(self.epochs) + 1,
                "steps": len(steps),
                "seconds": sum(step.timing.seconds for step in steps),
                "flags": ["resumed"] * self.resumed + disturbances([s.timing for s in steps]),
                "characters": sum(step.characters for step in steps),
                "loss": sum(s.loss * s.examples for s in steps) / sum(s.examples for s in steps),
                **validation.details,
            }
        )
        self.resumed = False
