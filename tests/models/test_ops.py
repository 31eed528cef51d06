"""The CPU's operations against the same ones in plain Paddle, which a GPU runs."""

import numpy as np
import paddle
import pytest

from paddle_chner import runtime
from paddle_chner.models.ops import cpu, portable
from tests.support import assert_close

LENGTHS = np.array([5, 1, 19, 5, 3])
ROWS = int(LENGTHS.sum())


@pytest.fixture(autouse=True, params=["whole", "shared out"])
def threading(request):
    if request.param == "shared out":
        request.getfixturevalue("many_threads")


def outcome(operation, shapes, parameters=(), spread=1.0, **settings):
    """The output on seeded inputs, then the gradients of a seeded projection of it."""
    random = np.random.default_rng(0)
    inputs = [
        paddle.to_tensor(spread * random.standard_normal(shape), "float32", stop_gradient=False)
        for shape in shapes
    ]
    output = operation(*inputs, **settings)
    (output * paddle.to_tensor(random.standard_normal(output.shape), "float32")).sum().backward()
    results = [output.numpy(), *(tensor.grad.numpy() for tensor in (*inputs, *parameters))]
    for parameter in parameters:
        parameter.clear_gradient()
    return results


def assert_same(ours, theirs, shapes, parameters=(), **settings):
    pairs = zip(*(outcome(f, shapes, parameters, **settings) for f in (ours, theirs)), strict=True)
    for actual, expected in pairs:
        assert_close(actual, expected)


@pytest.mark.parametrize("activation", [None, "relu", "gelu"])
@pytest.mark.parametrize("spread", [0.3, 5])
def test_linear(activation, spread):
    shapes = [(ROWS, 12), (12, 37), (37,)]
    assert_same(cpu.linear, portable.linear, shapes, activation=activation, spread=spread)


def test_add_norm():
    shapes = [(ROWS, 37), (ROWS, 37), (37,), (37,)]
    assert_same(cpu.add_norm, portable.add_norm, shapes, rate=0.0, epsilon=1e-12)


@pytest.mark.parametrize("spread", [1, 4])
def test_attention_per_sentence_equals_padded_attention(spread):
    settings = {"lengths": LENGTHS, "heads": 3, "rate": 0.0, "spread": spread}
    assert_same(cpu.attention, portable.attention, [(ROWS, 3 * 3 * 8)], **settings)


@pytest.mark.parametrize("reach", [1, 4, 25])
def test_span_scores(reach):
    shapes = [(ROWS, 37), (ROWS, 37), (reach, 37), (37, 3), (3,), (ROWS, 3)]
    ours, theirs = (  # impossible spans' scores would swamp the tolerance
        lambda *inputs, ops=ops: ops.span_scores(*inputs, lengths=LENGTHS).clip(-99)
        for ops in (cpu, portable)
    )
    assert_same(ours, theirs, shapes)


@pytest.mark.parametrize("network", [paddle.nn.LSTM, paddle.nn.GRU])
@pytest.mark.parametrize("size", [11, 16])
def test_recurrent(network, size):
    layer = network(7, size, direction="bidirectional")
    ours, theirs = (
        lambda x, y, ops=ops: ops.recurrent([x, y], layer, lengths=LENGTHS)
        for ops in (cpu, portable)
    )
    assert_same(ours, theirs, [(ROWS, 4), (ROWS, 3)], layer.parameters())


@pytest.mark.parametrize(
    ("operation", "shapes", "settings"),
    [
        (cpu.dropout, [(ROWS, 9)], {}),
        (cpu.add_norm, [(ROWS, 9), (ROWS, 9), (9,), (9,)], {"epsilon": 1e-12}),
        (cpu.attention, [(ROWS, 24)], {"lengths": LENGTHS, "heads": 2}),
    ],
)
def test_gradients_under_dropout_match_finite_differences(operation, shapes, settings):
    def seeded(*inputs):
        runtime.seed(7)
        return operation(*inputs, rate=0.4, **settings).sin().sum()

    paddle.seed(0)
    inputs, directions = ([paddle.randn(shape) for shape in shapes] for _ in range(2))
    pairs = list(zip(inputs, directions, strict=True))
    ahead, behind = (seeded(*(x + step * d for x, d in pairs)).item() for step in (0.002, -0.002))
    for x in inputs:
        x.stop_gradient = False
    seeded(*inputs).backward()
    slope = sum((x.grad * direction).sum().item() for x, direction in pairs)
    assert slope == pytest.approx((ahead - behind) / 0.004, rel=0.01)


def test_dropout_drops_its_share_and_keeps_the_mean():
    runtime.seed(1)
    first, second = (cpu.dropout(paddle.ones([1000, 1000]), rate=0.1).numpy() for _ in range(2))
    assert (first == 0).mean() == pytest.approx(0.1, abs=0.001)
    assert first.mean() == pytest.approx(1, abs=0.002)
    assert ((first == 0) & (second == 0)).mean() == pytest.approx(0.01, abs=0.001)
    for distance in (1, 2, 64, 768):
        dropped = first.ravel() == 0
        assert (dropped[distance:] & dropped[:-distance]).mean() == pytest.approx(0.01, abs=0.001)


@pytest.mark.parametrize("activation", ["relu", "gelu"])
def test_nan_is_not_swallowed(activation):
    x = paddle.full([2, 40], float("nan"))
    assert (
        cpu.linear(x, paddle.ones([40, 40]), paddle.ones([40]), activation=activation).isnan().all()
    )


@pytest.mark.parametrize(
    ("size", "stride", "padding", "activation"),
    [
        (8, 2, "same", "sigmoid"),
        (6, 1, "same", "relu"),
        (8, 2, "valid", "leaky_relu"),
        (7, 2, "valid", "relu"),
    ],
)
def test_convolution(size, stride, padding, activation):
    settings = {"stride": stride, "padding": padding, "activation": activation}
    assert_same(
        cpu.convolution, portable.convolution, [(3, size, size, 2), (18, 5), (5,)], **settings
    )


@pytest.mark.parametrize("filters", [1, 5])
def test_upsampled_convolution(filters):
    shapes = [(3, 4, 4, 2), (18, filters), (filters,)]
    assert_same(
        cpu.upsampled_convolution, portable.upsampled_convolution, shapes, activation="sigmoid"
    )


@pytest.mark.parametrize("pool", [False, True])
@pytest.mark.parametrize("ops", [cpu, portable])
@pytest.mark.parametrize("training", [True, False])
def test_batch_norm_of_distinct_pictures_equals_paddles_over_every_repeat(ops, training, pool):
    places = paddle.to_tensor([0, 0, 0, 1, 2, 2])
    shares = np.array([3, 1, 2]) / 6 if training else None
    statistics = {
        name: (paddle.full([5], 0.5), paddle.full([5], 2.0)) for name in ("ours", "theirs")
    }

    def ours(x, gain, bias):
        settings = {"shares": shares, "momentum": 0.9, "epsilon": 1e-3, "pool": pool}
        return ops.batch_norm(x + 3, gain, bias, *statistics["ours"], **settings)[places]

    def theirs(x, gain, bias):
        x = paddle.nn.functional.batch_norm(
            x[places] + 3, *statistics["theirs"], gain, bias, training, 0.9, 1e-3, "NHWC"
        )
        return paddle.nn.functional.max_pool2d(x, 2, data_format="NHWC") if pool else x

    assert_same(ours, theirs, [(3, 4, 4, 5), (5,), (5,)])
    assert_close(paddle.stack(statistics["ours"]), paddle.stack(statistics["theirs"]))
