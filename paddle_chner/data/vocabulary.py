"""Characters to ids, one for one, so that offsets cannot slip."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

UNKNOWN, START, END = "[UNK]", "[CLS]", "[SEP]"


class Vocabulary:
    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens = list(tokens)
        self.ids = {token: index for index, token in enumerate(tokens)}
        self._seen: dict[str, int] = {}

    @classmethod
    def from_texts(cls, texts: Iterable[str]) -> "Vocabulary":
        """Characters that occur once are left out, so that the unknown character is trained."""
        counts = Counter(character for text in texts for character in text)
        return cls([UNKNOWN, *sorted(character for character, n in counts.items() if n > 1)])

    def encode(self, text: str) -> np.ndarray:
        for character in set(text).difference(self._seen):
            self._seen[character] = self._look_up(character)
        return np.fromiter(map(self._seen.__getitem__, text), np.int64, len(text))

    def knows(self, character: str) -> bool:
        return self._look_up(character) != self.ids[UNKNOWN]

    def _look_up(self, character: str) -> int:
        """The character itself if it is known; failing that, with case, width or accent folded."""
        narrow = unicodedata.normalize("NFKC", character)
        bare = unicodedata.normalize("NFD", narrow.lower())[0] if narrow.isalpha() else narrow
        forms = (character, character.lower(), narrow, narrow.lower(), bare, f"##{character}")
        return next((self.ids[form] for form in forms if form in self.ids), self.ids[UNKNOWN])
