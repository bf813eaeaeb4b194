"""The one error that the commands show as a message, with no traceback."""


class BadInput(Exception):
    """The reader has something to fix. The command exits with status 2."""
