"""`chner inspect`: look at the data before training on it."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paddle_chner import api
from paddle_chner.cli import arguments, printing
from paddle_chner.text import one_line

_FINDINGS = {
    "ill_formed_tags": "entities with ill-formed tags, read as conlleval reads them",
    "overlapping_entities": "entities that overlap a longer one, which only a span head learns",
    "entities_edged_with_space": "entities that begin or end with a space, unlike predictions",
    "duplicates": "texts that repeat an earlier one",
    "conflicting_duplicates": "repeated texts whose entities differ",
}


def register(commands: arguments.Commands) -> None:
    parser = arguments.add_command(commands, "inspect", run, "count and check annotated files")
    parser.add_argument(
        "files", type=Path, nargs="+", metavar="FILE", help="the training file first"
    )
    arguments.add_encoder(parser, "list the characters unknown to this encoder")
    arguments.add_reading(parser)
    arguments.add_json(parser)


def run(options: argparse.Namespace) -> None:
    files = {str(path): api.read(path, options.format, options.encoding) for path in options.files}
    audits = api.inspect(files, encoder=options.encoder)
    if options.json:
        print(printing.as_json(audits))
        return
    names = [path.name for path in map(Path, audits)]
    headers = names if len(set(names)) == len(names) else list(audits)
    print(printing.table(["", *headers], list(_rows(list(audits.values())))))
    known_to = options.encoder or "the first file (--encoder checks an encoder's vocabulary)"
    for name, found in audits.items():
        findings = list(_findings(found, known_to)) or ["nothing to report"]
        print(f"\n{one_line(name)}")
        print("\n".join(f"  {one_line(finding)}" for finding in findings))


def _rows(audits: list[dict[str, Any]]) -> Iterator[list[object]]:
    for key in ("sentences", "characters", "entities"):
        yield [key, *(audit[key] for audit in audits)]
    titles = {"labels": "label {}", "lengths": "{} length", "sentence_classes": "with {} entities"}
    for key, title in titles.items():
        for name in dict.fromkeys(name for audit in audits for name in audit[key]):
            yield [title.format(name), *(audit[key].get(name, 0) for audit in audits)]


def _findings(audit: dict[str, Any], known_to: str) -> Iterator[str]:
    findings = {title: audit[key] for key, title in _FINDINGS.items()}
    findings |= {f"texts that are also in {name}": leak for name, leak in audit["leakage"].items()}
    for title, finding in findings.items():
        if finding["count"]:
            yield f"{title}: {finding['count']} (at {', '.join(map(str, finding['lines']))})"
    if missing := audit["labels_missing_from_train"]:
        yield f"labels that the first file lacks, which can only be missed: {', '.join(missing)}"
    if (unknown := audit["unknown_characters"])["count"]:
        examples = " ".join(map(repr, unknown["examples"]))
        yield f"characters unknown to {known_to}: {unknown['count']}, such as {examples}"
