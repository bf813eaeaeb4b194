"""Finding the chapters, and starting them."""

import importlib.util
import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from agent_tutor.console import BadInput

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the chapters inside the package. A checkout has them beside it.
ROOT = PACKAGE / "chapters" if (PACKAGE / "chapters").is_dir() else PACKAGE.parent
CHAPTERS = {main.parent.name[:4]: main.parent for main in sorted(ROOT.glob("ch0[0-4]_*/main.py"))}
CHAPTER_HELP = "ch00 to ch04, or the folder's full name"


def find_chapter(name: str) -> Path:
    for short, folder in CHAPTERS.items():
        if Path(name).name.lower() in (short, folder.name):
            return folder
    names = ", ".join(folder.name for folder in CHAPTERS.values())
    raise BadInput(f"there is no chapter {name!r}. Choose from {names}, or say just ch02.")


def python() -> str:
    if not all(map(importlib.util.find_spec, ["openai", "dotenv"])):
        raise BadInput(
            "the chapters need their packages: python -m pip install -r requirements.txt"
        )
    return sys.executable


def command(chapter: Path, *flags: str) -> list[str]:
    return [python(), str(chapter / "main.py"), *flags]


def environment(settings: dict[str, str]) -> dict[str, str]:
    """For a chapter that talks to our own server. The reader's provider settings stay out of it."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("OPENAI_")}
    return kept | {"OPENAI_EXTRA_BODY": "{}", "OPENAI_TIMEOUT": "120"} | settings


def find_bash() -> str | None:
    if sys.platform != "win32":
        return shutil.which("bash")
    git = shutil.which("git")  # the bash on PATH is usually the WSL launcher
    return git and shutil.which("bash", path=Path(git).parent.parent / "bin")


def reader_settings() -> dict[str, list[str]]:
    """Each setting's value and source. ch04's own code finds them, so the two cannot disagree."""
    code = (
        "import json, sys; sys.path.insert(0, sys.argv[1]); "
        "import settings; print(json.dumps(settings.find_settings()))"
    )
    done = subprocess.run([python(), "-c", code, CHAPTERS["ch04"]], capture_output=True)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().splitlines()[-1]
        raise BadInput(f"cannot read the settings: {cause.partition(': ')[2]}")
    return dict(json.loads(done.stdout))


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
