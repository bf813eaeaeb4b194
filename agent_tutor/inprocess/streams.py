"""A program's stdin, stdout and stderr, each made from one function."""

import io
from collections.abc import Callable


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def reconfigure(self, **_options: object) -> None:
        """There is nothing to choose: these streams take any text."""


class Output(_Stream):
    def __init__(self, write: Callable[[str], object]) -> None:
        self._write = write

    def write(self, text: str) -> int:
        if not isinstance(text, str):  # as a real stream does
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._write(text)
        return len(text)


class Keyboard(_Stream):
    """input() reads from this. `next_line` returns None when the input has ended."""

    def __init__(self, next_line: Callable[[], str | None]) -> None:
        self._next_line = next_line

    def readline(self, _size: int = -1) -> str:  # type: ignore[override]
        line = self._next_line()
        return "" if line is None else line + "\n"
