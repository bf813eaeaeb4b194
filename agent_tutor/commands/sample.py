"""The --sample option of `play` and `run`."""

import argparse
import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from agent_tutor import course, demos
from agent_tutor.host.console import note
from agent_tutor.language import _


def add_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sample", action="store_true", help=_("work in a fresh copy of the sample project")
    )


@contextlib.contextmanager
def working_folder(args: argparse.Namespace, program: str) -> Iterator[Path]:
    """Where the program runs. A copy of the sample is kept if the program changed it."""
    if not args.sample:
        yield Path.cwd()
        return
    files = demos.lesson_files(_lesson_of(program))
    folder = Path(tempfile.mkdtemp(prefix="pancake-hero-"))
    course.write(files, folder)
    note(
        _("The program works in a fresh copy of the sample project: {folder}").format(folder=folder)
    )
    try:
        yield folder
    finally:
        if _is_unchanged(folder, files):
            shutil.rmtree(folder, ignore_errors=True)
        else:
            note(_("The files that it changed are in {folder}").format(folder=folder))


def _lesson_of(program: str) -> str:
    """The extra in a name such as compaction, my_compaction_broken.py or my_mcp/main.py."""
    parts = [part.lower().removeprefix("my_") for part in Path(program).parts[-2:]]
    return next((name for name in course.EXTRAS if any(p.startswith(name) for p in parts)), "")


def _is_unchanged(folder: Path, files: dict[str, bytes]) -> bool:
    now = {
        file.relative_to(folder).as_posix(): file
        for file in folder.rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    return now.keys() == files.keys() and all(now[path].read_bytes() == files[path] for path in now)
