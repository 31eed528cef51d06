"""A vector for each character of a text, from its picture."""

import numpy as np
import paddle
from paddle import Tensor, nn

from paddle_chner.config import GlyphSettings
from paddle_chner.data.pictures import Pictures
from paddle_chner.models.glyphs.networks import as_input, make_network
from paddle_chner.models.ops.bridge import as_tensor

_PICTURES_AT_ONCE = 128


class Glyphs(nn.Layer):
    def __init__(self, settings: GlyphSettings, pictures: Pictures) -> None:
        super().__init__()
        self.pictures = pictures
        self.network = make_network(settings)
        self._table = np.empty((len(pictures.pixels), self.network.width), np.float32)
        self._in_table = np.zeros(len(pictures.pixels), bool)

    def forward(self, text: str, whole: str = "") -> Tensor:
        """If `text` is a share of a `whole` batch, batch norm takes its statistics from that."""
        rows = self.pictures.rows(text)
        if not self.training:
            return self._look_up(rows)
        return self._learn(rows, self.pictures.rows(whole) if whole else rows)

    def all_vectors(self) -> Tensor:
        return self._look_up(np.arange(len(self._table)))

    def _learn(self, rows: np.ndarray, all_rows: np.ndarray) -> Tensor:
        """Once per distinct picture. Batch norm still counts each as often as it occurs."""
        self._in_table[:] = False
        distinct, counts = np.unique(all_rows, return_counts=True)
        vectors = self.network(as_input(self.pictures.pixels[distinct]), counts / len(all_rows))
        return nn.functional.embedding(paddle.to_tensor(distinct.searchsorted(rows)), vectors)

    def _look_up(self, rows: np.ndarray) -> Tensor:
        """The table fills as characters first appear, so that loading a model costs nothing."""
        new = np.unique(rows[~self._in_table[rows]])
        for start in range(0, len(new), _PICTURES_AT_ONCE):
            some = new[start : start + _PICTURES_AT_ONCE]
            with paddle.no_grad():
                self._table[some] = self.network(as_input(self.pictures.pixels[some]), None).numpy()
            self._in_table[some] = True
        return as_tensor(self._table[rows])
