"""Text on disk: its encoding, its line ends, and reading it in bounded memory.

A file may start with a BOM (byte order mark): an invisible character that tells its encoding.
Windows programs often write one. The model is not shown it, and a change to the file keeps it.
"""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from agent_kit.tools.errors import NotApplicable

BOMS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_BOM = "\ufeff"  # any BOM, once it is decoded
_SAMPLE_BYTES = 8_000  # how much of a file is looked at to tell text from binary


def encoding_of(file: Path) -> str:
    """UTF-16 if the file's BOM says so, else UTF-8. A wrong guess at any other would ruin it."""
    with file.open("rb") as stream:
        start = stream.read(_SAMPLE_BYTES)
    encoding = BOMS.get(start[:2], "utf-8")
    if "\0" in start.decode(encoding, "replace"):
        raise NotApplicable(f"{file.name} is binary, not UTF-8 or UTF-16 text. Try bash.")
    return encoding


def as_utf8(data: bytes) -> bytes:
    """A text file's bytes in UTF-8, for showing."""
    if data[:2] in BOMS:
        return data.decode("utf-16", "ignore").encode()
    return data


def split_bom(text: str) -> tuple[str, str]:
    """The BOM that the text starts with, or "", and the rest of the text."""
    if text.startswith(_BOM):
        return _BOM, text[1:]
    return "", text


def read_lines(file: Path, width: int) -> Iterator[str]:
    """Each line, or the first `width` characters of it. Only one line is in memory at a time."""
    codec = "utf-8-sig" if encoding_of(file) == "utf-8" else "utf-16"  # both skip the BOM
    # newline="\n" leaves a CRLF as it is. See mark_unreadable for surrogateescape.
    with file.open(encoding=codec, errors="surrogateescape", newline="\n") as stream:
        at_line_start = True
        while True:
            part = stream.readline(width)
            if not part:
                return
            if at_line_start:
                yield part
            at_line_start = part.endswith("\n")


def mark_unreadable(text: str) -> str:
    """Put U+FFFD, the usual sign, in place of each byte that could not be decoded.

    errors="surrogateescape" has turned those bytes into characters from U+DC80 to U+DCFF.
    """
    return re.sub(r"[\udc80-\udcff]", "\ufffd", text)
