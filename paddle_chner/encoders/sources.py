"""Where an encoder's files are: in a folder, on huggingface.co, or in PaddleNLP's catalogue."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from paddle_chner.errors import ChnerError
from paddle_chner.storage import read_json

_HUB_NAMES = {"bert-base-chinese": "google-bert/bert-base-chinese"}
_SHORT_NAMES = {
    "ernie-1.0": "ernie",
    "ernie-1.0-base-zh": "ernie",
    "PaddlePaddle/ernie-1.0-base-zh": "ernie",
    "bert-base-chinese": "bert",
    "google-bert/bert-base-chinese": "bert",
}
# For each kind of file, the names that it goes by, the preferred first.
_FILE_NAMES = (
    ("config.json", "model_config.json"),
    ("vocab.txt",),
    ("model.safetensors", "model_state.pdparams", "pytorch_model.bin"),
)


class EncoderFiles(NamedTuple):
    config: dict[str, Any]
    vocabulary: Path
    weights: Path


def short_name(name: str) -> str:
    """The encoder's name in rows and folders. No folder can pass for the papers' encoders."""
    if _is_folder(name):
        return f"local-{Path(name).expanduser().resolve().name}"
    return _SHORT_NAMES.get(name, name.replace("/", "-"))


def locate(name: str) -> EncoderFiles:
    if _is_folder(name):
        return _in_folder(Path(name).expanduser())
    if "/" in name or name in _HUB_NAMES:
        return _in_folder(_from_hub(_HUB_NAMES.get(name, name)))
    return _from_catalogue(name)


def _is_folder(name: str) -> bool:
    return Path(name).is_dir() or Path(name).is_absolute() or name.startswith((".", "~"))


def _choose(available: Collection[str], origin: object) -> list[str]:
    chosen = []
    for names in _FILE_NAMES:
        if not (present := [name for name in names if name in available]):
            raise ChnerError(f"{origin} is not an encoder: it has no {' or '.join(names)}")
        chosen.append(present[0])
    return chosen


def _in_folder(folder: Path) -> EncoderFiles:
    if not folder.is_dir():
        raise ChnerError(f"the encoder's folder {folder} does not exist")
    config, vocabulary, weights = _choose([path.name for path in folder.iterdir()], folder)
    return EncoderFiles(read_json(folder / config), folder / vocabulary, folder / weights)


def _from_hub(repository: str) -> Path:
    import huggingface_hub as hub

    from paddle_chner.download import failure_reason, promptly

    def cached(name: str) -> str | None:
        path = hub.try_to_load_from_cache(repository, name)
        return path if isinstance(path, str) else None

    try:
        paths = [next(filter(None, map(cached, names)), None) for names in _FILE_NAMES]
        if not all(paths):
            listing = promptly(lambda: hub.model_info(repository)).siblings or []
            wanted = _choose([file.rfilename for file in listing], repository)
            paths = [hub.hf_hub_download(repository, name) for name in wanted]
    except (OSError, ValueError) as error:
        raise ChnerError(
            f"cannot fetch {repository} from huggingface.co ({failure_reason(error)}).\n"
            "Put its config.json, vocab.txt and weights in a folder and pass --encoder FOLDER, "
            "set HF_ENDPOINT to a mirror, or try another encoder, such as one of PaddleNLP's."
        ) from error
    return Path(str(paths[0])).parent


def _from_catalogue(name: str) -> EncoderFiles:
    from paddle_chner.download import download, failure_reason
    from paddle_chner.encoders import catalogue

    entry = catalogue.look_up(name)
    for path, url in entry.files.items():
        try:
            if not path.is_file():
                download(url, path)
        except OSError as error:
            wanted = "".join(f"\n  {url}\n    as {path}" for path, url in entry.files.items())
            raise ChnerError(
                f"cannot fetch {name} ({failure_reason(error)}). Download and save:{wanted}\n"
                "Or try --encoder PaddlePaddle/ernie-1.0-base-zh (ERNIE-1.0 on huggingface.co), "
                "--encoder bert-base-chinese, or --encoder FOLDER."
            ) from error
    return EncoderFiles(entry.config, *entry.files)
