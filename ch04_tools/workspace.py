"""The boundary: which paths a tool may touch."""

import os
import re
from pathlib import Path

from alike import find_alike
from errors import NotAllowed, NotApplicable
from hints import did_you_mean

# Windows also opens .env when asked for ".ENV", ".env " or ".env::$DATA".
SECRET = re.compile(r"\.env(?!\.example$)([. :].*)?", re.IGNORECASE)


def locate(workspace: Path, path: str) -> Path:
    file = (workspace / os.path.expanduser(path)).resolve()  # follows ~, .. and links
    # resolve() may give up at a loop of links, and leave a later link unfollowed.
    if not file.is_relative_to(workspace) or file != file.resolve():
        raise NotAllowed(f"{path} is outside the project. {did_you_mean(workspace, path)}")
    if SECRET.fullmatch(file.name) or SECRET.fullmatch(Path(path).name):
        raise NotAllowed(f"{path} may hold secrets. Ask the user for what you need.")
    return file


def existing_file(workspace: Path, path: str) -> Path:
    file = locate(workspace, path)
    if not file.exists():
        raise NotApplicable(f"{path} does not exist. {did_you_mean(workspace, path)}")
    if not file.is_file():  # opening a pipe would wait for ever
        raise NotApplicable(f"{path} is not a regular file. Name a text file.")
    return file


def real_path(workspace: Path, path: str) -> tuple[str, str]:
    """The path, with each missing part changed to the one name that looks alike; and a notice."""
    file, place = locate(workspace, path), workspace
    for part in file.relative_to(workspace).parts:
        names = os.listdir(place) if place.is_dir() and not (place / part).exists() else []
        alike = [name for name in names if (0, len(name)) in find_alike(part, name)]
        place = locate(workspace, str(place / alike[0])) if len(alike) == 1 else place / part
    real = place.relative_to(workspace).as_posix()
    return (path, "") if place == file else (real, f"[Took {real}, which looks like {path}.]\n")
