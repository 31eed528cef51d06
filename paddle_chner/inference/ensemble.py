"""Several models, voting."""

import itertools
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from paddle_chner.data.sentence import Entity
from paddle_chner.decoding.selection import vote
from paddle_chner.errors import ChnerError
from paddle_chner.inference.recognizer import Recognizer, TextTagger


class Ensemble(TextTagger):
    def __init__(self, members: Sequence[Recognizer]) -> None:
        if not members:
            raise ChnerError("give at least one model")
        self.members, self.labels = members, members[0].labels
        for member in members:
            if differing := set(member.labels) ^ set(self.labels):
                raise ChnerError(
                    f"these models cannot vote: only some know the label {min(differing)}"
                )
        self.overlaps = {kind for member in members for kind in member.overlaps}

    def entities(
        self, texts: Iterable[str], first_budgets: Sequence[int]
    ) -> Iterator[list[Entity]]:
        """The members take turns by the batch, so that they can share an encoder's output."""
        copies = zip(self.members, itertools.tee(texts, len(self.members)), strict=True)
        streams = [member.by_batch(copy, first_budgets) for member, copy in copies]
        waiting: list[deque[list[Entity]]] = [deque() for _ in streams]
        while True:
            for stream, ballots in zip(streams, waiting, strict=True):
                if not ballots:
                    if (finished := next(stream, None)) is None:
                        return
                    ballots.extend(finished)
            while all(waiting):
                yield vote([ballots.popleft() for ballots in waiting], self.overlaps)
