import numpy as np
import paddle
import pytest

from paddle_chner.config import GlyphSettings
from paddle_chner.data.pictures import Pictures
from paddle_chner.models.glyphs.features import Glyphs
from paddle_chner.models.glyphs.layers import Convolution
from paddle_chner.models.glyphs.networks import Autoencoder, Glynn, Strided, as_input
from paddle_chner.models.ops import portable_only
from paddle_chner.models.state import named_statistics
from tests.support import assert_close

TEXT = "山山山河，a龘湖山"


@pytest.fixture(scope="module")
def pictures():
    """Noise: flat regions would put max-pooling and ReLU on ties, which rounding breaks."""
    return Pictures("山河湖", np.random.default_rng(0).integers(0, 256, (5, 64, 64), np.uint8))


@pytest.mark.parametrize(
    ("network", "shapes", "parameters"),
    [
        (
            Strided,
            [[31, 31, 64], [15, 15, 64], [7, 7, 64], [3, 3, 64], [64]],
            (9 + 1) * 64 + 3 * (9 * 64 + 1) * 64 + (576 + 1) * 64 + 2 * 64,
        ),
        (
            Glynn,
            [[32, 32, 32], [16, 16, 32], [256]],
            (9 + 1) * 32 + (9 * 32 + 1) * 32 + 2 * (32 + 32 + 2048) + (2048 + 1) * 256,
        ),
    ],
)
def test_shapes_and_parameter_counts(network, shapes, parameters, pictures):
    model, seen = network(), []
    for layer in model.sublayers():
        if isinstance(layer, Convolution):
            layer.register_forward_post_hook(lambda _, __, output: seen.append(output.shape[1:]))
    output = model(as_input(pictures.pixels), None)
    assert [*seen, output.shape[1:]] == shapes
    assert sum(parameter.numpy().size for parameter in model.parameters()) == parameters


def test_the_decoder_gives_back_pictures(pictures):
    model = Autoencoder()
    assert model(as_input(pictures.pixels)).shape == [5, 64, 64, 1]
    decoder = (256 + 1) * 8192 + 2 * (8192 + 32 + 32) + (9 * 32 + 1) * (32 + 1)
    assert sum(p.numpy().size for n, p in model.named_parameters() if "encoder" not in n) == decoder


@pytest.mark.parametrize("network", ["strided", "glynn"])
def test_once_per_distinct_character_equals_once_per_position(network, pictures):
    def outcome(run):
        paddle.seed(0)
        glyphs = Glyphs(GlyphSettings(network=network, dropout=(0, 0)), pictures)
        vectors = run(glyphs)
        (vectors * paddle.randn(vectors.shape)).sum().backward()
        return [vectors, *(p.grad for p in glyphs.parameters()), *named_statistics(glyphs).values()]

    every_position = as_input(pictures.pixels[pictures.rows(TEXT)])
    with portable_only():
        expected = outcome(lambda g: g.network(every_position, np.full(len(TEXT), 1 / len(TEXT))))
    for actual, wanted in zip(outcome(lambda glyphs: glyphs(TEXT)), expected, strict=True):
        assert_close(actual.numpy(), wanted.numpy(), 2e-3)


def test_the_table_is_refilled_after_training(pictures):
    glyphs = Glyphs(GlyphSettings(), pictures)
    for _ in range(2):
        glyphs.train()
        glyphs(TEXT)  # moves batch norm's statistics
        glyphs.eval()
        direct = glyphs.network(as_input(pictures.pixels[pictures.rows(TEXT)]), None)
        assert_close(glyphs(TEXT).numpy(), direct.numpy())
