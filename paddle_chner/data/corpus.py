"""Three splits of sentences."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from paddle_chner.data.sentence import Sentence, checksum
from paddle_chner.errors import ChnerError

DEV_SHARE = 0.1


@dataclass(frozen=True)
class Corpus:
    name: str
    train: Sequence[Sentence]
    dev: Sequence[Sentence]
    test: Sequence[Sentence] = ()

    @cached_property
    def checksums(self) -> dict[str, str]:
        splits = {"train": self.train, "dev": self.dev, "test": self.test}
        return {name: checksum(sentences) for name, sentences in splits.items()}

    def first(self, sentences: int | None) -> "Corpus":
        """Each split cut to that many, under a name that says so."""
        splits = (split[:sentences] for split in (self.train, self.dev, self.test))
        return Corpus(slice_name(self.name, sentences), *splits)


def slice_name(corpus: str, sentences: int | None) -> str:
    return f"{corpus}-first-{sentences}" if sentences else corpus


def hold_out(sentences: Sequence[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Train and dev. The split is the same for every run, and copies of a text stay together."""
    texts = list(dict.fromkeys(sentence.text for sentence in sentences))
    if len(texts) < 2:
        raise ChnerError("one text cannot be split into train and dev; give a dev file too")
    # Of Python's random functions, only random() promises the same numbers in every release.
    draw = random.Random(0).random
    held = set(sorted(texts, key=lambda _: draw())[: max(1, round(DEV_SHARE * len(texts)))])
    return [s for s in sentences if s.text not in held], [s for s in sentences if s.text in held]
