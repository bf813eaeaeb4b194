"""Text on disk: its encoding, and reading it in bounded memory."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from errors import NotApplicable

BOMS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def encoding_of(file: Path) -> str:
    """UTF-16 if the file says so, else UTF-8. A wrong guess at anything else would ruin it."""
    with file.open("rb") as stream:
        start = stream.read(8_000)
    encoding = BOMS.get(start[:2], "utf-8")
    if "\0" in start.decode(encoding, "replace"):
        raise NotApplicable(f"{file.name} is binary, not UTF-8 or UTF-16 text. Try bash.")
    return encoding


def read_lines(file: Path, width: int) -> Iterator[str]:
    """Each line, or the first `width` characters of it."""
    with file.open(encoding=encoding_of(file), errors="surrogateescape", newline="\n") as stream:
        if stream.read(1) != "\ufeff":  # a BOM is not part of the text
            stream.seek(0)
        while line := stream.readline(width):
            yield line
            while line and not line.endswith("\n"):
                line = stream.readline(width)


def mark_unreadable(text: str) -> str:
    return re.sub(r"[\udc80-\udcff]", "\ufffd", text)  # what surrogateescape made of bad bytes
