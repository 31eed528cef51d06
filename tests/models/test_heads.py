import itertools
import math

import numpy as np
import paddle
import pytest

from paddle_chner.data.examples import make_examples
from paddle_chner.data.sentence import Sentence, Span
from paddle_chner.models.heads.crf import CrfHead
from paddle_chner.models.heads.softmax import SoftmaxHead
from paddle_chner.models.heads.span import SpanHead
from paddle_chner.models.joint import JointLoss
from tests.support import assert_close


def enumerated_loss(scores, transitions, gold):
    ends = scores.shape[1]

    def total(path):
        steps = itertools.pairwise([ends, *path, ends])
        return sum(transitions[a, b] for a, b in steps) + sum(
            scores[i, t] for i, t in enumerate(path)
        )

    paths = itertools.product(range(ends), repeat=len(gold))
    return paddle.stack([total(path) for path in paths]).logsumexp() - total(gold)


@pytest.mark.parametrize("spread", [1, 20])
def test_crf_loss_and_gradients_match_enumeration(spread):
    paddle.seed(0)
    golds = [[0, 2, 2, 1], [1], [2, 0]]
    head, scores = CrfHead(1, 3), spread * paddle.randn([7, 3])
    head.transitions.set_value(spread * paddle.randn([4, 4]))
    scores.stop_gradient = False
    ours, terms = head.loss(scores, np.concatenate(golds), np.array([4, 1, 2]))
    parts = zip(scores.split([4, 1, 2]), golds, strict=True)
    theirs = paddle.stack([enumerated_loss(part, head.transitions, gold) for part, gold in parts])
    assert_close(ours.numpy(), theirs.numpy())
    assert terms.tolist() == [1, 1, 1]
    weights = paddle.to_tensor([0.5, 2.0, -1.0])
    gradients = (
        paddle.grad((x * weights).sum(), [scores, head.transitions]) for x in (ours, theirs)
    )
    for actual, expected in zip(*gradients, strict=True):
        assert_close(actual.numpy(), expected.numpy())


def test_joint_loss_on_a_case_worked_by_hand():
    # The right tags get 1/2 and 1/4 in the first sentence, and 1/8 in the second.
    tag_scores = paddle.to_tensor([[1 / 2, 1 / 2], [3 / 4, 1 / 4], [1 / 8, 7 / 8]]).log()
    sums, terms = SoftmaxHead(1, 2).loss(tag_scores, np.array([0, 1, 0]), np.array([2, 1]))
    # The right classes get 1/16 and 1/2.
    class_scores = paddle.to_tensor([[15 / 16, 1 / 16], [1 / 2, 1 / 2]]).log()
    joint = JointLoss()(sums, terms, class_scores, paddle.to_tensor([1, 0]))
    bits = math.log(2)
    assert (sums / terms).tolist() == pytest.approx([(1 + 2) / 2 * bits, 3 / 1 * bits])
    assert joint.tolist() == pytest.approx([(1 + 2 + 4) / 3 * bits, (3 + 1) / 2 * bits])


def test_span_scores_and_smoothed_loss_match_a_loop_over_spans():
    paddle.seed(0)
    sentences = [Sentence("abcd", (Span(0, 2, "X"), Span(0, 3, "Y"))), Sentence("ef")]
    head, features = SpanHead(5, labels=2, reach=3, smoothing=0.2), paddle.randn([6, 5])
    scores = head(features, np.array([4, 2]))
    losses, terms = head.loss(scores, make_examples(sentences, ["X", "Y"], 128, 3))
    # Of X's four neighbours one starts before the text, and of Y's another is too long as well.
    targets = {(0, 2, 0): 0.85, (1, 2, 0): 0.05, (0, 1, 0): 0.05, (0, 3, 0): 0.05}
    targets |= {(0, 3, 1): 0.9, (1, 3, 1): 0.05, (0, 2, 1): 0.05}
    first, last = head.first(features), head.last(features)
    expected = np.zeros(2)
    for sentence, rows in enumerate((range(5), range(4, 7))):
        for start, end in itertools.combinations(rows, 2):
            if end - start <= 3:
                hidden = (first[start] + last[end - 1] + head.lengths[end - start - 1]).clip(0)
                inside = head.inside(features[start:end]).sigmoid().prod(axis=0)
                odds = head.judge(hidden[None]).exp()[0] * inside
                for label, p in enumerate((odds / (1 + odds)).tolist()):
                    target = targets.get((start, end, label), 0)
                    expected[sentence] -= target * math.log(p) + (1 - target) * math.log1p(-p)
    assert_close(losses.numpy(), expected)
    assert terms.tolist() == [4, 2]
