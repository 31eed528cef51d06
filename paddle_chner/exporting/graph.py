"""A tagger as a static graph, from one window of text to its scores.

One window at a time needs no padding or masks, and with int8, whose scales come from the
activations, it keeps a text's answer from depending on the texts beside it.
"""

from pathlib import Path

from paddle.static import InputSpec

from paddle_chner.models.ops import portable_only
from paddle_chner.models.tagger import Tagger
from paddle_chner.runtime import paddle


class _OneWindow(paddle.nn.Layer):
    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.tagger = tagger
        if tagger.glyphs:  # the CNN stays behind
            self.glyph_vectors = paddle.nn.Parameter(tagger.glyphs.all_vectors())

    def forward(self, ids: paddle.Tensor, pictures: paddle.Tensor | None = None) -> paddle.Tensor:
        return self._scores(ids, pictures)

    @paddle.jit.not_to_static  # run as it is, on symbolic tensors, with no rewriting of its source
    def _scores(self, ids: paddle.Tensor, pictures: paddle.Tensor | None) -> paddle.Tensor:
        tagger = self.tagger
        parts = [tagger.encoder.one_sentence(ids) if tagger.encoder else tagger.embedding(ids)]
        if pictures is not None:
            parts.append(paddle.nn.functional.embedding(pictures, self.glyph_vectors))
        return tagger.score(parts, lengths=None)


def save_graph(tagger: Tagger, prefix: Path) -> None:
    """Writes `prefix`.json and `prefix`.pdiparams."""
    names = ["ids", "pictures"] if tagger.glyphs else ["ids"]
    window = _OneWindow(tagger)
    window.eval()
    with portable_only():
        paddle.jit.save(window, str(prefix), [InputSpec([None], "int64", name) for name in names])
