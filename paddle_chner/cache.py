"""What the cache folder holds. All of it can be made or downloaded again."""

import os
import shutil
from pathlib import Path

import platformdirs

SECTIONS = {
    "features": "frozen encoders' output",
    "autoencoders": "GLYNN's starting weights for other pictures",
    "corpora": "downloaded corpora",
}


def folder(section: str) -> Path:
    return Path(
        os.environ.get("CHNER_CACHE") or platformdirs.user_cache_dir("paddle_chner"), section
    )


def summary() -> str:
    lines = []
    for section, content in SECTIONS.items():
        size = sum(path.stat().st_size for path in folder(section).rglob("*") if path.is_file())
        lines.append(f"{size / 1e6:>9,.0f} MB  {folder(section)}  ({content})")
    return "\n".join(lines)


def clear(section: str) -> None:
    if folder(section).exists():
        shutil.rmtree(folder(section))
