"""The file tools. Each checks that the call applies, and returns a plan."""

import codecs
import re
import shlex
from itertools import islice
from pathlib import Path

from agent_kit.coding.alike import exactly, find_alike, search
from agent_kit.coding.changes import MAX_FILE, plan_change, snapshot
from agent_kit.coding.hints import listing
from agent_kit.coding.mask import refuse_new_masks, refuse_quoted_mask
from agent_kit.coding.merge import merge_edit
from agent_kit.coding.text import encoding_of, mark_unreadable, read_lines, split_bom
from agent_kit.coding.workspace import existing_file, locate, real_path
from agent_kit.tools.approval import Plan
from agent_kit.tools.errors import NotApplicable

MAX_BYTES = 30_000  # a result is sent again with every later request
_MAX_MERGE = 30_000  # characters; comparing a longer file line by line would be slow
_CONTEXT = 200  # characters beside a match that are looked at, or quoted
_ALIKE_NOTICE = (
    "[old_text was not there exactly, so the one place that looks alike was taken. "
    "What you did not change keeps the file's own punctuation and spaces.]\n"
)


def read_file(workspace: Path, path: str, offset: int = 1, limit: int | None = None) -> Plan:
    """One page of a file's text, or of the names in a folder."""
    path, notice = real_path(workspace, path)
    target = locate(workspace, path)
    if target.is_dir():
        return Plan(lambda: notice + listing(target, offset, limit))
    file = existing_file(workspace, path)
    return Plan(lambda: notice + read_page(file, path, offset, limit))


def read_page(file: Path, path: str, offset: int, limit: int | None) -> str:
    """Up to `limit` lines from line `offset`, truncated at MAX_BYTES, and how to read on."""
    page = ""
    notes = ""
    size = 0
    lines = islice(read_lines(file, MAX_BYTES + 1), offset - 1, None)  # skips the earlier lines
    for taken, line in enumerate(lines):
        size += len(mark_unreadable(line).encode())
        page_is_full = taken == limit or size > MAX_BYTES
        if page and page_is_full:
            next_line = offset + taken
            notes += f"\n[Cut after line {next_line - 1}. Go on with offset={next_line}.]"
            break
        page += line
        if size > MAX_BYTES:  # the first line alone is too much
            rest = f"sed -n {offset}p < {shlex.quote(path)} | cut -b {MAX_BYTES}-{2 * MAX_BYTES}"
            notes += f"\n[Line {offset} is too long, and was cut. Go on with bash: {rest}]"
    if not page and offset > 1:
        raise NotApplicable(f"{path} has fewer than {offset} lines. Use a smaller offset.")
    if not page:
        return "[The file is empty.]"
    text = mark_unreadable(page)
    if text != page:
        notes += "\n[This file is not UTF-8. What could not be read is shown as \ufffd.]"
    data = text.encode()[:MAX_BYTES]
    return data.decode(errors="ignore") + notes  # "ignore" drops a character that was cut in two


def write_file(workspace: Path, path: str, content: str) -> Plan:
    """Create a file, or replace one. An old file keeps its encoding, BOM and line ends."""
    path, notice = real_path(workspace, path)
    before = snapshot(workspace, path)
    if before is None:
        refuse_new_masks(before="", after=content)
        return plan_change(workspace, path, None, content.encode(), notice)
    if notice:  # the model may have meant a new file
        raise NotApplicable(f"{path} exists, and looks alike. Spell it exactly, or use edit_file.")

    text, encoding = whole_text(workspace, path, before)
    bom, text = split_bom(text)
    if bom:
        _, content = split_bom(content)  # one is enough
    refuse_new_masks(before=text, after=content, whole_file=text)
    if "\r\n" in content or len(text) > _MAX_MERGE:
        content = with_line_ends(content, text, 0)  # one kind of line end for the whole file
    else:
        # The file may mix LF and CRLF. As in an edit, each line that stays keeps its own end.
        old_text = text.replace("\r\n", "\n")
        content = merge_edit(text, old_text, content, _line_end(content, text, 0))
    return plan_change(workspace, path, before, (bom + content).encode(encoding))


