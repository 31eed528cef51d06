import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paddle_chner.data.sentence import Entity, Sentence, overlaps_in
from paddle_chner.decoding.selection import select, vote
from paddle_chner.decoding.spans import SpanDecoder, text_decoder
from paddle_chner.inference.outputs import _marked

entities = st.lists(
    st.builds(
        lambda start, length, label: Entity(start, start + length, label, "", 1),
        *(st.integers(0, 8), st.integers(1, 5), st.sampled_from("AB")),
    ),
    max_size=8,
    unique=True,
)


def relation(a, b):
    ours, theirs = (set(range(entity.start, entity.end)) for entity in (a, b))
    if ours == theirs:
        return "coinciding"
    return "nested" if ours < theirs or ours > theirs else "crossing" if ours & theirs else None


@given(entities, st.sets(st.sampled_from(["coinciding", "nested", "crossing"])))
def test_an_entity_goes_only_for_a_better_one_that_stays(candidates, allowed):
    kept = select(candidates, allowed)
    for place, entity in enumerate(candidates):
        better = [other for other in candidates[:place] if other in kept]
        assert (entity in kept) == all(relation(entity, b) in {None, *allowed} for b in better)


@given(entities)
def test_the_kinds_of_overlap_are_those_of_all_pairs(found):
    kinds = {relation(a, b) for a, b in itertools.combinations(found, 2)} - {None}
    assert overlaps_in([Sentence("", tuple(entity.span for entity in found))]) == kinds


@given(entities)
def test_marks_cover_each_entity_and_keep_the_text(found):
    text, covered = "abcdefghijklmn", dict.fromkeys(found, "")

    def mark(entity, inside):
        covered[entity] += inside
        return inside

    assert _marked(text, found, str, mark) == text
    assert covered == {entity: text[entity.start : entity.end] for entity in found}


def test_a_vote_worked_by_hand():
    def ballot(*spans):
        return [Entity(start, end, "A", "", score) for start, end, score in spans]

    ballots = [
        ballot((0, 2, 0.6), (4, 6, 0.9), (8, 9, 1.0)),
        ballot((0, 2, 0.6), (4, 6, 0.9)),
        ballot((0, 2, 0.8), (5, 7, 0.5)),
        ballot((0, 3, 1.0), (5, 7, 0.5)),
    ]
    assert vote(ballots, ()) == ballot((0, 2, 0.5), (4, 6, 0.45))
    assert vote(ballots, {"crossing"}) == ballot((0, 2, 0.5), (4, 6, 0.45), (5, 7, 0.25))


@pytest.mark.parametrize(("threshold", "texts"), [(0.9, []), (0.5, ["bc"]), (0.35, ["a", "bc"])])
def test_a_span_must_pass_the_threshold_and_keeps_its_probability(threshold, texts):
    chances = {"a": 0.4, "ab": 0.45, "b": 0.3, "bc": 0.8, "c": 0.01, "": 1e-9}
    p = np.array([*chances.values()]).reshape(3, 2)
    stream = text_decoder("abc", SpanDecoder(["X"], 2, threshold, (), multiline=False))
    stream.add(np.log(p / (1 - p)))
    assert [(e.text, e.score) for e in stream.finish()] == [
        (text, pytest.approx(chances[text])) for text in texts
    ]
