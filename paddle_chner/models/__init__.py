"""The tagger and its parts."""

# Whichever part is imported first, Paddle must arrive through `runtime`.
from paddle_chner import runtime  # noqa: F401
