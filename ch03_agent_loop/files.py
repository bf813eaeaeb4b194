"""The file tools."""

import codecs
import re
from pathlib import Path

from errors import NotApplicable
from hints import listing
from workspace import existing_file, locate

MAX_BYTES = 8_000  # a result is sent again with every later request


def read_file(workspace: Path, path: str) -> str:
    if (folder := locate(workspace, path)).is_dir():
        return listing(folder)
    with existing_file(workspace, path).open("rb") as stream:
        data, more = stream.read(MAX_BYTES), stream.read(1)
    if b"\0" in data:
        raise NotApplicable(f"{path} is binary or UTF-16. Name a UTF-8 text file.")
    # This decoder holds back a character that the limit has cut in two.
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(data, final=not more)
    text, unreadable = re.subn(r"[\udc80-\udcff]", "\ufffd", text.removeprefix("\ufeff"))
    if unreadable:
        text += "\n[This file is not UTF-8. What could not be read is shown as \ufffd.]"
    if more:
        text += f"\n[Cut: these are only the first {MAX_BYTES} bytes.]"
    return text or "[The file is empty.]"
