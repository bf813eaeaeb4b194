"""The boundary: which paths a tool may touch. The workspace is the folder that --dir names."""

import os
import re
from pathlib import Path

from agent_kit.coding.alike import find_alike
from agent_kit.coding.hints import did_you_mean
from agent_kit.tools.errors import NotAllowed, NotApplicable

# The names of files that hold secrets.
SECRET = re.compile(
    r"""
    \.env
    (?!\.example$)     # .env.example holds none
    ([. :].*)?         # .env.local, and also ".env " and ".env::$DATA", which Windows takes as .env
    """,
    re.IGNORECASE | re.VERBOSE,
)


def locate(workspace: Path, path: str) -> Path:
    """Where the model's path really leads. Raises if that is outside the workspace, or a secret."""
    file = (workspace / os.path.expanduser(path)).resolve()  # follows ~, .. and symbolic links
    # At a loop of links, resolve() may give up and leave a later link unfollowed. So check that
    # resolving again changes nothing.
    if not file.is_relative_to(workspace) or file != file.resolve():
        raise NotAllowed(f"{path} is outside the project. {did_you_mean(workspace, path)}")
    # Check both names: a link to .env can have any name, and .env itself can be a link.
    if SECRET.fullmatch(file.name) or SECRET.fullmatch(Path(path).name):
        raise NotAllowed(f"{path} may hold secrets. Ask the user for what you need.")
    return file


def existing_file(workspace: Path, path: str) -> Path:
    """Like locate, but the path must lead to an ordinary file."""
    file = locate(workspace, path)
    if not file.exists():
        raise NotApplicable(f"{path} does not exist. {did_you_mean(workspace, path)}")
    if not file.is_file():  # opening a named pipe, for one, would wait for ever
        raise NotApplicable(f"{path} is not a regular file. Name a text file.")
    return file


def real_path(workspace: Path, path: str) -> tuple[str, str]:
    """Correct a path that the model copied imperfectly, such as "第 1 章.md" for "第1章.md".

    Returns the path to use, and a notice for the model. The notice is "" if nothing changed.
    """
    requested = locate(workspace, path)
    found = workspace
    for name in requested.relative_to(workspace).parts:
        other_name = _name_that_looks_alike(found, name)
        if other_name:
            found = locate(workspace, str(found / other_name))  # it must pass the same checks
        else:
            found /= name
    if found == requested:
        return path, ""
    corrected = found.relative_to(workspace).as_posix()
    return corrected, f"[Took {corrected}, which looks like {path}.]\n"


def _name_that_looks_alike(folder: Path, name: str) -> str | None:
    """If the folder has no such name, and exactly one that looks like it: that one."""
    if not folder.is_dir() or (folder / name).exists():
        return None
    matches = []
    for candidate in os.listdir(folder):
        whole_name = (0, len(candidate))  # as a span: a match of only a part does not count
        if whole_name in find_alike(name, candidate):
            matches.append(candidate)
    return matches[0] if len(matches) == 1 else None
