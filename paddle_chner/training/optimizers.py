"""Optimizers whose state goes by parameter name, so that a checkpoint is a flat set of arrays."""

import math

import paddle
from paddle import Tensor, nn

from paddle_chner.config import TrainSettings
from paddle_chner.models.ops import backend


class Optimizer:
    """Gradient clipping and decoupled weight decay, around the rule that the recipe names."""

    def __init__(self, model: nn.Layer, settings: TrainSettings) -> None:
        self.settings = settings
        self.parameters = {n: p for n, p in model.named_parameters() if not p.stop_gradient}
        self.rules = {name: Adam(p.shape) for name, p in self.parameters.items()}

    def state(self) -> dict[str, Tensor]:
        return {
            f"{name}/{slot}": tensor
            for name, rule in self.rules.items()
            for slot, tensor in vars(rule).items()
        }

    def gradient_norm(self) -> float:
        return backend().norm([p.grad for p in self.parameters.values() if p.grad is not None])

    def clipping_scale(self, norm: float) -> float:
        limit = self.settings.clip_norm
        return limit / norm if limit and norm > limit else 1.0

    def step(self, number: int, rate: float, scale: float) -> None:
        """Apply `scale` times the gradients as update `number`, from 1, then discard them."""
        for name, parameter in self.parameters.items():
            if parameter.grad is None:
                continue
            # As in ERNIE's and BERT's own code, biases and layer norms do not decay.
            keep = 1 - rate * self.settings.weight_decay if parameter.ndim > 1 else 1.0
            with paddle.no_grad():
                weight, gradient = parameter.detach(), parameter.grad.detach()
                self.rules[name].update(weight, gradient, number, rate, scale, keep)
            parameter.clear_gradient(False)


class Adam:
    """Kingma and Ba (2015)."""

    BETAS, EPSILON = (0.9, 0.999), 1e-8

    def __init__(self, shape: list[int]) -> None:
        self.mean, self.square = paddle.zeros(shape), paddle.zeros(shape)

    def update(
        self, weight: Tensor, gradient: Tensor, number: int, rate: float, scale: float, keep: float
    ) -> None:
        # The averages' bias corrections are folded into the rate and epsilon.
        root = math.sqrt(1 - self.BETAS[1] ** number)
        backend().adam(
            *(weight, gradient, self.mean, self.square),
            scale=scale,
            betas=self.BETAS,
            keep=keep,
            rate=rate * root / (1 - self.BETAS[0] ** number),
            epsilon=self.EPSILON * root,
        )


def learning_rate(settings: TrainSettings, steps_done: int) -> float:
    return settings.learning_rate
