"""The model can try again now, so a wrong path earns a pointer to the right one."""

import os
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

SKIPPED = {".git", ".venv", "venv", "node_modules", "__pycache__"}


def did_you_mean(workspace: Path, path: str) -> str:
    # Nearest first: the folder that the path names, then the project, one level at a time.
    named = Path(os.path.realpath(workspace / path)).parent
    found, queue = set(), [named, workspace] if named.is_relative_to(workspace) else [workspace]
    for place in islice(queue, 2_000):
        folder, folders, files = next(os.walk(place), ("", [], []))
        below = (place / name for name in sorted(set(folders) - SKIPPED))
        queue += [each for each in below if not each.is_symlink()]
        names = {name.lower(): Path(folder, name) for name in files + folders}
        for name in get_close_matches(Path(path).name.lower(), names, cutoff=0.7):
            found.add(names[name].relative_to(workspace).as_posix())
    closest = " or ".join(get_close_matches(path, sorted(found), cutoff=0))
    return f"Did you mean {closest}?" if closest else "Read . to list the project's files."


def listing(folder: Path) -> str:
    names = sorted(entry.name + "/" * os.path.isdir(entry) for entry in folder.iterdir())
    cut = [f"[Cut: {len(names) - 200} more names.]"] if len(names) > 200 else []
    return "\n".join(["[This is a folder. It holds:]", *names[:200], *cut])
