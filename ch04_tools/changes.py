"""Changing a file: show the diff first, then write all of it or none of it."""

import difflib
import io
import os
import re
import secrets
import shutil
from itertools import islice, takewhile
from operator import eq
from pathlib import Path

from approval import Plan
from errors import NotApplicable
from text import BOMS
from workspace import existing_file, locate

MAX_FILE = 10_000_000
LONG_MIDDLE = re.compile(rb"(?<=.{80})(?![\x80-\xbf]).{200,}(?![\x80-\xbf])(?=.{80})")  # in UTF-8


def snapshot(workspace: Path, path: str) -> bytes | None:
    """The file's bytes, up to just over the limit. None if there is no such file yet."""
    if not locate(workspace, path).exists():
        return None
    with existing_file(workspace, path).open("rb") as stream:
        return stream.read(MAX_FILE + 1)


def plan_change(
    workspace: Path, path: str, before: bytes | None, after: bytes, notice: str = ""
) -> Plan:
    file = locate(workspace, path)
    folder = next(parent for parent in file.parents if parent.exists())
    if not folder.is_dir() or path.endswith(("/", "\\")):
        raise NotApplicable(f"{path} cannot be a file. Check which parts of it are folders.")
    if not os.access(folder, os.W_OK) or (before is not None and not os.access(file, os.W_OK)):
        raise NotApplicable(f"{path} is read-only. Tell the user.")
    if after == before:
        return Plan(lambda: f"{notice}Nothing to do: {path} has that content already.")

    def run() -> str:
        # The reader may take minutes to decide. What is done must be what was shown.
        if locate(workspace, path) != file or snapshot(workspace, path) != before:
            raise NotApplicable(f"{path} changed while the user was deciding. Read it again.")
        save(file, after)
        return f"{notice}Wrote {len(after)} bytes to {path}."

    title = f"{'Create' if before is None else 'Change'} {file.relative_to(workspace).as_posix()!r}"
    if (size := len(before or b"")) > min(len(after) + 1_000_000, MAX_FILE):
        title += f": over {size // 1_000_000} MB is thrown away"
        return Plan(run, "\n".join([*diff([], split(after)), title]))
    old, new, skip = narrow(before or b"", after)
    lines = diff(split(old), split(new), skip, skip)
    added, removed = (sum(line[0] == sign for line in lines) for sign in "+-")
    # New text is shown whole. The title comes last, so that it stands beside the question.
    text = "\n".join([*lines, f"{title} (lines: +{added} -{removed})"])
    text = re.sub(r"(?m)^((?:-.*\n){10})(?:-.*\n){10,}", r"\1[... more removed lines ...]\n", text)
    return Plan(run, re.sub(r"(?m)^([- ].{1000}).+", r"\1[... more of this line ...]", text))


def narrow(old: bytes, new: bytes) -> tuple[bytes, bytes, int]:
    """The part that differs, with a few lines around it, and the number of lines before those."""
    old, new = (d.decode("utf-16", "ignore").encode() if d[:2] in BOMS else d for d in (old, new))
    head = sum(takewhile(bool, map(eq, old, new)))
    tail = sum(takewhile(bool, map(eq, old[head:][::-1], new[head:][::-1])))
    lead = b"\n".join(old[:head].rsplit(b"\n", 4)[-4:])
    trail = b"".join(islice(io.BytesIO(old[len(old) - tail :]), 7))
    lead, trail = (LONG_MIDDLE.sub(b"[... unchanged ...]", part) for part in (lead, trail))
    skip = max(old.count(b"\n", 0, head) - 3, 0)
    old, new = (lead + data[head : len(data) - tail] + trail for data in (old, new))
    return old, new, skip


def split(data: bytes) -> list[str]:
    text = data.decode(BOMS.get(data[:2], "utf-8"), "backslashreplace")
    return io.StringIO(text, newline="\n").readlines()


def diff(old: list[str], new: list[str], i: int = 0, j: int = 0) -> list[str]:
    """`i` and `j` count the lines before. difflib is slow on many lines, so they are halved."""
    third, skipped, lines = len(old) // 3, {"-": i, "+": j}, []
    match = difflib.SequenceMatcher(None, old, new).find_longest_match(third, 2 * third)
    if third > 100 and match.size:
        a, b = match.a + match.size // 2, match.b + match.size // 2
        return diff(old[:a], new[:b], i, j) + diff(old[a:], new[b:], i + a, j + b)
    for line in list(difflib.unified_diff(old, new))[2:]:
        if line.startswith("@@"):
            line = re.sub(r"(?<=([-+]))\d+", lambda n: str(int(n[0]) + skipped[n[1]]), line)
        lines.append(line[:-1] if line.endswith("\n") else line + "\n\\ No newline at end of file")
    return lines


def save(file: Path, data: bytes) -> None:
    """Write beside the file, then swap, so that a full disk leaves the old one whole."""
    file.parent.mkdir(parents=True, exist_ok=True)
    temporary = file.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        temporary.touch(exist_ok=False)
        if file.exists():
            shutil.copymode(file, temporary)
        temporary.write_bytes(data)
        temporary.replace(file)
    finally:
        temporary.unlink(missing_ok=True)
