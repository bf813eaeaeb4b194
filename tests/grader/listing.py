"""Describes the files that a test made, for the reader who sees it fail."""

import os
from pathlib import Path

from agent_tutor.language import _

SHOWN_BYTES = 60


def listing(workspace):
    """A description of each thing in the project folder or beside it, by its path from there."""
    found = {}
    for folder, folders, files in os.walk(workspace.parent):
        folders.sort()
        for name in sorted(folders + files):
            path = Path(folder, name)
            if path != workspace and (description := describe(path)):
                found[Path(os.path.relpath(path, workspace)).as_posix()] = description
    return dict(sorted(found.items(), key=lambda item: item[0].startswith("../")))


def describe(path):
    """None for a folder with things in it: their paths show it."""
    try:
        if path.is_symlink():
            return _("(a symbolic link to {target})").format(target=os.readlink(path))
        if path.is_dir():
            return None if any(path.iterdir()) else _("(an empty folder)")
        if not path.is_file():
            return _("(a named pipe or a device)")
        return describe_file(path)
    except OSError:
        return _("(cannot be read)")


def describe_file(path):
    size = path.stat().st_size
    with path.open("rb") as file:
        data = file.read(SHOWN_BYTES)
    try:
        content = data.decode()
    except UnicodeDecodeError as error:  # it is not UTF-8, or we have cut a character in two
        cut = size > SHOWN_BYTES and error.reason == "unexpected end of data"
        content = data[: error.start].decode() if cut else data
    shown = repr(content) + (" ..." if size > SHOWN_BYTES else "")
    return _("({size} bytes): {content}").format(size=f"{size:,}", content=shown)
