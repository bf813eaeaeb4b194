"""The `copy` command. The reader works in a copy, so there is never anything to undo."""

import argparse
import os
from pathlib import Path

from agent_tutor import course
from agent_tutor.host.console import show
from agent_tutor.language import N_, _
from agent_tutor.model.errors import BadInput

_HELP = N_("""Make your own copy of a program, to change as you like.

It never replaces a file. To start again, delete your copy, or give the next one
another name.

examples:
  agent-tutor copy ch03           copies its main.py to my_ch03.py
  agent-tutor copy ch03 try2.py
  agent-tutor copy kit            copies the finished agent to the folder my_kit
  agent-tutor copy mcp            an extra that has several files also becomes a folder
""")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("chapter", help=course.choices())
    parser.add_argument("name", nargs="?", type=Path, help=_("the name of your copy"))


def main(args: argparse.Namespace) -> int:
    name = course.find(args.chapter)
    files = course.files(name)
    is_one_file = len(files) == 1
    target = args.name or Path(f"my_{name}")
    if is_one_file and target.suffix.lower() != ".py":
        target = Path(f"{target}.py")
    if not is_one_file and target.suffix.lower() == ".py":
        message = _("this program has several files, so name a folder, such as {name}.")
        raise BadInput(message.format(name=target.stem))
    if os.path.lexists(target):
        message = _(
            "{target} already exists, and was not changed. "
            "To keep it and make another copy, write a new name at the end of the command."
        )
        raise BadInput(message.format(target=target))

    source = course.FOLDERS[name].name
    if is_one_file:
        source += "/main.py"
        target.write_bytes(files["main.py"])
    else:
        course.write(files, target)
    message = _("Copied {source} to {target}. Edit the copy as you like.")
    show(message.format(source=source, target=target))
    return 0
