"""The glyph paper's networks over pictures of characters."""
