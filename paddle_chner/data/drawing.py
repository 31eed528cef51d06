"""Drawing characters from a font, and laying pictures out to look at."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from noto_cjk_sans_otc import FONT_PATH
from PIL import Image, ImageDraw, ImageFont

from paddle_chner.data.pictures import CHINESE, SIZE, SOLID, Pictures
from paddle_chner.errors import ChnerError

_SIMPLIFIED_FACE = 2  # Noto Sans CJK SC, in the collection


@dataclass(frozen=True)
class Typeface:
    """A font, and the characters to draw from it."""

    path: Path
    face: int
    characters: str

    @classmethod
    def for_vocabulary(
        cls, tokens: Iterable[str], font: str | None, non_chinese: bool
    ) -> "Typeface":
        """The vocabulary's characters that the font has, so none becomes its "missing" box."""
        path, face = (
            (Path(font).expanduser(), 0) if font else (Path(str(FONT_PATH)), _SIMPLIFIED_FACE)
        )
        try:
            with TTFont(path, fontNumber=face, lazy=True) as tables:
                covered = tables.getBestCmap() or {}
        except Exception as error:  # fontTools raises many kinds
            raise ChnerError(f"cannot read the font {path}: {error}") from error
        singles = {token.removeprefix("##") for token in tokens}
        characters = sorted(
            character
            for character in singles
            if len(character) == 1
            and ord(character) in covered
            and (non_chinese or CHINESE.match(character))
        )
        if not any(map(CHINESE.match, characters)):
            raise ChnerError(f"the font {path} has none of the vocabulary's Chinese characters")
        return cls(path, face, "".join(characters))

    def checksum(self) -> str:
        """Of the font and not the pixels, which shift a little between releases of FreeType."""
        return hashlib.sha256(self.path.read_bytes() + self.characters.encode()).hexdigest()

    def draw(self) -> Pictures:
        font = ImageFont.truetype(self.path, SIZE, self.face, layout_engine=ImageFont.Layout.BASIC)
        # The em square of a Chinese font reaches 0.88 above the baseline.
        origin = (SIZE / 2, round(0.88 * SIZE))
        pixels = np.zeros((2 + len(self.characters), SIZE, SIZE), np.uint8)
        pixels[SOLID] = 255
        for row, character in enumerate(self.characters, 2):
            picture = Image.new("L", (SIZE, SIZE))
            ImageDraw.Draw(picture).text(origin, character, 255, font, anchor="ms")
            pixels[row] = np.asarray(picture)
        return Pictures(self.characters, pixels)


def contact_sheet(pixels: np.ndarray, columns: int = 16) -> Image.Image:
    """Pictures in rows, black on white, with grey between them."""
    columns, cell = min(columns, len(pixels)), SIZE + 2
    sheet = Image.new("L", (columns * cell + 2, -(-len(pixels) // columns) * cell + 2), 200)
    for index, picture in enumerate(pixels):
        corner = (2 + index % columns * cell, 2 + index // columns * cell)
        sheet.paste(Image.fromarray(255 - picture), corner)
    return sheet
