"""The `copy` command. Exercises are done in a copy, so there is never anything to undo."""

import argparse
import os
import shutil
from pathlib import Path

from agent_tutor.host import launch
from agent_tutor.host.console import BadInput, show
from agent_tutor.language import N_, _

_HELP = N_("""Make your own copy of a chapter's program, to do the exercises in.

It never replaces a file. To start again, delete your copy, or give the next one
another name.

examples:
  agent-tutor copy ch03           copies its minimal.py to my_ch03.py
  agent-tutor copy ch03 try2.py
  agent-tutor copy ch04 --main    copies main.py and its files to the folder my_ch04
  agent-tutor copy mcp            an extra that has several files also becomes a folder
""")
_NOT_THE_PROGRAM = shutil.ignore_patterns("README*", "minimal.py", "__pycache__", ".*")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("chapter", help=launch._chapter_help())
    parser.add_argument("name", nargs="?", type=Path, help=_("the name of your copy"))
    parser.add_argument(
        "--main",
        dest="full",
        action="store_true",
        help=_("take main.py and its files, not minimal.py"),
    )


def main(args: argparse.Namespace) -> int:
    folder = launch.find_folder(args.chapter)
    is_chapter = folder in launch.CHAPTERS.values()
    source = folder / "minimal.py" if is_chapter and not args.full else _program_in(folder)
    target = args.name or Path(f"my_{folder.name[:4] if is_chapter else folder.name}")
    if source.is_file() and target.suffix.lower() != ".py":
        target = Path(f"{target}.py")
    if source.is_dir() and target.suffix.lower() == ".py":
        message = _("this program has several files, so name a folder, such as {name}.")
        raise BadInput(message.format(name=target.stem))
    if os.path.lexists(target):
        message = _(
            "{target} already exists, and was not changed. "
            "To keep it and make another copy, write a new name at the end of the command."
        )
        raise BadInput(message.format(target=target))

    if source.is_file():
        shutil.copyfile(source, target)
    else:
        shutil.copytree(source, target, ignore=_NOT_THE_PROGRAM)
    message = _("Copied {source} to {target}. Edit the copy as you like.")
    show(message.format(source=source.relative_to(folder.parent).as_posix(), target=target))
    return 0


def _program_in(folder: Path) -> Path:
    """Its one file, or the folder if the program has several."""
    names = os.listdir(folder)
    files = set(names) - _NOT_THE_PROGRAM(folder, names)
    return folder / "main.py" if files == {"main.py"} else folder
