"""PaddleNLP's names, configs and addresses. No other module imports it: that takes seconds."""

import warnings
from pathlib import Path
from typing import Any, NamedTuple

from paddle_chner.config import suggest
from paddle_chner.errors import ChnerError

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    from paddlenlp.transformers import BertModel, BertTokenizer, ErnieModel, ErnieTokenizer
    from paddlenlp.utils.env import MODEL_HOME

_FAMILIES = {"ernie": (ErnieModel, ErnieTokenizer), "bert": (BertModel, BertTokenizer)}


class Entry(NamedTuple):
    config: dict[str, Any]
    files: dict[Path, str]  # the vocabulary, then the weights: where each belongs, and its address


def look_up(name: str) -> Entry:
    """Files go where PaddleNLP keeps its own, so that each is downloaded once."""
    known: list[str] = []
    for model_type, (model, tokenizer) in _FAMILIES.items():
        weights = model.pretrained_resource_files_map["model_state"]
        vocabularies = tokenizer.pretrained_resource_files_map["vocab_file"]
        known += weights.keys() & vocabularies.keys() & model.pretrained_init_configuration.keys()
        if name in known:
            urls = {"vocab.txt": vocabularies[name], "model_state.pdparams": weights[name]}
            return Entry(
                {**model.pretrained_init_configuration[name], "model_type": model_type},
                {
                    Path(MODEL_HOME, name, file): url.replace("http://", "https://")
                    for file, url in urls.items()
                },
            )
    raise ChnerError(
        f"{name!r} is not a folder, an owner/name on huggingface.co, or one of PaddleNLP's BERT "
        f"and ERNIE models; {suggest(name, sorted(known))}"
    )
