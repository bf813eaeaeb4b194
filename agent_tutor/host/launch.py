"""From what the reader typed to the command that starts a program. start.py then runs it."""

import importlib.util
import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from agent_tutor import course, language
from agent_tutor.language import _
from agent_tutor.model.errors import BadInput


def python() -> str:
    """The Python that runs us, once we know that it can run the chapters."""
    if not all(importlib.util.find_spec(name) for name in ["openai", "dotenv"]):
        raise BadInput(
            _("the chapters need their packages: python -m pip install -r requirements.txt")
        )
    return sys.executable


def command(program: str) -> list[str]:
    """For a chapter, an extra, the kit or a FILE.py. It works from any folder."""
    if not program.lower().endswith(".py"):
        return [python(), str(folder_to_run(course.find(program)) / "main.py")]
    file = Path(program).absolute()
    if not file.is_file():
        message = _("there is no file {name} in {folder}.")
        raise BadInput(message.format(name=program, folder=Path.cwd()))
    for name, folder in course.FOLDERS.items():
        if file.resolve().parent == folder:
            file = folder_to_run(name) / file.name
    return [python(), str(file)]


def folder_to_run(name: str) -> Path:
    """The folder that holds one of our programs in the reader's language."""
    original = course.FOLDERS[name]
    if language.current() == "en" or name == "kit":
        return original
    # A program looks for .env in its own folder and in those above it. From here it finds the
    # same one as the English file.
    folder = original / "__pycache__" / language.current()
    try:
        _update(folder, course.files(name))
    except OSError:  # installed where we cannot write, so there is no .env either
        folder = Path(tempfile.mkdtemp(prefix=f"{name}-"))
        _update(folder, course.files(name))
    return folder


def _update(folder: Path, files: dict[str, bytes]) -> None:
    """Each file is replaced in one step, since another command may be starting it."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        draft = folder / f"{name}.{os.getpid()}"
        draft.write_bytes(data)
        draft.replace(folder / name)


def search_path() -> str:
    """A PATH on which `python` is the Python that runs us."""
    return os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", "")])


def split_command(line: str, here: Path) -> list[str]:
    """The words of an --impl command, with the program's full path first."""
    try:
        words = shlex.split(line.replace(os.sep, "/"))
    except ValueError as error:
        message = _("--impl {line!r} has a quote that is not closed, or ends in a backslash.")
        raise BadInput(message.format(line=line)) from error
    name = words[0] if words else ""
    on_path = shutil.which(name, path=search_path()) if "/" not in name else None
    program = on_path or shutil.which(str(here / name))
    if not program:
        message = _('--impl {line!r} names no program. Try --impl "python my_agent.py"')
        raise BadInput(message.format(line=line))
    return [os.path.abspath(program), *words[1:]]


def find_bash() -> str | None:
    if sys.platform != "win32":
        return shutil.which("bash")
    git = shutil.which("git")  # the bash on PATH is usually the WSL launcher
    return git and shutil.which("bash", path=Path(git).parent.parent / "bin")
