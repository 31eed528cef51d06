"""The recipe: which parts make a tagger, and how it is trained."""

import difflib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import yaml
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from paddle_chner.errors import ChnerError, explain
from paddle_chner.storage import CONFIGS

Dropout = Annotated[float, Field(ge=0, le=0.99)]
Settings = dict[str, Any]  # by dotted key: {"train.epochs": 6}
SOURCES = ("encoder.name", "glyphs.font")  # the settings that name files


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}; {suggest(str(key), [*cls.model_fields])}")
        return values


S = TypeVar("S", bound=Section)


class EncoderSettings(Section):
    name: str = "ernie-1.0"
    frozen: bool = False
    frozen_layers: NonNegativeInt = 0
    last_layers: PositiveInt = 1


class EmbeddingSettings(Section):
    size: PositiveInt = 128


class GlyphSettings(Section):
    network: Literal["strided", "glynn"] = "glynn"
    dropout: tuple[Dropout, Dropout] = (0.3, 0.5)
    autoencoder_epochs: NonNegativeInt = 200
    non_chinese: bool = False
    font: str | None = None


class ContextSettings(Section):
    cell: Literal["gru", "lstm"] = "lstm"
    size: PositiveInt = 256
    dropout: Dropout = 0.5


class HeadSettings(Section):
    kind: Literal["softmax", "crf", "span"] = "softmax"
    dropout: Dropout = 0.1
    decoding: Literal["viterbi", "argmax"] = "viterbi"
    longest_entity: PositiveInt = 64
    smoothing: float = Field(default=0, ge=0, lt=0.5)
    threshold: float = Field(default=0.5, ge=0.05, le=0.99)


class JointSettings(Section):
    class_edges: tuple[PositiveInt, ...] | None = Field(default=None, min_length=1)

    @model_validator(mode="after")
    def _check_order(self) -> "JointSettings":
        if self.class_edges and list(self.class_edges) != sorted(set(self.class_edges)):
            raise ValueError("class_edges must rise, as in [1, 3]")
        return self


class TrainSettings(Section):
    epochs: PositiveInt = 6
    batch_size: PositiveInt = 32
    fewest_batches: PositiveInt = 1
    optimizer: Literal["adam", "adafactor", "rmsprop"] = "adam"
    learning_rate: PositiveFloat = 5e-5
    head_rate: PositiveFloat | None = None
    schedule: Literal["constant", "linear", "cosine-restarts"] = "constant"
    first_decay_steps: PositiveInt = 1000
    weight_decay: float = Field(default=0.01, ge=0)
    clip_norm: PositiveFloat | None = 1.0
    patience: PositiveInt | None = None
    track_test: bool = False
    chunk_characters: PositiveInt = 3072
    seed: NonNegativeInt = 1

    def batch_size_for(self, examples: int) -> int:
        return max(1, min(self.batch_size, examples // self.fewest_batches))


class Recipe(Section):
    encoder: EncoderSettings | None = None
    embedding: EmbeddingSettings | None = None
    glyphs: GlyphSettings | None = None
    context: ContextSettings | None = None
    head: HeadSettings = HeadSettings()
    joint: JointSettings | None = None
    train: TrainSettings = TrainSettings()

    @model_validator(mode="after")
    def _check_parts(self) -> "Recipe":
        if (self.encoder is None) == (self.embedding is None):
            raise ValueError("a recipe needs either an encoder or an embedding, and not both")
        if self.joint and (self.encoder is None or self.encoder.frozen):
            raise ValueError("the joint loss needs an encoder that is not frozen")
        if self.head.kind == "crf" and self.head.decoding == "argmax":
            raise ValueError("a CRF is decoded by Viterbi; set head.decoding=viterbi")
        return self

    def settings(self) -> Settings:
        return _flatten(self.model_dump(mode="json"))

    def changed(self, overrides: Settings) -> "Recipe":
        return validate(Recipe, _merge(self.model_dump(), _nest(overrides)), "the overrides")

    def differences(self, other: "Recipe") -> Settings:
        """This recipe's values, wherever the other's differ."""
        ours, theirs = self.settings(), other.settings()
        return {key: value for key, value in ours.items() if value != theirs.get(key, ...)}


def suggest(word: str, choices: Sequence[str]) -> str:
    close = difflib.get_close_matches(word, choices, n=1)
    return f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(choices)}"


def shipped_recipes() -> list[str]:
    return sorted(path.stem for path in (CONFIGS / "recipes").glob("*.yaml"))


def load_recipe(name: str, corpus: str | None = None) -> Recipe:
    """Read a shipped recipe or a YAML file, with the settings that it holds for `corpus`."""
    values = _read_with_parents(name, Path(), ())
    by_corpus = values.pop("corpora", {})
    if not isinstance(by_corpus, dict) or not isinstance(by_corpus.get(corpus, {}), dict):
        raise ChnerError(f"{name}: corpora should map a corpus's name to its settings")
    return validate(Recipe, _merge(values, by_corpus.get(corpus, {})), name)


def parse_overrides(assignments: Sequence[str]) -> Settings:
    overrides = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals or not value:
            raise ChnerError(f"-o {assignment}: write section.key=value, as in train.epochs=1")
        overrides[key.strip()] = parse_yaml(value, f"-o {assignment}")
    return overrides


def _read_with_parents(name: str, folder: Path, children: tuple[Path, ...]) -> dict[str, Any]:
    path = CONFIGS / "recipes" / f"{name}.yaml" if name in shipped_recipes() else folder / name
    if not path.is_file():
        raise ChnerError(f"no recipe or file named {name!r}; {suggest(name, shipped_recipes())}")
    if path.resolve() in children:
        raise ChnerError(f"{path} extends itself")
    values = parse_yaml(path.read_bytes(), str(path))
    if not isinstance(values, dict):
        raise ChnerError(f"{path} is not a recipe: it should hold sections such as 'train:'")
    if parent := values.pop("extends", None):
        inherited = _read_with_parents(str(parent), path.parent, (*children, path.resolve()))
        return _merge(inherited, values)
    return values


def parse_yaml(source: str | bytes, origin: str) -> Any:
    try:
        return yaml.safe_load(source)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise ChnerError(f"{origin}: not plain YAML: {' '.join(str(error).split())}") from error


def validate(kind: type[S], values: Any, origin: str) -> S:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        raise ChnerError(f"{origin}: {explain(error)}") from error


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both_sections = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merge(base[key], value) if both_sections else value
    return merged


def _nest(settings: Settings) -> dict[str, Any]:
    sections: dict[str, Any] = {}
    for dotted, value in settings.items():
        section, dot, key = dotted.partition(".")
        sections = _merge(sections, {section: {key: value} if dot else value})
    return sections


def _flatten(sections: dict[str, Any]) -> Settings:
    settings: Settings = {}
    for name, section in sections.items():
        settings |= {f"{name}.{k}": v for k, v in section.items()} if section else {name: None}
    return settings
