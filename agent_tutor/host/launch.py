"""Finding the chapters and the extras, and the commands that run them."""

import importlib
import importlib.util
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from agent_tutor.host import start
from agent_tutor.host.console import BadInput
from agent_tutor.language import _

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the chapters inside the package. A checkout has them beside it.
ROOT = PACKAGE / "chapters" if (PACKAGE / "chapters").is_dir() else PACKAGE.parent
NAMES = ["ch00_manual_protocol", "ch01_chat", "ch02_single_tool", "ch03_agent_loop", "ch04_tools"]
CHAPTERS = {name[:4]: ROOT / name for name in NAMES}  # by name, so a reader's copy is no chapter
EXTRAS = {
    file.parent.name: file.parent
    for file in sorted(ROOT.glob("extras/*/*.py"))
    if file.parent.name.isidentifier()
}
CHAPTER_HELP = f"ch00 to ch04, {', '.join(EXTRAS)}, or the folder's full name"


def _chapter_help() -> str:
    """CHAPTER_HELP, in the reader's language."""
    return _("a chapter (ch00 to ch04), or an extra ({extras})").format(extras=", ".join(EXTRAS))


def find_chapter(name: str) -> Path:
    for short, folder in CHAPTERS.items():
        if Path(name).name.lower() in (short, folder.name):
            return folder
    names = ", ".join(folder.name for folder in CHAPTERS.values())
    message = _("there is no chapter {name!r}. Choose from {names}, or say just ch02.")
    raise BadInput(message.format(name=name, names=names))


def find_folder(name: str) -> Path:
    """A chapter or an extra."""
    try:
        return EXTRAS.get(Path(name).name.lower()) or find_chapter(name)
    except BadInput as error:
        message = _("{error} The extras are {extras}.")
        raise BadInput(message.format(error=error, extras=", ".join(EXTRAS))) from error


def sources(folder: Path) -> list[Path]:
    """Its modules, without what an editor leaves beside them, such as .#main.py."""
    return sorted(file for file in folder.glob("*.py") if file.stem.isidentifier())


def python() -> str:
    """The Python that runs us, once we know that it can run the chapters."""
    if not all(importlib.util.find_spec(name) for name in ["openai", "dotenv"]):
        raise BadInput(
            _("the chapters need their packages: python -m pip install -r requirements.txt")
        )
    return sys.executable


def command(chapter: Path, *flags: str) -> list[str]:
    if not (chapter / "main.py").is_file():
        message = _("{folder} has no main.py. Its README says how to run it.")
        raise BadInput(message.format(folder=chapter))
    return [python(), str(chapter / "main.py"), *flags]


def environment(settings: dict[str, str]) -> dict[str, str]:
    """For a chapter's main.py. See _host/start.py."""
    return start.environment(settings, guarded=True)


def find_bash() -> str | None:
    if sys.platform != "win32":
        return shutil.which("bash")
    git = shutil.which("git")  # the bash on PATH is usually the WSL launcher
    return git and shutil.which("bash", path=Path(git).parent.parent / "bin")


def borrow(name: str) -> ModuleType:
    """One of ch04's modules. Asking its own code means that a command cannot disagree with it."""
    python()
    folder = CHAPTERS["ch04"]
    ours = [file.stem for file in sources(folder)]
    # Its modules have everyday names, such as `files`. Put aside any others with those names.
    others = {each: sys.modules.pop(each) for each in ours if each in sys.modules}
    sys.path.insert(0, str(folder))
    try:
        return importlib.import_module(name)
    except Exception as error:  # the reader may be halfway through an exercise
        message = _("cannot load {file}: {error!r}")
        raise BadInput(message.format(file=folder / f"{name}.py", error=error)) from error
    finally:
        sys.path.remove(str(folder))
        for each in ours:
            sys.modules.pop(each, None)
        sys.modules.update(others)


def reader_settings() -> dict[str, list[str]]:
    """Each setting's value and source."""
    settings = borrow("settings")
    try:
        return {name: list(found) for name, found in settings.find_settings().items()}
    except settings.BadSettings as error:
        raise BadInput(_("cannot read the settings: {error}").format(error=error)) from error


@contextmanager
def ctrl_c_left_to_the_chapter() -> Iterator[None]:
    # A handler that does nothing: SIG_IGN would be inherited by the chapter.
    before = signal.signal(signal.SIGINT, lambda number, frame: None)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def exit_status(code: int) -> int:
    """As a shell reports it: 128 plus the signal, for a process that was killed."""
    return code if code >= 0 else 128 - code
