"""Characters as the glyph networks see them: 64×64 grey pictures, ink 255."""

import re

import numpy as np

SIZE = 64
BLANK, SOLID = 0, 1  # the rows for any other character, and for a Chinese one with no picture
CHINESE = re.compile("[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")


class PictureIndex:
    def __init__(self, characters: str) -> None:
        self._rows = {character: row for row, character in enumerate(characters, 2)}

    def rows(self, text: str) -> np.ndarray:
        rows = (self._rows.get(c) or (SOLID if CHINESE.match(c) else BLANK) for c in text)
        return np.fromiter(rows, np.int64, len(text))


class Pictures(PictureIndex):
    def __init__(self, characters: str, pixels: np.ndarray) -> None:
        """`pixels` is [2 + characters, 64, 64]: the blank, the solid, then each character's."""
        super().__init__(characters)
        self.characters, self.pixels = characters, pixels
