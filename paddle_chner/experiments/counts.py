"""The papers' tables about their corpora."""

from collections import Counter
from collections.abc import Mapping, Sequence

from paddle_chner.config import load_recipe
from paddle_chner.data.corpus import Corpus
from paddle_chner.data.examples import sentence_classes
from paddle_chner.data.sentence import Sentence
from paddle_chner.experiments.sheets import Sheet
from paddle_chner.experiments.specs import Table

_SPLITS = ("train", "dev", "test")


def count_sheet(table: Table, corpora: Mapping[str, Corpus]) -> Sheet:
    counted = {
        (name, split): _count(getattr(corpus, split), name)
        for name, corpus in corpora.items()
        for split in _SPLITS
    }
    rows = []
    for row in table.rows:
        dataset = row.dataset or table.dataset
        ours = [
            str(counted[dataset, s][row.name]) if dataset in corpora else "not run" for s in _SPLITS
        ]
        rows.append(
            [f"{dataset} {row.name}", *ours, *(str(row.published.get(s, "-")) for s in _SPLITS)]
        )
    headers = ["", *_SPLITS, *(f"paper's {split}" for split in _SPLITS)]
    return Sheet(table.title, headers, rows, [table.note] * bool(table.note))


def _count(sentences: Sequence[Sentence], dataset: str) -> Counter[str]:
    sizes = [len(sentence.entities) for sentence in sentences]
    counts = Counter(span.label for sentence in sentences for span in sentence.entities)
    counts.update(
        sentences=len(sentences),
        entities=sum(sizes),
        characters=sum(len(s.text) for s in sentences),
    )
    if (joint := load_recipe("joint", dataset).joint) and joint.class_edges:
        counts.update(
            f"class {'ABC'[index]}" for index in sentence_classes(sizes, joint.class_edges)
        )
    return counts
