"""Chinese named-entity recognition on PaddlePaddle."""

from paddle_chner.api import evaluate, export, inspect, load, read, train, write
from paddle_chner.data.sentence import Entity, Sentence, Span
from paddle_chner.errors import ChnerError

__all__ = [
    "ChnerError",
    "Entity",
    "Sentence",
    "Span",
    "evaluate",
    "export",
    "inspect",
    "load",
    "read",
    "train",
    "write",
]
