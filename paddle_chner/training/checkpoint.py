"""Weights, optimizer state and history in one file, so that they are replaced together."""

from pathlib import Path

import numpy as np
from paddle import nn
from pydantic import ValidationError

from paddle_chner.arrays import load_arrays, save_arrays
from paddle_chner.errors import ChnerError
from paddle_chner.models.state import named_statistics, restore, to_arrays
from paddle_chner.training.history import History
from paddle_chner.training.optimizers import Optimizer


class Checkpoint:
    """Frozen weights are left out: they never differ from the encoder's files."""

    def __init__(self, path: Path, model: nn.Layer, optimizer: Optimizer) -> None:
        self.path, self.team = path, optimizer.team
        self.tensors = {**optimizer.parameters, **named_statistics(model), **optimizer.state()}

    def save(self, history: History) -> None:
        if self.team.leads:
            encoded = np.frombuffer(history.model_dump_json().encode(), np.uint8)
            save_arrays(self.path, {**to_arrays(self.tensors), "history": encoded})

    def resume(self) -> History:
        history = self._load() if self.team.leads else History()
        self.align()
        return History.model_validate_json(self.team.leaders(history.model_dump_json()))

    def align(self) -> None:
        """Give every worker the leader's state."""
        self.team.copy_from_leader(self.tensors.values())

    def _load(self) -> History:
        if not self.path.exists():
            return History()
        arrays = load_arrays(self.path)
        restore(self.tensors, arrays, self.path)
        try:
            history = History.model_validate_json(arrays["history"].tobytes())
        except (KeyError, ValidationError) as error:
            raise ChnerError(f"{self.path} is damaged; delete it to start again") from error
        history.resumed = bool(history.open_steps)
        return history
