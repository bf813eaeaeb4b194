"""Printing. Text from a model, a file or a trace stays text."""

import io
import os
import sys
import unicodedata

from agent_tutor.model.errors import BadInput as BadInput

STYLES = {"bold": 1, "red": 31, "green": 32, "cyan": 36}


def set_up_console() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            own = stream.isatty() and stream.encoding != "ascii"
            stream.reconfigure(encoding=None if own else "utf-8", errors="backslashreplace")
    if sys.platform == "win32" and sys.stdout.isatty():
        os.system("")  # leaves an older Windows console able to show colours


def escape(text: str) -> str:
    """Spell out control and format characters, but for line ends, tabs and emoji joiners."""
    used = set(text) - set("\n\t\u200d")
    hidden = [c for c in used if unicodedata.category(c) in ("Cc", "Cf", "Cs")]
    return text.translate({ord(c): ascii(c)[1:-1] for c in hidden})


def padded(text: str, width: int) -> str:
    """Like str.ljust(), but a Chinese character takes two columns of a terminal."""
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return text.ljust(width - wide)


def show(text: str = "", style: str = "") -> None:
    text = escape(text)
    if style and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        text = f"\x1b[{STYLES[style]}m{text}\x1b[0m"
    print(text, flush=True)


def note(text: str = "", end: str = "\n") -> None:
    print(escape(text), end=end, file=sys.stderr, flush=True)
