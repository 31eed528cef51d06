"""The public corpora, pinned to a commit and a checksum, and the bundled sample."""

import os
import tarfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from paddle_chner import cache
from paddle_chner.data import formats
from paddle_chner.data.corpus import Corpus, hold_out
from paddle_chner.data.sentence import Sentence, checksum
from paddle_chner.errors import ChnerError

HOST = "https://raw.githubusercontent.com/"
SAMPLE = Path(__file__).with_name("sample")


@dataclass(frozen=True)
class Split:
    file: str
    sha256: str  # of the download
    content: str  # how `checksum` of its sentences begins, which survives a change of newlines
    member: str | None = None


@dataclass(frozen=True)
class Source:
    folder: str
    address: str
    train: Split
    dev: Split | None
    test: Split
    label_suffix: str = ""


_WEIBO = Source(
    "weibo",
    "hltcoe/golden-horse/7a73c08e45ed94312af4ef2d97cc35a47d029e99/data/",
    Split(
        "weiboNER_2nd_conll.train",
        "4e8954c54ab33b0afc9a8abb85715c47422645cc6d1b49fdb24540f4a427e997",
        "eb3eb56f896c335a",
    ),
    Split(
        "weiboNER_2nd_conll.dev",
        "e72730d83aac680505280b6301c879b3ba470d29ac308979d48cdc58ee4907cc",
        "3f63599549147e9f",
    ),
    Split(
        "weiboNER_2nd_conll.test",
        "faaf6c0ebde5348b935cfd5c89f0f22c9e0779d60667d8b5efbc647b6707d50e",
        "1b3ebc87cd06dd39",
    ),
)
SOURCES = {
    "weibo": _WEIBO,
    "weibo-nam": replace(_WEIBO, label_suffix=".NAM"),
    "msra": Source(
        "msra",
        "zjy-ucas/ChineseNER/48e1007e60194c13377f8ce612c505d484b18c7d/data/",
        Split(
            "example.train",
            "fbacf4110b131354270b7ff470c88eb84645f0ed8df30c3e409dde437cb45e70",
            "2e98993f2e79609c",
        ),
        Split(
            "example.dev",
            "7d8e6fcd1745e6adcb99d90307d84c3a0f9f8ff5ee6fe62ca27646cb765fc38a",
            "e1b15c3f6acd02f4",
        ),
        Split(
            "example.test",
            "233299005f941a4b055e38aadcf3ee853e44bc1f88166078d3b52b26b77ea362",
            "95eeb7586dbdb5c5",
        ),
    ),
    "msra-sighan": Source(
        "msra-sighan",
        "hspuppy/hugbert/231f5c8a266a16525b36238c083e3ee0e29542a6/ner_dataset/",
        Split(
            "msra.tgz",
            "b41cbe145327c8d0cf35ad41d48e347149207dfe2f38d840b6ff38b89ea91f2c",
            "ed36538ae4a48553",
            "train.txt",
        ),
        None,
        Split(
            "msra.tgz",
            "b41cbe145327c8d0cf35ad41d48e347149207dfe2f38d840b6ff38b89ea91f2c",
            "3dfabb62e30b7df1",
            "test_label.txt",
        ),
    ),
    "resume": Source(
        "resume",
        "jiesutd/LatticeLSTM/24d17f4270f11d2f75046789d8b67eaa2b907dce/ResumeNER/",
        Split(
            "train.char.bmes",
            "93b9bb0be5dd4730121587f9dc1378de3fbbe55cba1c575edec271f822c27be7",
            "43d818e089bd68f6",
        ),
        Split(
            "dev.char.bmes",
            "1b0d67153e6e8543e9444936ed1b107bd843078c282533898085e1a9aa293952",
            "aa8af710040bfa0a",
        ),
        Split(
            "test.char.bmes",
            "c4a9f42622819a4b59f66e184d446ebfa89b2f1dbba06e11d70675e59fe7e79b",
            "06b1f6dec7c2e77c",
        ),
    ),
    # CLUENER's test labels are not public, so its dev file serves as test.
    "cluener": Source(
        "cluener",
        "DSXiangLi/ChineseNER/4c0280487206d8c21a6a7dbf8269009cbc1f25a3/data/cluener/",
        Split(
            "train.json",
            "60299d202779dc84f3c3bd81f4dc08f5323d0dbf762cb50cd62dd51aa9a871f8",
            "4ac9bd96c3f982ac",
        ),
        None,
        Split(
            "dev.json",
            "90036b59832e007c45d11eafe5ed80549f58a18a29aaa7fe8b1229622c69ec38",
            "16df3a1c01bb7e3f",
        ),
    ),
}
NAMES = (*SOURCES, "ontonotes", "sample")


