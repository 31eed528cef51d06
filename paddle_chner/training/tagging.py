"""A tagger's task: its loss on training examples, and its scores on a split."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import paddle
from paddle import Tensor

from paddle_chner.data.batch import Batch, chunks
from paddle_chner.data.corpus import Corpus
from paddle_chner.data.sentence import Sentence, Span
from paddle_chner.decoding.decoder import Decoder
from paddle_chner.decoding.spans import SpanDecoder, text_decoder
from paddle_chner.errors import ChnerError
from paddle_chner.evaluation.scores import score
from paddle_chner.models.saving import save_model
from paddle_chner.models.tagger import Scores, Tagger
from paddle_chner.progress import progress_bar
from paddle_chner.training.feature_cache import cached_features
from paddle_chner.training.history import Validation
from paddle_chner.training.team import ALONE, Team

_SCORING_CHARACTERS = 2048
_HELD_CHARACTERS = 16384  # a span head's scores for a whole split could take gigabytes
_QUIET_SECONDS = 2  # a bar for every short epoch would flood a log


class Assessment(NamedTuple):
    measures: dict[str, Any]
    entities: list[list[Span]]


class Split:
    """Sentences, ready for one tagger."""

    def __init__(
        self, tagger: Tagger, sentences: Sequence[Sentence], encoder_checksum: str | None = None
    ) -> None:
        """Given the encoder's checksum, the output of its frozen layers comes from the cache."""
        self.tagger, self.sentences = tagger, sentences
        self.examples = tagger.blueprint.examples(sentences)
        self.sizes = [len(example.text) for example in self.examples]
        if not self.examples:
            raise ChnerError("one of the splits holds only empty texts")
        self.features = None
        if tagger.encoder and tagger.encoder.frozen_layers and encoder_checksum:
            texts = [example.text for example in self.examples]
            self.features = cached_features(
                tagger.encoder, tagger.vocabulary, texts, encoder_checksum
            )

    def run(self, indices: Sequence[int], whole: str = "") -> tuple[Batch, Scores, Tensor]:
        examples = [self.examples[index] for index in indices]
        batch = Batch.pack([example.text for example in examples], self.tagger.vocabulary)
        frozen = np.concatenate([self.features[i] for i in indices]) if self.features else None
        batch = replace(batch, frozen=frozen, whole=whole)
        scores = self.tagger(batch)
        return batch, scores, self.tagger.losses(scores, examples)

    def assess(self, name: str, team: Team = ALONE) -> Assessment:
        """The measures go by the split's name: `dev`, `dev_loss`, `dev_strict` and so on."""
        decoder = self.tagger.blueprint.decoder(self.tagger.transitions())
        entities: dict[str, list[list[Span]]] = defaultdict(list)
        loss = right_classes = 0.0
        with progress_bar(f"scoring {name}", len(self.sentences), delay=_QUIET_SECONDS) as bar:
            for block in chunks(range(len(self.sentences)), self._length, _HELD_CHARACTERS):
                rows, block_loss, block_right = self._score(block, decoder.width, team)
                loss, right_classes = loss + block_loss, right_classes + block_right
                for index, part in zip(block, rows, strict=True):
                    for suffix, found in self._decode(self.sentences[index], part, decoder).items():
                        entities[name + suffix].append(found)
                bar.update(len(block))
        gold = [sentence.entities for sentence in self.sentences]
        measures: dict[str, Any] = {f"{name}_loss": loss / len(self.examples)}
        if self.tagger.class_edges:
            measures[f"{name}_sentence_accuracy"] = 100 * right_classes / len(self.examples)
        measures |= {key: score(gold, found) for key, found in entities.items()}
        return Assessment(measures, entities[name])

    def _length(self, sentence: int) -> int:
        return len(self.sentences[sentence].text)

    def _decode(
        self, sentence: Sentence, rows: np.ndarray, decoder: Decoder | SpanDecoder
    ) -> dict[str, list[Span]]:
        """The entities by each rule, under the suffix of its measure."""
        stream = text_decoder(sentence.text, decoder)
        stream.add(rows)
        found = [entity.span for entity in stream.finish()]
        if isinstance(decoder, Decoder) and self.tagger.blueprint.recipe.head.decoding == "argmax":
            strict = decoder.argmax(rows, strict=True)
            return {"": decoder.argmax(rows), "_strict": strict, "_viterbi": found}
        return {"": found}

    def _score(
        self, block: Sequence[int], width: int, team: Team
    ) -> tuple[list[np.ndarray], float, float]:
        """Consecutive sentences' scores, their summed loss, and how many classes are right."""
        ends = np.cumsum([*map(self._length, block)])
        all_rows, loss, right_classes = np.zeros((ends[-1], width), np.float32), 0.0, 0.0
        rows = dict(zip(block, np.split(all_rows, ends[:-1]), strict=True))
        first, stop = (
            bisect_left(self.examples, sentence, key=lambda example: example.sentence)
            for sentence in (block[0], block[-1] + 1)
        )
        mine = team.share(range(first, stop), self.sizes)
        for indices in chunks(mine, self.sizes.__getitem__, _SCORING_CHARACTERS):
            examples = [self.examples[index] for index in indices]
            with paddle.no_grad():
                batch, scores, losses = self.run(indices)
            loss += losses.sum().item()
            for example, part in zip(examples, batch.unpack(scores.tags.numpy()), strict=True):
                window = example.window
                rows[example.sentence][window.own_start : window.own_end] = part[window.owned]
            if scores.sentences is not None:
                guesses = scores.sentences.numpy().argmax(axis=1)
                right_classes += int((guesses == self.tagger.classes(examples)).sum())
        loss, right_classes = team.total(np.array([loss, right_classes])).tolist()
        return np.split(team.total(all_rows), ends[:-1]), loss, right_classes


class Tagging:
    def __init__(
        self,
        tagger: Tagger,
        corpus: Corpus,
        model_folder: Path,
        encoder_checksum: str | None,
        team: Team = ALONE,
    ) -> None:
        self.model, self.model_folder, self.team = tagger, model_folder, team
        self.train = Split(tagger, corpus.train, encoder_checksum)
        self.dev = Split(tagger, corpus.dev, encoder_checksum)
        tracked = tagger.blueprint.recipe.train.track_test and corpus.test
        self.test = Split(tagger, corpus.test, encoder_checksum) if tracked else None
        self.sizes: Sequence[int] = self.train.sizes

    def losses(self, indices: Sequence[int]) -> Tensor:
        if self.team.size == 1:
            return self.train.run(indices)[2]
        mine = self.team.share(indices, self.sizes)
        whole = "".join(self.train.examples[index].text for index in indices)
        # A worker left without a sentence runs one for nothing, to have gradients like the rest.
        return self.train.run(mine or indices[:1], whole)[2] * int(bool(mine))

    def validate(self) -> Validation:
        measures = self.dev.assess("dev", self.team).measures
        if self.test:
            measures["test"] = self.test.assess("test", self.team).measures["test"]
        return Validation(measures["dev"]["f1"], measures)

    def keep(self) -> None:
        save_model(self.model, self.model_folder)
