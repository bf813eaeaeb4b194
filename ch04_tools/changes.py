"""Changing a file: show the diff first, then write all of it or none of it."""

import difflib
import io
import os
import re
import secrets
import shutil
from itertools import takewhile
from operator import eq
from pathlib import Path

from approval import Plan
from errors import NotApplicable
from text import BOMS
from workspace import existing_file, locate

MAX_FILE = 10_000_000


def snapshot(workspace: Path, path: str) -> bytes | None:
    """The file's bytes, up to just over the limit. None if there is no such file yet."""
    if not locate(workspace, path).exists():
        return None
    with existing_file(workspace, path).open("rb") as stream:
        return stream.read(MAX_FILE + 1)


def plan_change(workspace: Path, path: str, before: bytes | None, after: bytes) -> Plan:
    file = locate(workspace, path)
    folder = next(parent for parent in file.parents if parent.exists())
    if not folder.is_dir() or path.endswith(("/", "\\")):
        raise NotApplicable(f"{path} cannot be a file. Check which parts of it are folders.")
    if not os.access(folder, os.W_OK) or (before is not None and not os.access(file, os.W_OK)):
        raise NotApplicable(f"{path} is read-only. Tell the user.")
    if after == before:
        return Plan(lambda: f"Nothing to do: {path} has that content already.")

    def run() -> str:
        # The reader may take minutes to decide. What is done must be what was shown.
        if locate(workspace, path) != file or snapshot(workspace, path) != before:
            raise NotApplicable(f"{path} changed while the user was deciding. Read it again.")
        save(file, after)
        return f"Wrote {len(after)} bytes to {path}."

    title = f"{'Create' if before is None else 'Change'} {file.relative_to(workspace).as_posix()!r}"
    shown = before or b""
    if len(shown) > MAX_FILE:
        title, shown = f"{title}: over 10 MB is thrown away, and replaced with", b""
    return Plan(run, "\n".join([title, *diff(split(shown), split(after))]))


def split(data: bytes) -> list[str]:
    text = data.decode(BOMS.get(data[:2], "utf-8"), "backslashreplace")
    return io.StringIO(text, newline="\n").readlines()


def diff(old: list[str], new: list[str]) -> list[str]:
    # difflib can take minutes on a big file, so it gets only the part that differs.
    skip = max(sum(takewhile(bool, map(eq, old, new))) - 3, 0)
    old, new = old[skip:], new[skip:]
    tail = max(sum(takewhile(bool, map(eq, reversed(old), reversed(new)))) - 6, 0)
    lines = []
    for line in list(difflib.unified_diff(old[: len(old) - tail], new[: len(new) - tail]))[2:]:
        if line.startswith("@@"):
            line = re.sub(r"(?<=[-+])\d+", lambda number: str(int(number[0]) + skip), line)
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
