"""Optimizers whose state goes by parameter name, so that a checkpoint is a flat set of arrays."""

import math
from typing import Any

import paddle
from paddle import Tensor, nn

from paddle_chner.config import TrainSettings
from paddle_chner.models.ops import backend
from paddle_chner.training.team import ALONE, Team

_WARM_UP = 0.1


class Optimizer:
    """Gradient clipping and decoupled weight decay, around the rule that the recipe names."""

    def __init__(self, model: nn.Layer, settings: TrainSettings, team: Team = ALONE) -> None:
        self.settings, self.team = settings, team
        self.parameters = {n: p for n, p in model.named_parameters() if not p.stop_gradient}
        self.rules = {
            name: _RULES[settings.optimizer](p.shape) for name, p in self.parameters.items()
        }

    def state(self) -> dict[str, Tensor]:
        return {
            f"{name}/{slot}": tensor
            for name, rule in self.rules.items()
            for slot, tensor in vars(rule).items()
        }

    def gradients(self) -> list[Tensor]:
        gradients = (parameter.grad for parameter in self.parameters.values())
        return [gradient for gradient in gradients if gradient is not None]

    def gradient_norm(self) -> float:
        return backend().norm(self.gradients())

    def clipping_scale(self, norm: float) -> float:
        limit = self.settings.clip_norm
        return limit / norm if limit and norm > limit else 1.0

    def step(self, number: int, rate: float, scale: float) -> None:
        """Apply `scale` times the gradients as update `number`, from 1, then discard them."""
        head_factor = (self.settings.head_rate or 0) / self.settings.learning_rate or 1
        for name, parameter in self.parameters.items():
            if parameter.grad is None:
                continue
            own_rate = rate if name.startswith("encoder.") else rate * head_factor
            # As in ERNIE's and BERT's own code, biases and layer norms do not decay.
            keep = 1 - own_rate * self.settings.weight_decay if parameter.ndim > 1 else 1.0
            with paddle.no_grad():
                weight, gradient = parameter.detach(), parameter.grad.detach()
                self.rules[name].update(weight, gradient, number, own_rate, scale, keep)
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


class Adafactor:
    """Shazeer and Stern (2018), algorithms 4 and 5, with the schedule as the relative step size.

    A matrix keeps only the row and column sums of its squared gradients.
    """

    FLOOR, LEAST_SCALE, DECAY = 1e-30, 1e-3, 0.8

    def __init__(self, shape: list[int]) -> None:
        # A vector is one column, for which the factors are exact.
        self.rows, self.columns = paddle.zeros(shape[:1]), paddle.zeros(shape[1:] or [1])

    def update(
        self, weight: Tensor, gradient: Tensor, number: int, rate: float, scale: float, keep: float
    ) -> None:
        spread = backend().norm([weight]) / math.sqrt(math.prod(weight.shape))
        backend().adafactor(
            *(weight, gradient, self.rows, self.columns),
            scale=scale,
            pace=number**-self.DECAY,
            floor=self.FLOOR,
            keep=keep,
            rate=rate * max(self.LEAST_SCALE, spread),
        )


class RMSprop:
    """With Keras's constants, as in the glyph paper's autoencoder."""

    DECAY, EPSILON = 0.9, 1e-7

    def __init__(self, shape: list[int]) -> None:
        self.square = paddle.zeros(shape)

    def update(
        self, weight: Tensor, gradient: Tensor, number: int, rate: float, scale: float, keep: float
    ) -> None:
        self.square.scale_(self.DECAY).add_(gradient.square().scale_((1 - self.DECAY) * scale**2))
        direction = gradient / self.square.sqrt().scale_(bias=self.EPSILON)
        weight.scale_(keep).subtract_(direction.scale_(rate * scale))


_RULES: dict[str, Any] = {"adam": Adam, "adafactor": Adafactor, "rmsprop": RMSprop}


def learning_rate(settings: TrainSettings, steps_done: int, examples: int) -> float:
    if settings.schedule == "constant":
        return settings.learning_rate
    if settings.schedule == "linear":  # as BERT is fine-tuned: up for a tenth, then down to zero
        steps = settings.epochs * math.ceil(examples / settings.batch_size_for(examples))
        progress = (steps_done + 0.5) / steps
        return settings.learning_rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
    # Loshchilov and Hutter (2017), each period twice the last, as TensorFlow's default has it.
    period = settings.first_decay_steps
    while steps_done >= period:
        steps_done, period = steps_done - period, 2 * period
    return settings.learning_rate * (1 + math.cos(math.pi * steps_done / period)) / 2
