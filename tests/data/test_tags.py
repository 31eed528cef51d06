import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities

from paddle_chner.data.sentence import Span, without_overlaps
from paddle_chner.data.tags import SCHEMES, spans_from_tags, tag_names, tags_from_spans
from tests.strategies import sentences


@given(st.lists(st.sampled_from([*tag_names(["A", "B"]), "E-A", "S-A", "S-B"]), max_size=12))
def test_any_row_of_tags_reads_as_conlleval_reads_it(tags):
    expected = [Span(start, last + 1, label) for label, start, last in get_entities(tags)]
    assert spans_from_tags(tags) == expected


@pytest.mark.parametrize("scheme", SCHEMES)
@given(sentence=sentences())
def test_spans_survive_every_scheme(scheme, sentence):
    tags = tags_from_spans(sentence.entities, len(sentence.text), scheme)
    assert tuple(spans_from_tags(tags, strict=True)) == sentence.entities


def test_strict_reading_drops_entities_that_open_with_a_stray_tag():
    assert spans_from_tags(["I-A", "I-A", "B-A", "I-B"], strict=True) == [(2, 3, "A")]


def test_the_longer_of_two_overlapping_spans_stays():
    spans = [Span(0, 2, "LOC"), Span(0, 4, "ORG"), Span(3, 5, "PER"), Span(4, 5, "X")]
    assert without_overlaps(spans) == [(0, 4, "ORG"), (4, 5, "X")]
