import re

import pytest

from paddle_chner.config import Recipe
from tests.support import ROOT
from tools.publish import DOCUMENTS, refreshed


@pytest.mark.parametrize("path", DOCUMENTS, ids=lambda path: path.name)
def test_tables_equal_the_records_and_links_resolve(path):
    text = path.read_text("utf-8")
    assert refreshed(text) == text, "run python -m tools.publish"
    for target in re.findall(r"\]\((?!https:)([^)#]+)", text):
        assert (path.parent / target).exists()


def test_every_setting_is_documented():
    sections = Recipe.model_json_schema()["$defs"]
    keys = {
        f"{name.removesuffix('Settings').lower().replace('glyph', 'glyphs')}.{key}"
        for name, section in sections.items()
        for key in section["properties"]
    }
    page = (ROOT / "docs" / "recipes.md").read_text("utf-8")
    assert set(re.findall(r"^\| `(\w+\.\w+)`", page, re.M)) == keys
