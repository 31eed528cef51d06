import numpy as np
import pytest
from fontTools import subset
from fontTools.ttLib import TTFont

from paddle_chner.data.drawing import Typeface
from paddle_chner.errors import ChnerError

TOKENS = ["[UNK]", "一", "##丨", "国", "骨", "a", "\U000323ae"]  # no font has the last


def seen(text, font=None, non_chinese=False):
    pictures = Typeface.for_vocabulary(TOKENS, font, non_chinese).draw()
    return pictures.pixels[pictures.rows(text)]


def test_strokes_are_ink_in_the_middle_of_the_square():
    across, down, box = seen("一丨国")
    assert across.shape == (64, 64)
    assert (across[24:38, 8:56].max(axis=0) == 255).all()
    assert not across[:20].any()
    assert (down[8:56, 26:38].max(axis=1) == 255).all()
    assert not box[[0, -1]].any()
    assert not box[:, [0, -1]].any()


def test_characters_without_pictures_are_solid_if_chinese_and_blank_if_not():
    pixels = seen("龘\U000323aea，😀")
    assert [np.unique(picture).tolist() for picture in pixels] == [[255], [255], [0], [0], [0]]


def test_non_chinese_pictures_can_be_added():
    letter, unknown = seen("ab", non_chinese=True)
    assert letter.any()
    assert not unknown.any()


def test_another_font_never_shows_its_missing_box(tmp_path):
    default = Typeface.for_vocabulary(TOKENS, None, False)
    font, subsetter = TTFont(default.path, fontNumber=default.face), subset.Subsetter()
    assert font["name"].getDebugName(1) == "Noto Sans CJK SC"
    subsetter.options.layout_features = []
    subsetter.populate(text="一")
    subsetter.subset(font)
    font.save(tmp_path / "small.otf")
    present, absent = seen("一国", str(tmp_path / "small.otf"))
    assert 0 < present.mean() < 30
    assert absent.min() == 255


def test_a_file_that_is_no_font():
    with pytest.raises(ChnerError, match="cannot read the font"):
        seen("一", __file__)
