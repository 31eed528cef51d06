"""Several runs side by side, and beside the papers' figures."""
