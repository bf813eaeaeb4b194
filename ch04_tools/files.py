"""The file tools. Each checks that the call applies, and returns a plan."""

import codecs
import re
import shlex
from itertools import islice
from pathlib import Path

from alike import exactly, find_alike, search
from approval import Plan
from changes import MAX_FILE, plan_change, snapshot
from errors import NotApplicable
from hints import listing
from settings import hide
from text import encoding_of, mark_unreadable, read_lines
from workspace import existing_file, locate, real_path

MAX_BYTES = 30_000  # a result is sent again with every later request


def read_file(workspace: Path, path: str, offset: int = 1, limit: int | None = None) -> Plan:
    path, notice = real_path(workspace, path)
    if (folder := locate(workspace, path)).is_dir():
        return Plan(lambda: notice + listing(folder, offset, limit))
    file = existing_file(workspace, path)
    return Plan(lambda: notice + read_page(file, path, offset, limit))


def read_page(file: Path, path: str, offset: int, limit: int | None) -> str:
    page, notes, size = "", "", 0
    for count, line in enumerate(islice(read_lines(file, MAX_BYTES + 1), offset - 1, None)):
        size += len(mark_unreadable(line).encode())
        if count and (count == limit or size > MAX_BYTES):
            notes += f"\n[Cut after line {offset + count - 1}. Go on with offset={offset + count}.]"
            break
        page += line
        if size > MAX_BYTES:
            rest = f"sed -n {offset}p < {shlex.quote(path)} | cut -b {MAX_BYTES}-{2 * MAX_BYTES}"
            notes += f"\n[Line {offset} is too long, and was cut. Go on with bash: {rest}]"
    if not page and offset > 1:
        raise NotApplicable(f"{path} has fewer than {offset} lines. Use a smaller offset.")
    if (text := mark_unreadable(page)) != page:
        notes += "\n[This file is not UTF-8. What could not be read is shown as \ufffd.]"
    return text.encode()[:MAX_BYTES].decode(errors="ignore") + notes or "[The file is empty.]"


def write_file(workspace: Path, path: str, content: str) -> Plan:
    path, notice = real_path(workspace, path)
    if (before := snapshot(workspace, path)) is None:
        return plan_change(workspace, path, None, content.encode(), notice)
    if notice:  # the model may have meant a new file
        raise NotApplicable(f"{path} exists, and looks alike. Spell it exactly, or use edit_file.")
    text, encoding = whole_text(workspace, path, before)
    if "***" in content and hide(text) != text:
        raise NotApplicable(f"{path} holds a secret that you saw as ***. Use edit_file.")
    if start := int(text.startswith("\ufeff")):  # read_file hid the BOM, so it stays
        content = content.removeprefix("\ufeff")
    after = text[:start] + with_line_ends(content, text, start)
    return plan_change(workspace, path, before, after.encode(encoding))


def edit_file(workspace: Path, path: str, old_text: str, new_text: str) -> Plan:
    path, notice = real_path(workspace, path)
    before = snapshot(workspace, path) or b""
    if len(before) > MAX_FILE:
        raise NotApplicable(f"{path} is over 10 MB, which is too big to edit. Try bash.")
    text, encoding = whole_text(workspace, path, before)
    start, end = find_once(text, old_text)
    if not re.fullmatch(exactly(old_text), text[start:end]):
        notice += "[old_text was not there exactly, so the one place that looks alike was taken.]\n"
    after = text[:start].encode(encoding) + with_line_ends(new_text, text, start).encode(encoding)
    after += text[end:].encode(encoding)  # in pieces: a 10 MB file can take 40 MB as a string
    return plan_change(workspace, path, before, after, notice)


def whole_text(workspace: Path, path: str, data: bytes) -> tuple[str, str]:
    encoding = encoding_of(existing_file(workspace, path))
    try:
        return codecs.getincrementaldecoder(encoding)().decode(
            data, len(data) <= MAX_FILE
        ), encoding
    except UnicodeDecodeError as error:
        problem = f"{path} is not {encoding.upper()}, so a change would damage it."
        raise NotApplicable(f"{problem} Ask the user to convert it.") from error


def with_line_ends(new: str, text: str, start: int) -> str:
    """Models write \\n. Where the file has \\r\\n, so must the new lines."""
    nearest = max(text.find("\n", start), text.rfind("\n", 0, start))
    crlf = text.endswith("\r\n", 0, nearest + 1) and "\r\n" not in new
    return new.replace("\n", "\r\n") if crlf else new


def find_once(text: str, old_text: str) -> tuple[int, int]:
    if not old_text:
        raise NotApplicable("old_text is empty. Quote the text to replace, or use write_file.")
    spans = search(exactly(old_text), text) or find_alike(old_text, text)
    if len(spans) > 1:
        lines = ", ".join(str(text.count("\n", 0, start) + 1) for start, _ in spans)
        raise NotApplicable(f"old_text matches more than once (lines {lines}). Quote more of it.")
    if spans:
        return spans[0]
    if near := re.search(r"\s*".join(map(re.escape, "".join(old_text.split()))) or "(?!)", text):
        real = text[max(text.rfind("\n", 0, near.start()) + 1, near.start() - 200) : near.end()]
        raise NotApplicable(f"old_text differs in spaces or line ends. The file has:\n{real}")
    raise NotApplicable("old_text was not found. Read the file, and quote it exactly.")
