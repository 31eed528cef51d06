"""Tagging raw text with a saved model."""
