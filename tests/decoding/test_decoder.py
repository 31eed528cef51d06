import itertools

import numpy as np
import pytest

from paddle_chner.data.tags import spans_from_tags
from paddle_chner.decoding.decoder import Decoder
from paddle_chner.decoding.stream import TextDecoder


def well_formed_paths(tags, scores, transitions):
    """Each one's entities and unnormalised probability."""
    for path in itertools.product(range(len(tags)), repeat=len(scores)):
        names = [tags[tag] for tag in path]
        if (spans := spans_from_tags(names)) == spans_from_tags(names, strict=True):
            steps = itertools.pairwise([-1, *path, -1])
            total = scores[range(len(path)), path].sum() + sum(transitions[step] for step in steps)
            yield spans, np.exp(total)


@pytest.mark.parametrize("seed", range(20))
def test_best_path_and_probabilities_match_enumeration(seed):
    random = np.random.default_rng(seed)
    scores, transitions = 2 * random.normal(size=(1 + seed % 5, 5)), random.normal(size=(6, 6))
    decoder = Decoder(["A", "B"], transitions)
    paths = list(well_formed_paths(decoder.tags, scores, transitions))
    assert decoder.best(scores) == max(paths, key=lambda path: path[1])[0]
    spans = sorted({span for found, _ in paths for span in found})
    total = sum(weight for _, weight in paths)
    expected = [sum(w for found, w in paths if span in found) / total for span in spans]
    assert decoder.probabilities(scores, spans) == pytest.approx(expected)


def test_a_stray_tag_counts_only_for_argmax():
    decoder, scores = Decoder(["A"]), np.array([[0, 1, 9.0], [0, 0, 9], [9, 0, 0], [1, 0, 1.5]])
    assert decoder.argmax(scores) == [(0, 2, "A"), (3, 4, "A")]
    assert decoder.argmax(scores, strict=True) == []
    assert decoder.best(scores) == [(0, 2, "A")]


@pytest.mark.parametrize("inside_bonus", [0, 3, 50])
def test_decoding_in_blocks_equals_decoding_at_once(inside_bonus):
    scores = 2 * np.random.default_rng(0).normal(size=(40_000, 3)) + [0, 0, inside_bonus]
    decoder = Decoder(["A"])
    stream, most_held = TextDecoder("字" * len(scores), decoder), 0
    for part in np.array_split(scores, 400):
        stream.add(part)
        most_held = max(most_held, sum(map(len, stream.pending)))
    entities, spans = stream.finish(), decoder.best(scores)
    assert [entity[:3] for entity in entities] == spans
    assert most_held < 10_000 or len(spans) == 1
