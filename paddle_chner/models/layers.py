"""Paddle's basic layers, computed through the seam."""

from paddle import Tensor, nn

from paddle_chner.config import ContextSettings
from paddle_chner.data.batch import Lengths
from paddle_chner.models.ops import backend


class Linear(nn.Linear):
    def forward(self, x: Tensor) -> Tensor:
        return backend().linear(x, self.weight, self.bias)


class Dropout(nn.Layer):
    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, x: Tensor) -> Tensor:
        return backend().dropout(x, rate=self.rate if self.training else 0.0)


class Context(nn.Layer):
    """One bidirectional recurrent layer, with dropout on its input."""

    def __init__(self, width: int, settings: ContextSettings) -> None:
        super().__init__()
        network = nn.LSTM if settings.cell == "lstm" else nn.GRU
        self.dropout = Dropout(settings.dropout)
        self.network = network(width, settings.size, direction="bidirectional")
        self.width = 2 * settings.size

    def forward(self, features: list[Tensor], lengths: Lengths) -> Tensor:
        """The features stay apart, so that no gradient is computed for frozen ones."""
        dropped = [self.dropout(part) for part in features]
        return backend().recurrent(dropped, self.network, lengths=lengths)


def classifier(width: int, classes: int) -> nn.Layer:
    """An output layer, initialised as ERNIE's own are."""
    return Linear(width, classes, weight_attr=nn.initializer.TruncatedNormal(std=0.02))
