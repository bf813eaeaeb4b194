"""The boundary: which paths a tool may touch. The workspace is the folder that --dir names."""

import os
from collections import deque
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import chain, islice
from pathlib import Path

from agent_kit.coding.text import look_alike
from agent_kit.tools.table import NotAllowed, NotApplicable

# Folders that programs fill. They are large, and nothing in them is the user's own work.
SKIPPED = {".git", ".venv", "node_modules", "__pycache__", ".mypy_cache", ".pytest_cache"}
_MAX_FOLDERS = 2_000  # searched for one hint, so that a huge workspace still answers quickly
_SIMILAR_ENOUGH = 0.7  # 1 is the same name, and 0 is nothing in common


def is_secret(name: str) -> bool:
    """True for .env, .env.local and .envrc. Also for ".env ", which Windows opens as .env."""
    return name.lower().startswith(".env") and name.lower() != ".env.example"


def locate(workspace: Path, path: str) -> Path:
    """Where the model's path really leads. Raises if that is outside the workspace, or a secret."""
    file = (workspace / os.path.expanduser(path)).resolve()  # follows ~, .. and symbolic links
    # At a loop of links, resolve() may give up and leave a later link unfollowed. So check that
    # resolving again changes nothing.
    if not file.is_relative_to(workspace) or file != file.resolve():
        raise NotAllowed(f"{path} is outside the project. {did_you_mean(workspace, path)}")
    # Check both names: a link to .env can have any name, and .env itself can be a link.
    names = [Path(path).name, *file.relative_to(workspace).parts]
    if any(map(is_secret, names)) or (file.is_file() and identity(file) in secret_files(workspace)):
        raise NotAllowed(f"{path} may hold secrets. Ask the user for what you need.")
    return file


def secret_files(workspace: Path) -> set[tuple[int, int]]:
    """The project's own .env files. If one is a link, its target is a secret under any name."""
    files = [workspace / name for name in os.listdir(workspace) if is_secret(name)]
    return {identity(file) for file in files if os.path.isfile(file)}


def identity(file: Path) -> tuple[int, int]:
    """The numbers of the disk and of the file. Every name of one file has the same ones."""
    status = file.stat()
    return status.st_dev, status.st_ino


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
    matches = [other for other in os.listdir(folder) if look_alike(name, other)]
    return matches[0] if len(matches) == 1 else None


def walk(top: Path) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Each folder, with the names of its subfolders and of its files. Nearer folders come first."""
    queue = deque([top])
    while queue:
        folder = queue.popleft()
        # The first step of os.walk is the folder itself. It gives none if that cannot be read.
        for _, subfolders, files in islice(os.walk(folder), 1):
            yield folder, subfolders, sorted(files)
            for name in sorted(subfolders):
                if not _is_skipped(folder / name):
                    queue.append(folder / name)


def _is_skipped(folder: Path) -> bool:
    if folder.name in SKIPPED or is_secret(folder.name):
        return True
    if os.path.isfile(folder / "pyvenv.cfg"):  # a virtual environment can have any name
        return True
    return _has_a_link(folder)  # a link may lead outside


def _has_a_link(path: Path) -> bool:
    """Unlike is_symlink(), this also finds a link higher up, and a junction on Windows."""
    return Path(os.path.realpath(path)) != path


def did_you_mean(workspace: Path, path: str) -> str:
    """A sentence such as "Did you mean LICENSE?", with up to three paths that are like this one."""
    folders: Iterator[tuple[Path, list[str], list[str]]] = islice(walk(workspace), _MAX_FOLDERS)
    named_folder = Path(os.path.realpath(workspace / path)).parent
    if named_folder.is_relative_to(workspace) and not _has_a_link(named_folder):
        folders = chain(islice(walk(named_folder), 1), folders)

    wanted = Path(path).name.lower()
    candidates = set()
    for folder, subfolders, files in folders:
        real_names = {name.lower(): name for name in files + subfolders}
        for match in get_close_matches(wanted, real_names, cutoff=_SIMILAR_ENOUGH):
            candidates.add((folder / real_names[match]).relative_to(workspace).as_posix())

    closest = get_close_matches(path, sorted(candidates), cutoff=0)  # only ranks them
    if not closest:
        return "Read . to list the project's files."
    return f"Did you mean {' or '.join(closest)}?"
