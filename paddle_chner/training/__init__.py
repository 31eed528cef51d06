"""One loop for every model, and the run's folder that it fills."""

# Whichever module is imported first, Paddle must arrive through `runtime`.
from paddle_chner import runtime  # noqa: F401
