"""The file tools. Each checks that the call applies, and returns a plan."""

import re
import shlex
from itertools import islice
from pathlib import Path

from approval import Plan
from changes import MAX_FILE, plan_change, snapshot
from errors import NotApplicable
from hints import listing
from text import encoding_of, mark_unreadable, read_lines
from workspace import existing_file, locate

MAX_BYTES = 30_000  # a result is sent again with every later request
NEWLINE = r"(?:\r\n|(?<!\r)\n)"


def read_file(workspace: Path, path: str, offset: int = 1, limit: int | None = None) -> Plan:
    if (folder := locate(workspace, path)).is_dir():
        return Plan(lambda: listing(folder))
    file = existing_file(workspace, path)
    return Plan(lambda: read_page(file, path, offset, limit))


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
    return plan_change(workspace, path, snapshot(workspace, path), content.encode())


def edit_file(workspace: Path, path: str, old_text: str, new_text: str) -> Plan:
    encoding = encoding_of(existing_file(workspace, path))
    before = snapshot(workspace, path) or b""
    if len(before) > MAX_FILE:
        raise NotApplicable(f"{path} is over 10 MB, which is too big to edit. Try bash.")
    try:
        text = before.decode(encoding)
    except UnicodeDecodeError as error:
        problem = f"{path} is not {encoding.upper()}, so an edit would damage it."
        raise NotApplicable(f"{problem} Ask the user to convert it.") from error

    start, end = find_once(text, old_text)
    # Models write \n. Where the file has \r\n, so must the new lines.
    nearest = max(text.find("\n", start), text.rfind("\n", 0, start))
    if text.endswith("\r\n", 0, nearest + 1) and "\r\n" not in new_text:
        new_text = new_text.replace("\n", "\r\n")
    after = text[:start] + new_text + text[end:]
    return plan_change(workspace, path, before, after.encode(encoding))


def find_once(text: str, old_text: str) -> tuple[int, int]:
    if not old_text:
        raise NotApplicable("old_text is empty. Quote the text to replace, or use write_file.")
    pattern = re.compile(NEWLINE.join(map(re.escape, re.split(NEWLINE, old_text))))
    spans: list[tuple[int, int]] = []
    # Go on from just inside the last match, because matches can overlap.
    while len(spans) < 10 and (match := pattern.search(text, spans[-1][0] + 1 if spans else 0)):
        spans.append(match.span())
    if not spans:
        near = "".join(old_text.split()) in "".join(text.split())
        cause = "differs from the file in spaces or line ends" if near else "was not found"
        raise NotApplicable(f"old_text {cause}. Read the file, and quote it exactly.")
    if len(spans) > 1:
        lines = ", ".join(str(text.count("\n", 0, start) + 1) for start, _ in spans)
        raise NotApplicable(f"old_text matches more than once (lines {lines}). Quote more of it.")
    return spans[0]
