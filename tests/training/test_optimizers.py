from contextlib import nullcontext

import numpy as np
import paddle
import pytest

from paddle_chner.config import TrainSettings
from paddle_chner.models.ops import portable_only
from paddle_chner.training.loop import epoch_batches
from paddle_chner.training.optimizers import Optimizer, learning_rate
from tests.support import assert_close


def small_network():
    paddle.seed(0)
    return paddle.nn.Sequential(
        paddle.nn.Linear(5, 9), paddle.nn.LayerNorm(9), paddle.nn.Linear(9, 1)
    )


@pytest.mark.parametrize("path", [nullcontext, portable_only])
def test_adam_with_decay_and_clipping_matches_paddles(path):
    ours, theirs = small_network(), small_network()
    optimizer = Optimizer(ours, TrainSettings(weight_decay=0.3, clip_norm=1))
    matrices = {parameter.name for parameter in theirs.parameters() if parameter.ndim == 2}
    reference = paddle.optimizer.AdamW(
        0.01,
        parameters=theirs.parameters(),
        weight_decay=0.3,
        apply_decay_param_fun=matrices.__contains__,
        grad_clip=paddle.nn.ClipGradByGlobalNorm(1),
    )
    scales = set()
    for number in range(1, 21):
        x = paddle.randn([4, 5])
        for model in (ours, theirs):
            (model(x).square().mean() * (0.01 if number % 3 else 10)).backward()
        with path():
            scale = optimizer.clipping_scale(optimizer.gradient_norm())
            optimizer.step(number, 0.01, scale)
        scales.add(scale == 1)
        reference.step()
        reference.clear_grad()
    assert scales == {True, False}
    for actual, expected in zip(ours.parameters(), theirs.parameters(), strict=True):
        assert_close(actual.numpy(), expected.numpy())


def published_adafactor(x, gradients, rate):
    """Algorithms 4 and 5 of Shazeer and Stern, line by line, in float64."""

    def rms(values):
        return np.sqrt(np.mean(values**2))

    rows = columns = second = 0
    for t, g in enumerate(gradients, 1):
        beta, squares = 1 - t**-0.8, g**2 + 1e-30
        if x.ndim == 2:
            rows = beta * rows + (1 - beta) * squares.sum(axis=1)
            columns = beta * columns + (1 - beta) * squares.sum(axis=0)
            second = np.outer(rows, columns) / rows.sum()
        else:
            second = beta * second + (1 - beta) * squares
        update = g / np.sqrt(second)
        x = x - max(1e-3, rms(x)) * rate * update / max(1, rms(update))
    return x


def after_steps(name, start, gradients, rate):
    layer = paddle.nn.ParameterList([paddle.nn.Parameter(paddle.to_tensor(start, "float32"))])
    optimizer = Optimizer(layer, TrainSettings(optimizer=name, weight_decay=0))
    for number, gradient in enumerate(gradients, 1):
        (layer[0] * paddle.to_tensor(4 * gradient, "float32")).sum().backward()
        optimizer.step(number, rate, scale=0.25)
    return layer[0].numpy()


@pytest.mark.parametrize("shape", [(7, 5), (7,)])
@pytest.mark.parametrize("size", [0, 0.3])
@pytest.mark.parametrize("path", [nullcontext, portable_only])
def test_adafactor_follows_the_published_algorithm(shape, size, path):
    random = np.random.default_rng(0)
    start = size * random.normal(size=shape)
    gradients = [random.normal(size=shape) * 10.0 ** random.integers(-3, 2) for _ in range(30)]
    for gradient in gradients:
        gradient[2] = 0  # such as an unused row of an embedding
    expected = published_adafactor(start, gradients, 0.05)
    with path():
        actual = after_steps("adafactor", start, gradients, 0.05)
    np.testing.assert_allclose(actual, expected, rtol=1e-3, atol=1e-8)


def test_rmsprop_on_a_case_worked_by_hand():
    # The average of the squares is 0.1 * 9 = 0.9, and then 0.9 * 0.9 + 0.1 * 1 = 0.91.
    expected = 1 - 0.1 * 3 / 0.9**0.5 + 0.1 * 1 / 0.91**0.5
    gradients = [np.array([3.0]), np.array([-1.0])]
    assert after_steps("rmsprop", np.ones(1), gradients, 0.1) == pytest.approx([expected])


def test_cosine_restarts_match_paddles_schedule():
    settings = TrainSettings(schedule="cosine-restarts", first_decay_steps=10, learning_rate=0.3)
    reference = paddle.optimizer.lr.CosineAnnealingWarmRestarts(0.3, T_0=10, T_mult=2)
    for step in range(100):
        assert learning_rate(settings, step, 0) == pytest.approx(reference())
        reference.step()


def test_the_linear_schedule_matches_paddles_warm_up_and_decay():
    settings = TrainSettings(schedule="linear", epochs=4, batch_size=2, learning_rate=0.3)
    # Twice the steps, since we take each step's rate from its middle.
    decay = paddle.optimizer.lr.PolynomialDecay(0.3, 180, end_lr=0)
    reference = paddle.optimizer.lr.LinearWarmup(decay, 20, 0, 0.3)
    for step in range(100):
        reference.step(2 * step + 1)
        assert learning_rate(settings, step, examples=49) == pytest.approx(reference())


@pytest.mark.parametrize(("examples", "size"), [(7, 1), (200, 3), (959, 15), (5000, 16)])
def test_batches_shrink_on_a_small_corpus_and_the_schedule_still_ends_at_zero(examples, size):
    settings = TrainSettings(schedule="linear", epochs=1, batch_size=16, fewest_batches=60)
    batches = epoch_batches(examples, settings, epoch=0)
    assert max(map(len, batches)) == size
    assert sorted(index for batch in batches for index in batch) == [*range(examples)]
    last, beyond = (learning_rate(settings, len(batches) - n, examples) for n in (1, 0))
    assert last == pytest.approx(-beyond) and last > 0


def test_everything_but_the_encoder_learns_at_the_heads_rate():
    model = paddle.nn.LayerDict({"encoder": paddle.nn.Linear(3, 3), "head": paddle.nn.Linear(3, 3)})
    optimizer = Optimizer(model, TrainSettings(learning_rate=1e-3, head_rate=0.1))
    sum(layer.bias.sum() for layer in model.values()).backward()
    optimizer.step(1, rate=5e-4, scale=1)  # Adam's first step is the rate itself
    assert [layer.bias[0].item() for layer in model.values()] == pytest.approx([-5e-4, -0.05], 1e-4)
