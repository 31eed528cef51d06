"""The papers' tables and figures, as described in configs/tables."""

from pathlib import Path
from typing import Literal

from paddle_chner.config import Section, Settings, parse_yaml, suggest, validate
from paddle_chner.errors import ChnerError
from paddle_chner.evaluation.scores import MEASURES
from paddle_chner.storage import CONFIGS


class Row(Section):
    name: str
    recipe: str = ""  # none in a table of counts, where the name says what is counted
    settings: Settings = {}  # noqa: RUF012
    dataset: str = ""  # if not the table's
    published: dict[str, int | float | str] = {}  # noqa: RUF012


class Table(Section):
    title: str
    kind: Literal["scores", "curves", "counts"] = "scores"
    dataset: str = ""
    columns: tuple[str, ...] = MEASURES
    take_turns: bool = False  # an epoch at a time, so that the machine's drift hits all rows alike
    note: str = ""
    rows: tuple[Row, ...] = ()


def shipped_tables() -> list[str]:
    return sorted(path.stem for path in (CONFIGS / "tables").glob("*.yaml"))


def load_table(name: str) -> Table:
    path = CONFIGS / "tables" / f"{name}.yaml" if name in shipped_tables() else Path(name)
    if not path.is_file():
        raise ChnerError(f"no table or file named {name!r}; {suggest(name, shipped_tables())}")
    return validate(Table, parse_yaml(path.read_bytes(), name), name)


def table_for(paper: str, dataset: str) -> Table:
    """The paper's main table for a corpus, or a plain one if it has none."""
    tables = (load_table(name) for name in shipped_tables() if name.startswith(f"{paper}-table"))
    matches = (table for table in tables if (table.kind, table.dataset) == ("scores", dataset))
    return next(matches, Table(title=f"Test scores on {dataset}"))
