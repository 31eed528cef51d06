"""The CPU's operations against the same ones in plain Paddle, which a GPU runs."""

import numpy as np
import paddle
import pytest

from paddle_chner import runtime
from paddle_chner.models.ops import cpu, portable
from tests.support import assert_close

LENGTHS = np.array([5, 1, 19, 5, 3])
ROWS = int(LENGTHS.sum())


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


@pytest.mark.parametrize("network", [paddle.nn.LSTM, paddle.nn.GRU])
def test_recurrent(network):
    layer = network(7, 11, direction="bidirectional")
    ours, theirs = (
        lambda x, ops=ops: ops.recurrent(x, layer, lengths=LENGTHS) for ops in (cpu, portable)
    )
    assert_same(ours, theirs, [(ROWS, 7)], layer.parameters())


@pytest.mark.parametrize(
    ("operation", "shapes", "settings"),
    [
        (cpu.dropout, [(ROWS, 9)], {}),
        (cpu.add_norm, [(ROWS, 9), (ROWS, 9), (9,), (9,)], {"epsilon": 1e-12}),
        (cpu.attention, [(ROWS, 24)], {"lengths": LENGTHS, "heads": 2}),
    ],
)
def test_gradients_under_dropout_match_finite_differences(operation, shapes, settings):
    random = np.random.default_rng(1)
    directions = [paddle.to_tensor(random.standard_normal(shape), "float32") for shape in shapes]

    def moved(step):
        def run(*inputs):
            runtime.seed(7)
            shifted = (x + step * d for x, d in zip(inputs, directions, strict=True))
            return operation(*shifted, rate=0.4, **settings).square().sum()

        return outcome(run, shapes)

    value, *gradients = moved(0)
    slope = sum((g * d.numpy()).sum() for g, d in zip(gradients, directions, strict=True))
    projection = np.random.default_rng(0)
    for shape in shapes:
        projection.standard_normal(shape)
    difference = (moved(0.005)[0] - moved(-0.005)[0]) / 0.01 * projection.standard_normal()
    assert value > 0
    assert slope == pytest.approx(difference, rel=0.01)


def test_dropout_drops_its_share_and_keeps_the_mean():
    runtime.seed(1)
    first, second = (cpu.dropout(paddle.ones([1000, 1000]), rate=0.1).numpy() for _ in range(2))
    assert (first == 0).mean() == pytest.approx(0.1, abs=0.001)
    assert first.mean() == pytest.approx(1, abs=0.002)
    assert ((first == 0) & (second == 0)).mean() == pytest.approx(0.01, abs=0.001)


@pytest.mark.parametrize("activation", ["relu", "gelu"])
def test_nan_is_not_swallowed(activation):
    x = paddle.full([2, 40], float("nan"))
    assert (
        cpu.linear(x, paddle.ones([40, 40]), paddle.ones([40]), activation=activation).isnan().all()
    )
