"""The one exception that means "the user can fix this"."""


class ChnerError(Exception):
    """A problem with the user's input or machine. The message names the cause and the remedy."""
