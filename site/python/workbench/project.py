"""The project folder that the program works in."""

import base64
import os
import shutil
from pathlib import Path

Snapshot = dict[str, str | None]  # a file's bytes in base64, or None for a folder


def _paths(folder: Path) -> dict[str, Path]:
    found = [path for path in sorted(folder.rglob("*")) if "__pycache__" not in path.parts]
    return {path.relative_to(folder).as_posix(): path for path in found if path.exists()}


def snapshot(folder: Path) -> Snapshot:
    return {
        name: None if path.is_dir() else base64.b64encode(path.read_bytes()).decode()
        for name, path in _paths(folder).items()
    }


def restore(folder: Path, files: Snapshot) -> None:
    """Make the folder hold exactly these files, and go into it."""
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    for old in list(folder.iterdir()):
        if old.is_dir() and not old.is_symlink():
            shutil.rmtree(old)
        else:
            old.unlink()
    for name, content in sorted(files.items()):
        if content is None:
            (folder / name).mkdir()
        else:
            (folder / name).write_bytes(base64.b64decode(content))