_ONTONOTES_SPLITS = (("train",), ("development", "dev"), ("test",))


def load_corpus(name: str, data_dir: Path | None = None) -> Corpus:
    """Read a corpus from `data_dir`, `CHNER_DATA` or the cache, downloading what is missing."""
    if name == "sample":
        return Corpus(
            name, *(formats.read(SAMPLE / f"{s}.jsonl") for s in ("train", "dev", "test"))
        )
    if name not in NAMES:
        raise ChnerError(f"no corpus named {name!r}; choose from {', '.join(NAMES)}")
    folder = Path(data_dir or os.environ.get("CHNER_DATA") or cache.folder("corpora"))
    if name == "ontonotes":
        return Corpus(name, *(_read_ontonotes(folder / name, split) for split in _ONTONOTES_SPLITS))
    source = SOURCES[name]
    train = _read(source, source.train, folder)
    train, dev = (train, _read(source, source.dev, folder)) if source.dev else hold_out(train)
    return Corpus(name, train, dev, _read(source, source.test, folder))


def _read(source: Source, split: Split, data_dir: Path) -> Sequence[Sentence]:
    path = data_dir / source.folder / split.file
    if not path.exists():
        _fetch(source, split, path)
    remedy = "Delete it to download it again. For data of your own, use `chner train`."
    try:
        sentences = formats.read_bytes(_content(path, split.member), str(path))
    except (tarfile.TarError, KeyError, EOFError) as error:
        raise ChnerError(f"{path} is damaged ({error}). {remedy}") from error
    if not checksum(sentences).startswith(split.content):
        raise ChnerError(f"{path} differs from the published corpus: wrong checksum. {remedy}")
    if not (suffix := source.label_suffix):
        return sentences
    return [
        replace(sentence, entities=tuple(e for e in sentence.entities if e.label.endswith(suffix)))
        for sentence in sentences
    ]


def _read_ontonotes(folder: Path, names: tuple[str, ...]) -> list[Sentence]:
    """The user's own copy. A full release also has other languages, and each file twice."""
    files = [
        path
        for name in names
        for split in sorted(folder.glob(f"**/{name}"))
        for path in sorted(split.rglob("[!.]*_conll"))
        if not {"english", "arabic"}.intersection(path.relative_to(folder).parts)
    ]
    if not files:
        raise ChnerError(
            f"no *_conll files in a folder named {names[0]} under {folder}. OntoNotes is licensed "
            "by the LDC: put your own copy there, with its train, development and test folders."
        )
    gold = [path for path in files if path.name.endswith("gold_conll")]
    return [sentence for path in gold or files for sentence in formats.read(path, "ontonotes")]


def _content(path: Path, member: str | None) -> bytes:
    if member is None:
        return path.read_bytes()
    with tarfile.open(path) as archive:
        file = archive.extractfile(member)
        return file.read() if file else b""


def _fetch(source: Source, split: Split, path: Path) -> None:
    from paddle_chner.download import download, failure_reason

    url = HOST + source.address + split.file
    try:
        download(url, path, split.sha256)
    except (OSError, ValueError) as error:
        files = dict.fromkeys(s.file for s in (source.train, source.dev, source.test) if s)
        raise ChnerError(
            f"cannot download {url} ({failure_reason(error)}).\n"
            f"Put {', '.join(files)} in {path.parent}, name another folder with --data-dir, "
            "or try --dataset sample."
        ) from error
