"""The two CNNs and GLYNN's decoder: figures 2 to 4 of the glyph paper."""

import numpy as np
from paddle import Tensor, nn

from paddle_chner.config import GlyphSettings
from paddle_chner.models.glyphs.layers import (
    BatchNorm,
    Convolution,
    Shares,
    UpsampledConvolution,
    dense,
)
from paddle_chner.models.layers import Dropout
from paddle_chner.models.ops.bridge import as_tensor


def as_input(pixels: np.ndarray) -> Tensor:
    """[pictures, 64, 64] bytes to [pictures, 64, 64, 1], with ink 1."""
    return as_tensor(pixels[..., None] / np.float32(255))


class Strided(nn.Layer):
    width = 64

    def __init__(self) -> None:
        super().__init__()
        self.convolutions = nn.Sequential(
            *(Convolution(channels, 64, "leaky_relu", 2, "valid") for channels in (1, 64, 64, 64))
        )
        self.dense = dense(3 * 3 * 64, self.width)
        self.norm = nn.LayerNorm(self.width, epsilon=1e-3)

    def forward(self, pictures: Tensor, shares: Shares) -> Tensor:
        x = self.convolutions(pictures)  # 64 → 31 → 15 → 7 → 3
        return self.norm(self.dense(x.flatten(1)))


class Glynn(nn.Layer):
    width = 256

    def __init__(self, dropout: tuple[float, float] = GlyphSettings().dropout) -> None:
        super().__init__()
        self.first = Convolution(1, 32, "sigmoid", stride=2)
        self.first_norm = BatchNorm(32, pool=True)
        self.second, self.second_norm = Convolution(32, 32, "relu"), BatchNorm(32, pool=True)
        self.first_dropout, self.second_dropout = map(Dropout, dropout)
        self.flat_norm, self.dense = BatchNorm(8 * 8 * 32), dense(8 * 8 * 32, self.width)

    def forward(self, pictures: Tensor, shares: Shares) -> Tensor:
        x = self.first_dropout(self.first_norm(self.first(pictures), shares))  # 64 → 32 → 16
        x = self.second_dropout(self.second_norm(self.second(x), shares))  # 16 → 8
        return self.dense(self.flat_norm(x.flatten(1), shares))


class Autoencoder(nn.Layer):
    """The paper upsamples and then normalises. The other order gives the same, on fewer pixels."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Glynn()
        self.dense, self.flat_norm = dense(Glynn.width, 16 * 16 * 32), BatchNorm(16 * 16 * 32)
        self.first_dropout, self.second_dropout = Dropout(0.5), Dropout(0.3)
        self.first_norm, self.first = BatchNorm(32), UpsampledConvolution(32, 32, "relu")
        self.second_norm, self.second = BatchNorm(32), UpsampledConvolution(32, 1, "sigmoid")

    def forward(self, pictures: Tensor) -> Tensor:
        shares = np.full(len(pictures), 1 / len(pictures)) if self.training else None
        x = self.flat_norm(self.dense(self.encoder(pictures, shares)), shares)
        x = self.first(self.first_norm(self.first_dropout(x.reshape([-1, 16, 16, 32])), shares))
        return self.second(self.second_norm(self.second_dropout(x), shares))


def make_network(settings: GlyphSettings) -> Strided | Glynn:
    return Strided() if settings.network == "strided" else Glynn(settings.dropout)
