"""Choosing entities from the tag scores of a whole text."""

from collections.abc import Sequence

import numpy as np

from paddle_chner.data.sentence import Span
from paddle_chner.data.tags import spans_from_tags, tag_names
from paddle_chner.decoding.chain import Paths, viterbi


class Decoder:
    """For both tagging heads: a softmax is a CRF whose legal transitions score zero."""

    reach, overlaps = 0, ()  # tags join up across windows, and cannot overlap

    def __init__(
        self, labels: Sequence[str], transitions: np.ndarray | None = None, multiline: bool = False
    ) -> None:
        self.multiline = multiline  # whether an entity may run over a line break
        self.labels, self.tags = list(labels), tag_names(labels)
        self.width = len(self.tags)  # the scores of each character
        self.transitions = _illegal_transitions(self.tags)
        if transitions is not None:
            self.transitions += transitions

    def best(self, scores: np.ndarray) -> list[Span]:
        """The entities of the best well-formed path."""
        if not len(scores):
            return []
        return self._spans(viterbi(scores.astype(np.float64), self.transitions))

    def argmax(self, scores: np.ndarray, *, strict: bool = False) -> list[Span]:
        """The entities of each position's best tag, stray tags and all, as the papers decode."""
        return self._spans(scores.argmax(axis=1), strict)

    def probabilities(self, scores: np.ndarray, spans: Sequence[Span]) -> list[float]:
        """For each span, the share of well-formed paths that hold exactly that entity."""
        if not spans:
            return []
        paths = Paths(scores, self.transitions)
        shares = []
        for start, end, label in spans:
            first, inside = self.tags.index(f"B-{label}"), self.tags.index(f"I-{label}")
            tags = np.array([first] + [inside] * (end - start - 1))
            shares.append(min(1.0, paths.probability(start, tags, barred_next=inside)))
        return shares

    def _spans(self, path: np.ndarray, strict: bool = False) -> list[Span]:
        return spans_from_tags([self.tags[tag] for tag in path.tolist()], strict=strict)


def _illegal_transitions(tags: list[str]) -> np.ndarray:
    """An I tag may follow only the B or I of its own label."""
    penalties = np.zeros((len(tags) + 1, len(tags) + 1))
    for index, tag in enumerate(tags):
        if tag.startswith("I-"):
            penalties[:, index] = -np.inf
            penalties[[tags.index(f"B-{tag[2:]}"), index], index] = 0
    return penalties
