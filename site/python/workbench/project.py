"""The project folder that the program works in."""

import base64
import os
import shutil
from pathlib import Path

from agent_tutor import demos

Snapshot = dict[str, str | None]  # a file's bytes in base64, or None for a folder
LONGEST_SHOWN = 50_000  # characters of one file


def _paths(folder: Path) -> dict[str, Path]:
    found = [path for path in sorted(folder.rglob("*")) if "__pycache__" not in path.parts]
    return {path.relative_to(folder).as_posix(): path for path in found if path.exists()}


def snapshot(folder: Path) -> Snapshot:
    return {
        name: None if path.is_dir() else base64.b64encode(path.read_bytes()).decode()
        for name, path in _paths(folder).items()
    }


def sample() -> Snapshot:
    return snapshot(demos.sample_folder())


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


def add(folder: Path, texts: dict[str, str]) -> None:
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def texts(folder: Path) -> dict[str, str | None]:
    """What the Files pane shows. None stands for a file that is not text, or is too long."""
    return {name: _text(path) for name, path in _paths(folder).items() if path.is_file()}


def _text(path: Path) -> str | None:
    try:
        text = path.read_bytes().decode("utf-8")
    except (UnicodeDecodeError, OSError):
        return None
    return text if len(text) <= LONGEST_SHOWN and "\0" not in text else None
