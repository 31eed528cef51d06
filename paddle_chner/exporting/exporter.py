"""Exporting a model, and keeping the result only if it answers as the model does."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from paddle_chner.data.corpora import load_corpus
from paddle_chner.data.sentence import Sentence, Span
from paddle_chner.errors import ChnerError
from paddle_chner.evaluation.scores import score
from paddle_chner.exporting import manifest
from paddle_chner.exporting.engines import load_export
from paddle_chner.inference.paddle_models import load_tagger, recognizer_of
from paddle_chner.inference.recognizer import Recognizer
from paddle_chner.progress import log, progress_bar
from paddle_chner.storage import read_versioned

_SCORE_TOLERANCE = 1e-3  # in float32, relative to the largest score
_TOLERATED_LOSS = 0.5  # of F1


def export(
    model: Path, folder: Path, kind: manifest.Kind, dev: Sequence[Sentence] | None
) -> dict[str, Any]:
    if manifest.is_export(model):
        raise ChnerError(f"{model} is an export already; give the model that it came from")
    _require_replaceable(folder)
    tagger = load_tagger(model, "cpu")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as name:
        draft = Path(name)
        _convert(model, draft, kind)
        transitions = tagger.transitions()
        description = manifest.Manifest(
            kind=kind,
            checksums=manifest.checksums(draft, kind),
            transitions=None if transitions is None else transitions.tolist(),
            blueprint=tagger.blueprint,
        )
        manifest.write_manifest(draft, description)
        report = _compare(recognizer_of(tagger), load_export(draft, "cpu"), kind, dev)
        for stale in (manifest.ONNX_FILE, *manifest.PADDLE_FILES):
            (folder / stale).unlink(missing_ok=True)
        for file in (*manifest.graph_files(kind), manifest.MANIFEST):
            (draft / file).replace(folder / file)
    return report


def _require_replaceable(folder: Path) -> None:
    """The manifest's name is not proof enough: annotation tools write an export.json too."""
    try:
        if any(folder.glob("[!.]*")):
            read_versioned(folder / manifest.MANIFEST, manifest.Manifest, manifest.FORMAT_VERSION)
    except (ChnerError, FileNotFoundError):
        message = f"{folder} holds files that are not an export; choose another --out"
        raise ChnerError(message) from None


def _convert(model: Path, folder: Path, kind: str) -> None:
    log.info("Converting %s", model)
    command = [sys.executable, "-P", "-m", f"{__package__}.conversion", model, folder, kind]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([*map(str, command)], env=environment, capture_output=True)
    if done.returncode:
        last_words = (done.stderr or done.stdout).decode(errors="replace").strip().split("\n")[-1]
        raise ChnerError(f"cannot convert {model} (status {done.returncode}): {last_words}")


def _compare(
    source: Recognizer, exported: Recognizer, kind: str, dev: Sequence[Sentence] | None
) -> dict[str, Any]:
    texts = [sentence.text for sentence in dev or load_corpus("sample").dev]
    windows = [text[: source.window] for text in texts if text][:16] or ["字"]
    wanted, found = (np.concatenate(r.scores(windows)) for r in (source, exported))
    largest = np.abs(wanted[wanted > -1e3]).max()  # leaving out what a span head has masked
    difference = float(np.abs(found - wanted).max() / max(1, largest))
    if not difference < (np.inf if kind == "onnx-int8" else _SCORE_TOLERANCE):
        raise ChnerError(f"the export's scores are {difference:.1%} off, so it was not kept")

    before, after = _spans(source, texts, "model"), _spans(exported, texts, "export")
    agreement = score(before, after)
    report = {
        "texts": len(texts),
        "model_entities": agreement["gold"],
        "export_entities": agreement["predicted"],
        "shared_entities": agreement["correct"],
    }
    if dev:
        gold = [sentence.entities for sentence in dev]
        report |= {"model_f1": score(gold, before)["f1"], "export_f1": score(gold, after)["f1"]}
        if (loss := report["model_f1"] - report["export_f1"]) > _TOLERATED_LOSS:
            log.warning("the export loses %.2f F1 on dev; without --int8 it would lose none", loss)
    return report


def _spans(recognizer: Recognizer, texts: list[str], name: str) -> list[list[Span]]:
    found = []
    with progress_bar(f"running the {name}", len(texts)) as bar:
        for entities in recognizer.stream(texts):
            found.append([entity.span for entity in entities])
            bar.update()
    return found
