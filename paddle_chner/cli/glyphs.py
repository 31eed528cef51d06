"""`chner draw` and `chner autoencoder`."""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from paddle_chner.cli import arguments
from paddle_chner.errors import ChnerError

if TYPE_CHECKING:
    from paddle_chner.config import GlyphSettings
    from paddle_chner.data.drawing import Typeface

_LONGEST_DRAWING = 2000


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(commands, "draw", draw, "show a text as a glyph model sees it")
    parser.add_argument("text", metavar="TEXT")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.png")
    parser.add_argument("--model", type=Path, help="use the pictures that this model carries")
    arguments.add_recipe_changes(parser)

    parser = arguments.add_command(
        commands, "autoencoder", train_autoencoder, "train GLYNN's starting weights"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    arguments.add_recipe_changes(parser)
    arguments.add_device(parser)


def draw(options: argparse.Namespace) -> None:
    from paddle_chner.data.drawing import contact_sheet
    from paddle_chner.storage import replacing

    if not 0 < len(options.text) <= _LONGEST_DRAWING:
        raise ChnerError(f"give between 1 and {_LONGEST_DRAWING} characters to draw")
    if options.model:
        from paddle_chner.models.saving import load_model

        if not (glyphs := load_model(options.model).glyphs):
            raise ChnerError(f"{options.model} is not a glyph model: it has no pictures")
        pictures = glyphs.pictures
    else:
        _, typeface = _glyphs(options)
        needed = "".join(set(options.text) & set(typeface.characters))
        pictures = replace(typeface, characters=needed).draw()
    with replacing(options.out) as draft:
        contact_sheet(pictures.pixels[pictures.rows(options.text)]).save(draft, "PNG")


def train_autoencoder(options: argparse.Namespace) -> None:
    from paddle_chner import runtime
    from paddle_chner.training import autoencoding, recording

    runtime.start(options.device)
    settings, typeface = _glyphs(options)
    if not (epochs := settings.autoencoder_epochs):
        raise ChnerError("glyphs.autoencoder_epochs is 0, so there is nothing to train")
    print(autoencoding.train_autoencoder(typeface, epochs, options.out, recording.Options()))


def _glyphs(options: argparse.Namespace) -> tuple[GlyphSettings, Typeface]:
    from paddle_chner.config import load_recipe
    from paddle_chner.data.drawing import Typeface
    from paddle_chner.encoders.pretrained import load_vocabulary

    recipe = load_recipe("glynn").changed(arguments.overrides(options))
    if not (recipe.encoder and (glyphs := recipe.glyphs)):
        raise ChnerError("pictures need the recipe's encoder and glyphs sections")
    tokens = load_vocabulary(recipe.encoder.name).tokens
    return glyphs, Typeface.for_vocabulary(tokens, glyphs.font, glyphs.non_chinese)
