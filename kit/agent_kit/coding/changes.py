"""Changing a file: show the diff first, then write all of it or none of it."""

import os
import secrets
import shutil
from pathlib import Path

from agent_kit.coding.preview import LONG_MIDDLE, describe, diff, narrow, split  # noqa: F401 (others import them)
from agent_kit.coding.workspace import existing_file, locate
from agent_kit.tools.approval import Plan
from agent_kit.tools.errors import NotApplicable

MAX_FILE = 10_000_000
_MEGABYTE = 1_000_000


def snapshot(workspace: Path, path: str) -> bytes | None:
    """The file's bytes, up to just over the limit. None if there is no such file yet."""
    if not locate(workspace, path).exists():
        return None
    with existing_file(workspace, path).open("rb") as stream:
        return stream.read(MAX_FILE + 1)


def plan_change(
    workspace: Path, path: str, before: bytes | None, after: bytes, notice: str = ""
) -> Plan:
    """A plan to turn the snapshot `before` into `after`. Its result will start with `notice`."""
    file = locate(workspace, path)
    _check_writable(file, path)
    if after == before:
        return Plan(lambda: f"{notice}Nothing to do: {path} has that content already.")

    def run() -> str:
        # The user may take minutes to decide. What is done must be what was shown.
        if locate(workspace, path) != file or snapshot(workspace, path) != before:
            raise NotApplicable(f"{path} changed while the user was deciding. Read it again.")
        save(file, after)
        return f"{notice}Wrote {len(after)} bytes to {path}."

    name = file.relative_to(workspace).as_posix()  # if `path` is a link, the file behind it
    if before is None:
        return Plan(run, describe(f"Create {name!r}", b"", after))
    if len(before) > MAX_FILE or len(before) > len(after) + _MEGABYTE:
        # Too much is lost to compare line by line. Show the new text, and the size of the loss.
        lines = diff([], split(after))
        lines.append(f"Change {name!r}: over {len(before) // _MEGABYTE} MB is thrown away")
        return Plan(run, "\n".join(lines))
    return Plan(run, describe(f"Change {name!r}", before, after))


def _check_writable(file: Path, path: str) -> None:
    """Fail now, so that the user is not asked about a write that cannot work."""
    folder = file.parent
    while not folder.exists() and folder != folder.parent:  # save() makes the missing ones
        folder = folder.parent
    if not folder.is_dir() or path.endswith(("/", "\\")):
        raise NotApplicable(f"{path} cannot be a file. Check which parts of it are folders.")
    file_is_locked = file.exists() and not os.access(file, os.W_OK)
    if file_is_locked or not os.access(folder, os.W_OK):
        raise NotApplicable(f"{path} is read-only. Tell the user.")


def save(file: Path, data: bytes) -> None:
    """An atomic write: fill a new file, then rename it. A full disk cannot harm the old one."""
    file.parent.mkdir(parents=True, exist_ok=True)
    temporary = file.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        temporary.touch(exist_ok=False)
        if file.exists():
            shutil.copymode(file, temporary)  # before the data, which may be private
        temporary.write_bytes(data)
        temporary.replace(file)
    finally:
        temporary.unlink(missing_ok=True)
