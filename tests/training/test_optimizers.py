from contextlib import nullcontext

import paddle
import pytest

from paddle_chner.config import TrainSettings
from paddle_chner.models.ops import portable_only
from paddle_chner.training.optimizers import Optimizer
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
