"""Where files live, and how they are written so that a crash never leaves half of one."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from paddle_chner.errors import ChnerError, explain

if TYPE_CHECKING:
    from pydantic import BaseModel

M = TypeVar("M", bound="BaseModel")

_PACKAGE = Path(__file__).parent
# A wheel holds the configs inside the package; a checkout holds them beside it.
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` only once it is whole on disk."""
    if path.exists() and not path.is_file():
        raise ChnerError(f"cannot write {path}: it is a folder or a device, not a file")
    path = path.resolve() if path.is_symlink() else path
    # A folder, so that whatever a killed writer left in it goes with the next write.
    drafts = path.with_name(f".{path.name}.draft")
    draft = drafts / path.name
    try:
        shutil.rmtree(drafts, ignore_errors=True)
        drafts.mkdir(parents=True)
        yield draft
        draft.chmod(drafts.stat().st_mode & 0o666)  # safetensors ignores the user's umask
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    except OSError as error:
        raise ChnerError(
            f"cannot write {path}: {error.strerror or error}. What was saved before is intact; "
            "free some space or fix the folder, then run the same command again."
        ) from error
    finally:
        shutil.rmtree(drafts, ignore_errors=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, content: Any) -> None:
    write_text(path, json.dumps(content, ensure_ascii=False, indent=1) + "\n")


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ChnerError(f"{path} is damaged: it is not JSON ({error})") from error
    if not isinstance(content, dict):
        raise ChnerError(f"{path} is damaged: it should hold a JSON object")
    return content


def check_format(path: Path, content: dict[str, Any], supported: int) -> None:
    version = content.get("format_version")
    if not isinstance(version, int):
        raise ChnerError(f"{path} was not written by paddle_chner: it has no format_version")
    if version > supported:
        raise ChnerError(
            f"{path} has format {version}, and this release reads up to {supported}. "
            "Upgrade paddle_chner."
        )


def read_versioned(path: Path, kind: type[M], supported: int) -> M:
    from pydantic import ValidationError

    content = read_json(path)
    check_format(path, content, supported)
    try:
        return kind.model_validate(content)
    except ValidationError as error:
        raise ChnerError(f"{path} is damaged: {explain(error)}") from error
