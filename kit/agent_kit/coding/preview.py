"""The diff that the user approves. New text is always shown in full; the rest may be shortened.

@@ -1,2 +1,2 @@        where: from line 1, two lines, in the old file and in the new one
 name = "shop"         a line that stays
-retries = 3           a line that is removed
+retries = 5           a line that is added
"""

import difflib
import io
import os
import re
from itertools import groupby

from agent_kit.coding.text import as_utf8

_CONTEXT_LINES = 3  # unchanged lines that are shown on each side of a change
_MAX_REMOVED_LINES = 10  # shown from a removal that is at least twice as long
_MAX_OLD_LINE = 1_000  # characters shown of a line that is not new
_MAX_LINES_AT_ONCE = 300  # difflib gets slow on more
_NO_NEWLINE = "\n\\ No newline at end of file"

# The middle of a long unchanged line. A byte from 0x80 to 0xbf is inside a UTF-8 character.
LONG_MIDDLE = re.compile(
    rb"""
    (?<=.{80}) (?![\x80-\xbf])         # leave 80 bytes before it, and start between characters
    .{200,}
    (?![\x80-\xbf]) (?=.{80})          # end between characters, and leave 80 bytes after it
    """,
    re.VERBOSE,
)
_HUNK_HEADER = re.compile(r"@@ -(\d+)(,\d+)? \+(\d+)(,\d+)? @@")


def describe(title: str, before: bytes, after: bytes) -> str:
    """The diff, and then the title, which comes last so that it stands beside the question."""
    old, new, lines_before = narrow(before, after)
    lines = diff(split(old), split(new), lines_before, lines_before)
    signs = [line[0] for line in lines]
    summary = f"{title} (lines: +{signs.count('+')} -{signs.count('-')})"
    shown = [_shorten_old_line(line) for line in _shorten_removals(lines)]
    return "\n".join([*shown, summary])


def _shorten_removals(lines: list[str]) -> list[str]:
    shown = []
    for sign, group in groupby(lines, key=lambda line: line[0]):  # neighbours with the same sign
        run = list(group)
        if sign == "-" and len(run) >= 2 * _MAX_REMOVED_LINES:
            run = [*run[:_MAX_REMOVED_LINES], "[... more removed lines ...]"]
        shown += run
    return shown


def _shorten_old_line(line: str) -> str:
    text = line.removesuffix(_NO_NEWLINE)
    if line.startswith("+") or len(text) <= _MAX_OLD_LINE:
        return line
    return text[:_MAX_OLD_LINE] + "[... more of this line ...]" + line[len(text) :]


def narrow(old: bytes, new: bytes) -> tuple[bytes, bytes, int]:
    """Cut both versions down to the part that differs, with a few lines on each side.

    The third value is the number of lines cut from the top. With this, one edit in a file of
    a million lines is a diff of seven lines.
    """
    old = as_utf8(old)
    new = as_utf8(new)
    same_start = len(os.path.commonprefix([old, new]))
    old_backwards = old[same_start:][::-1]
    new_backwards = new[same_start:][::-1]
    same_end = len(os.path.commonprefix([old_backwards, new_backwards]))
    old_end = len(old) - same_end
    new_end = len(new) - same_end

    lead = _last_lines(old[:same_start], _CONTEXT_LINES + 1)  # + 1: the changed line's own start
    # Twice as many after it: among repeated lines, difflib may place the change further down.
    trail = _first_lines(old[old_end:], 2 * _CONTEXT_LINES + 1)
    lines_before = old.count(b"\n", 0, same_start - len(lead))
    lead = LONG_MIDDLE.sub(b"[... unchanged ...]", lead)
    trail = LONG_MIDDLE.sub(b"[... unchanged ...]", trail)

    old_part = lead + old[same_start:old_end] + trail
    new_part = lead + new[same_start:new_end] + trail
    return old_part, new_part, lines_before


def _last_lines(data: bytes, count: int) -> bytes:
    lines = data.rsplit(b"\n", count)
    return b"\n".join(lines[-count:])


def _first_lines(data: bytes, count: int) -> bytes:
    stream = io.BytesIO(data)
    return b"".join(stream.readline() for _ in range(count))


def split(data: bytes) -> list[str]:
    """The lines, with their ends. Unlike str.splitlines, only \\n ends a line."""
    text = as_utf8(data).decode("utf-8", "backslashreplace")
    return io.StringIO(text, newline="\n").readlines()


def diff(old: list[str], new: list[str], i: int = 0, j: int = 0) -> list[str]:
    """A unified diff. In their files, `i` lines come before `old`, and `j` before `new`."""
    if len(old) > _MAX_LINES_AT_ONCE:
        # Find lines near the middle that both have, cut there, and compare each half alone.
        third = len(old) // 3
        match = difflib.SequenceMatcher(None, old, new).find_longest_match(third, 2 * third)
        if match.size:
            old_cut = match.a + match.size // 2
            new_cut = match.b + match.size // 2
            top = diff(old[:old_cut], new[:new_cut], i, j)
            bottom = diff(old[old_cut:], new[new_cut:], i + old_cut, j + new_cut)
            return top + bottom
    return _unified(old, new, i, j)


def _unified(old: list[str], new: list[str], old_before: int, new_before: int) -> list[str]:
    """difflib's diff, without line ends, and with line numbers that count from the file's top."""
    unified = list(difflib.unified_diff(old, new, n=_CONTEXT_LINES))
    lines = []
    for line in unified[2:]:  # the first two would name the files
        if line.startswith("@@"):
            lines.append(_renumber(line, old_before, new_before))
        elif line.endswith("\n"):
            lines.append(line.removesuffix("\n"))
        else:
            lines.append(line + _NO_NEWLINE)
    return lines


def _renumber(header: str, old_before: int, new_before: int) -> str:
    """Make a header count from the top of the file: "@@ -1,7 +1,8 @@" to "@@ -41,7 +41,8 @@"."""
    old_start, old_size, new_start, new_size = _HUNK_HEADER.findall(header)[0]
    old_range = f"{int(old_start) + old_before}{old_size}"
    new_range = f"{int(new_start) + new_before}{new_size}"
    return f"@@ -{old_range} +{new_range} @@"
