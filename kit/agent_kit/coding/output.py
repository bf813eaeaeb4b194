"""A command's output: collecting it in bounded memory, and turning it into text for the model."""

import re
from collections.abc import Callable
from typing import IO

from agent_kit.tools.table import MAX_RESULT

_HALF = MAX_RESULT // 2 - 500  # bytes shown of each end. The rest is room for our own lines.
_KEEP = 4 * _HALF  # bytes held of each end, since much of it may turn out to be colours
_LONGEST_SECRET = 300  # characters
_CHUNK = 65_536

# ANSI escape codes: instructions for a terminal, which mean nothing to the model.
_ANSI = re.compile(
    r"""
    \x1b
    ( \[ [0-?]* [ -/]* [@-~]                 # set a colour, or move the cursor
    | \] [^\x07\x1b\n]* (\x07|\x1b\\)        # set the window's title, or make a link
    | \(B )                                  # go back to the usual character set
    """,
    re.VERBOSE,
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # all but the tab and the line end


class Output:
    """The start and the end of what a command printed. The start says what it did, and the end
    says why it failed."""

    def __init__(self) -> None:
        self.start = b""
        self.end = b""  # the latest bytes after the start
        self.size = 0

    def collect(self, pipe: IO[bytes]) -> None:
        """Read the pipe until it closes."""
        with pipe:
            while chunk := pipe.read(_CHUNK):
                room = _KEEP - len(self.start)
                self.start += chunk[:room]
                self.end = (self.end + chunk[room:])[-_KEEP:]
                self.size += len(chunk)

    def as_text(self, hide: Callable[[str], str]) -> str:
        """`hide` masks secrets. That comes before the cut: half a key would not be recognised."""
        if self.size <= 2 * _KEEP:
            start = end = hide(_clean(self.start + self.end))
            if len(start.encode()) <= 2 * _HALF:
                return start
        else:  # collect() has cut already, perhaps through a key, so stay away from that place
            start = hide(_clean(self.start))[:-_LONGEST_SECRET]
            end = hide(_clean(self.end))[_LONGEST_SECRET:]
        start = start.encode()[:_HALF].decode(errors="ignore")  # drops half a character
        end = end.encode()[-_HALF:].decode(errors="ignore")
        notice = f"[Cut: the output had {self.size:,} bytes. Ask for less, as with grep or tail.]"
        return f"{start}\n{notice}\n{end}"


def _clean(data: bytes) -> str:
    r"""The text without colours. Other control characters become escapes, such as \r."""
    text = _ANSI.sub("", data.decode(errors="replace")).replace("\r\n", "\n")
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
