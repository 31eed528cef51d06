"""The one exception that means "the user can fix this"."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class ChnerError(Exception):
    """A problem with the user's input or machine. The message names the cause and the remedy."""


def explain(error: "ValidationError") -> str:
    """The first complaint, on one line."""
    first = error.errors()[0]
    cause = first["msg"].removeprefix("Value error, ")
    return f"{'.'.join(map(str, first['loc']))}: {cause}" if first["loc"] else cause
