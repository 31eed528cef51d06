"""Check that a model scores the same on a corpus's test sentences joined into one document.

python -m tools.long_documents runs/resume/bigru-crf/seed-1 resume
"""

import sys
from collections.abc import Sequence

import paddle_chner
from paddle_chner import Sentence, Span
from paddle_chner.data.corpora import load_corpus


def joined(sentences: Sequence[Sentence], separator: str) -> Sentence:
    spans: list[Span] = []
    offset = 0
    for sentence in sentences:
        spans += (
            Span(offset + start, offset + end, label) for start, end, label in sentence.entities
        )
        offset += len(sentence.text) + len(separator)
    return Sentence(separator.join(sentence.text for sentence in sentences), tuple(spans))


def main(model: str, dataset: str) -> None:
    ner, test = paddle_chner.load(model), load_corpus(dataset).test
    forms = {"apart": test, "run together": [joined(test, "")], "one a line": [joined(test, "\n")]}
    for name, gold in forms.items():
        print(f"{name}: F1 {paddle_chner.evaluate(gold, model=ner)['f1']:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
