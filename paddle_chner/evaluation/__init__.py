"""Comparing entities with the gold ones. Nothing here imports Paddle."""