def edit_file(workspace: Path, path: str, old_text: str, new_text: str) -> Plan:
    """Replace the one place that matches old_text, and keep every other byte."""
    path, notice = real_path(workspace, path)
    before = snapshot(workspace, path) or b""  # whole_text reports a file that is missing
    if len(before) > MAX_FILE:
        raise NotApplicable(f"{path} is over 10 MB, which is too big to edit. Try bash.")
    text, encoding = whole_text(workspace, path, before)

    start, end = find_once(text, old_text)
    in_file = text[start:end]
    if not re.fullmatch(exactly(old_text), in_file):
        notice += _ALIKE_NOTICE
    replacement = merge_edit(in_file, old_text, new_text, _line_end(new_text, text, start))
    lead = text[max(start - _CONTEXT, 0) : start]  # such as KEY = ", if only the value is quoted
    refuse_new_masks(before=lead + in_file, after=lead + replacement, whole_file=text)

    # Encode the three parts one by one: as a string, a 10 MB file can take 40 MB of memory.
    after = text[:start].encode(encoding)
    after += replacement.encode(encoding)
    after += text[end:].encode(encoding)
    return plan_change(workspace, path, before, after, notice)


def whole_text(workspace: Path, path: str, data: bytes) -> tuple[str, str]:
    """The text in a file's snapshot, and its encoding. Refuses what it could not write back."""
    encoding = encoding_of(existing_file(workspace, path))
    # The snapshot of a huge file may stop inside a character. With final=False that is no error.
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        text = decoder.decode(data, final=len(data) <= MAX_FILE)
    except UnicodeDecodeError as error:
        problem = f"{path} is not {encoding.upper()}, so a change would damage it."
        raise NotApplicable(f"{problem} Ask the user to convert it.") from error
    return text, encoding


def with_line_ends(new: str, text: str, start: int) -> str:
    """`new`, with the line ends that it needs to go into `text` at position `start`."""
    return new.replace("\n", _line_end(new, text, start))


def _line_end(new: str, text: str, start: int) -> str:
    """What to write for each \\n in `new`. Models write \\n even where the file has \\r\\n."""
    if "\r\n" in new:
        return "\n"  # this model chose its line ends, so leave them as they are
    newline = text.find("\n", start)
    if newline == -1:  # the last line has no end, so look at the line before
        newline = text.rfind("\n")
    if newline > 0 and text[newline - 1] == "\r":
        return "\r\n"
    return "\n"


def find_once(text: str, old_text: str) -> tuple[int, int]:
    """The start and end of the one place that matches. If there is none, the error says why."""
    if not old_text:
        raise NotApplicable("old_text is empty. Quote the text to replace, or use write_file.")
    spans = search(exactly(old_text), text)
    if not spans:
        spans = find_alike(old_text, text)
    if len(spans) == 1:
        return spans[0]
    if spans:
        numbers = [str(text.count("\n", 0, start) + 1) for start, _ in spans]
        lines = ", ".join(numbers)
        raise NotApplicable(f"old_text matches more than once (lines {lines}). Quote more of it.")

    refuse_quoted_mask(old_text, text)
    near_miss = _find_ignoring_spaces(text, old_text)
    if near_miss:
        raise NotApplicable(f"old_text differs in spaces or line ends. The file has:\n{near_miss}")
    raise NotApplicable("old_text was not found. Read the file, and quote it exactly.")


def _find_ignoring_spaces(text: str, old_text: str) -> str:
    """The file's text, from the start of the line, that is old_text but for white space. Or ""."""
    visible = [re.escape(char) for char in old_text if not char.isspace()]
    if not visible:
        return ""
    match = re.search(r"\s*".join(visible), text)
    if not match:
        return ""
    line_start = text.rfind("\n", 0, match.start()) + 1
    start = max(line_start, match.start() - _CONTEXT)
    return text[start : match.end()]
