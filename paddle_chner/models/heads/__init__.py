"""Heads turn features into tag scores, and scores into each sentence's loss."""
