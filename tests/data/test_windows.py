from hypothesis import given
from hypothesis import strategies as st

from paddle_chner.data.examples import balanced_edges, make_examples
from paddle_chner.data.sentence import Sentence, Span
from paddle_chner.data.vocabulary import Vocabulary
from paddle_chner.data.windows import windows


@given(st.text("字字字字字字。！”\n《》 a", max_size=300), st.integers(1, 64))
def test_owned_parts_tile_the_text_and_windows_fit(text, size):
    found = list(windows(text, size))
    assert "".join(text[w.start : w.end][w.owned] for w in found) == text
    assert all(0 <= w.start <= w.own_start < w.own_end <= w.end <= w.start + size for w in found)


def test_windows_inside_a_sentence_see_beyond_what_they_own():
    for window in windows("字" * 1000, 64):
        assert window.own_start == 0 or window.own_start - window.start >= 8
        assert window.own_end == 1000 or window.end - window.own_end >= 8


def test_only_a_text_that_does_not_fit_is_cut_into_sentences():
    parts = ["他看了《你好！世界》。", "她说：“走吧！”\n", "见a.cn?q=1，好吗? ", "完"]
    text = "".join(parts)
    assert [text[w.start : w.end] for w in windows(text, 20)] == parts
    assert len(list(windows(text, len(text)))) == 1


def test_an_entity_longer_than_the_window_is_still_trained_on():
    examples = make_examples([Sentence("字" * 50, (Span(5, 45, "X"),))], ["X"], 16)
    tags = [tag for example in examples for tag in example.tags[example.window.owned]]
    assert tags == [0] * 5 + [1] + [2] * 39 + [0] * 5


def test_class_edges_balance_the_classes():
    assert balanced_edges([0] * 10 + [1] * 6 + [2] * 4 + [3] * 5 + [9] * 5) == (1, 3)
    assert balanced_edges([1, 1, 4]) == (4,)
    assert balanced_edges([2, 2]) == (3,)


def test_look_up_folds_case_width_and_accents_one_id_for_each_character():
    vocabulary = Vocabulary(["[UNK]", "a", "，", ",", "e", "##龘"])
    assert vocabulary.encode("aAＡ，,É龘 😀İ㍿").tolist() == [1, 1, 1, 2, 3, 4, 5, 0, 0, 0, 0]
