"""Hints for a wrong path. The model can try again now, so it is told where else to look."""

import os
from collections import deque
from difflib import get_close_matches
from pathlib import Path

SKIPPED = {".git", ".venv", "venv", "node_modules", "__pycache__"}  # large, and not the user's own
_MAX_FOLDERS = 2_000  # searched for one hint, so that a huge workspace still answers quickly
_SIMILAR_ENOUGH = 0.7  # 1 is the same name, and 0 is nothing in common
_MAX_NAMES = 200  # in one listing


def did_you_mean(workspace: Path, path: str) -> str:
    """A sentence such as "Did you mean LICENSE?", with up to three paths that are like this one."""
    candidates = _paths_with_a_similar_name(workspace, path)
    closest = get_close_matches(path, sorted(candidates), cutoff=0)  # only ranks them
    if not closest:
        return "Read . to list the project's files."
    return f"Did you mean {' or '.join(closest)}?"


def _paths_with_a_similar_name(workspace: Path, path: str) -> set[str]:
    """Search the folder that the path names, then the workspace level by level (breadth first)."""
    queue = deque([workspace])
    named_folder = Path(os.path.realpath(workspace / path)).parent
    if named_folder.is_relative_to(workspace):
        queue.appendleft(named_folder)

    wanted = Path(path).name.lower()
    found = set()
    searched = 0
    while queue and searched < _MAX_FOLDERS:
        folder = queue.popleft()
        searched += 1
        subfolders, files = _names_in(folder)
        real_names = {name.lower(): name for name in files + subfolders}
        for match in get_close_matches(wanted, real_names, cutoff=_SIMILAR_ENOUGH):
            similar = folder / real_names[match]
            found.add(similar.relative_to(workspace).as_posix())
        for name in sorted(subfolders):
            if name not in SKIPPED and not (folder / name).is_symlink():  # a link may lead outside
                queue.append(folder / name)
    return found


def _names_in(folder: Path) -> tuple[list[str], list[str]]:
    """The names of its subfolders, and of its files. Both are empty if it cannot be read."""
    for _, subfolders, files in os.walk(folder):
        return subfolders, files  # the first step of the walk is the folder itself
    return [], []


def listing(folder: Path, offset: int = 1, limit: int | None = None) -> str:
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
