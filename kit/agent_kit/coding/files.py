"""read_file and write_file. A file may be replaced only if the model could see all of it."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from agent_kit.coding.changes import plan_change, read_whole, refuse_masks
from agent_kit.coding.edit import replacement_for
from agent_kit.coding.text import BOM, NEWLINE, SAMPLE_BYTES, encoding_of
from agent_kit.coding.workspace import existing_file, locate, real_path
from agent_kit.tools.table import Context, NotApplicable, Plan

MAX_PAGE = 30_000  # bytes. A result is sent again with every later request.
_MAX_NAMES = 200  # in one listing


def read_file(context: Context, path: str, offset: int = 1, limit: int | None = None) -> str:
    """One page of a file's text, or of the names in a folder."""
    path, notice = real_path(context.folder, path)
    target = locate(context.folder, path)
    if target.is_dir():
        return notice + _listing(target, offset, limit)

    file = existing_file(context.folder, path)
    lines = islice(_lines_of(file, path), offset - 1, None)  # skips the earlier lines
    # Mask secrets before the cut: half of a key would no longer be recognised.
    page, cut_notes = _take_page(map(context.secrets.hide, lines), offset, limit)
    if not page and offset > 1:
        raise NotApplicable(f"{path} has fewer than {offset} lines. Use a smaller offset.")

    is_whole = offset == 1 and not cut_notes
    seen_whole = _seen_whole(context)
    seen_whole[file] = is_whole or seen_whole.get(file, False)
    if not page:
        return notice + "[The file is empty.]"
    if "\ufffd" in page:
        cut_notes += "\n[\ufffd usually stands for bytes that are not UTF-8, and cannot be shown.]"
    return notice + page + cut_notes


def _seen_whole(context: Context) -> dict[Path, bool]:
    """For each file that was read in this session: has the model seen all of it at once?"""
    files: dict[Path, bool] = context.memory.setdefault("seen_whole", {})
    return files


def _lines_of(file: Path, path: str) -> Iterator[str]:
    """Each line, or the start of a very long one. Only one line is in memory at a time."""
    with file.open("rb") as raw:
        encoding = encoding_of(raw.read(SAMPLE_BYTES), path)
    codec = "utf-8-sig" if encoding == "utf-8" else "utf-16"  # both skip the BOM
    with file.open(encoding=codec, errors="replace", newline="\n") as stream:  # a CRLF stays
        at_line_start = True
        while part := stream.readline(2 * MAX_PAGE):
            if at_line_start:
                yield part
            at_line_start = part.endswith("\n")


def _take_page(lines: Iterator[str], offset: int, limit: int | None) -> tuple[str, str]:
    """Up to `limit` lines that fit in MAX_PAGE, and notes on what was cut."""
    page = ""
    notes = ""
    size = 0
    for taken, line in enumerate(lines):
        size += len(line.encode())
        page_is_full = taken == limit or size > MAX_PAGE
        if page and page_is_full:
            next_line = offset + taken
            notes += f"\n[Cut after line {next_line - 1}. Go on with offset={next_line}.]"
            break
        page += line
        if size > MAX_PAGE:  # the first line alone is too much
            page = line.encode()[:MAX_PAGE].decode(errors="ignore")  # drops half a character
            notes += f"\n[Line {offset} is too long, and was cut. Use search to look inside it.]"
    return page, notes


def _listing(folder: Path, offset: int, limit: int | None) -> str:
    """The names in a folder, one on each line. A subfolder's name ends in a slash."""
    names = []
    for entry in folder.iterdir():
        names.append(entry.name + "/" if os.path.isdir(entry) else entry.name)
    names.sort()
    start = offset - 1  # the model counts from 1
    end = start + min(limit or _MAX_NAMES, _MAX_NAMES)
    lines = ["[This is a folder. It holds:]", *names[start:end]]
    if len(names) > end:
        lines.append(f"[Cut: offset={end + 1} gives {len(names) - end} more names.]")
    return "\n".join(lines)


def write_file(context: Context, path: str, content: str) -> Plan:
    """Create a file, or replace one. An old file keeps its encoding, BOM and line ends."""
    refuse_masks(context, content)
    path, notice = real_path(context.folder, path)
    file = locate(context.folder, path)
    if not file.exists():
        return plan_change(context, path, None, content, notice)
    if notice:  # the model may have meant a new file
        raise NotApplicable(f"{path} exists, and looks alike. Spell it exactly, or use edit_file.")

    old = read_whole(context.folder, path)
    # A model that has seen a part of a file writes back only that part.
    if len(context.secrets.hide(old.text).encode()) > MAX_PAGE:
        raise NotApplicable(f"{path} is too long to read at once, or to replace. Use edit_file.")
    if _seen_whole(context).get(file) is False:
        raise NotApplicable(f"You read only a part of {path}. Read all of it, or use edit_file.")

    if old.bom:
        content = content.removeprefix(BOM)  # one is enough
    # This is an edit that quotes the whole file, with \n for each line end, as models do.
    quoted = NEWLINE.sub("\n", old.text)
    content = replacement_for(old.text, (0, len(old.text)), quoted, content)
    return plan_change(context, path, old, content)
