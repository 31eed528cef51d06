"""`export.json`: what an export needs besides its graph."""

import hashlib
from pathlib import Path
from typing import Literal

import xxhash
from pydantic import BaseModel

from paddle_chner.blueprint import Blueprint
from paddle_chner.errors import ChnerError
from paddle_chner.storage import read_versioned, write_json

FORMAT_VERSION = 1
MANIFEST, ONNX_FILE = "export.json", "model.onnx"
PADDLE_FILES = "inference.json", "inference.pdiparams"
Kind = Literal["onnx", "onnx-int8", "paddle"]


class Manifest(BaseModel):
    kind: Kind
    checksums: dict[str, str]
    transitions: list[list[float]] | None
    blueprint: Blueprint


def graph_files(kind: Kind) -> tuple[str, ...]:
    return PADDLE_FILES if kind == "paddle" else (ONNX_FILE,)


def checksums(folder: Path, kind: Kind) -> dict[str, str]:
    digests = {}
    for name in graph_files(kind):
        with (folder / name).open("rb") as file:
            digests[name] = hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()
    return digests


def is_export(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def write_manifest(folder: Path, manifest: Manifest) -> None:
    content = {"format_version": FORMAT_VERSION, **manifest.model_dump(mode="json")}
    write_json(folder / MANIFEST, content)


def read_manifest(folder: Path) -> Manifest:
    manifest = read_versioned(folder / MANIFEST, Manifest, FORMAT_VERSION)
    for name in graph_files(manifest.kind):
        if not (folder / name).is_file():
            raise ChnerError(f"{folder} is incomplete: it has no {name}")
    if checksums(folder, manifest.kind) != manifest.checksums:
        raise ChnerError(f"{folder} is damaged: its checksum is wrong. Export or copy it again.")
    return manifest
