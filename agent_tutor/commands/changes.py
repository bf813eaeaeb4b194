"""The `changes` command, and `diff`, which counts from the other end."""

import argparse
import difflib
from pathlib import Path

from agent_tutor import course
from agent_tutor.host.console import show
from agent_tutor.language import N_, _
from agent_tutor.model.errors import BadInput

_HELP = N_("""Show what a chapter adds to the one before it.

A line that starts with + is new, and a line that starts with - is gone.

examples:
  agent-tutor changes ch03        what ch03 adds to ch02
  agent-tutor changes streaming   what that extra adds to ch03
  agent-tutor diff ch01 ch04      from one program to another
  agent-tutor diff ch02           from ch02 to the chapter after it
""")
ALIASES = ["diff"]
_COLOURS = {"-": "red", "+": "green", "@": "cyan"}
_AFTER = dict(zip(course.CHAPTERS, list(course.CHAPTERS)[1:], strict=False))
BEFORE = {new: old for old, new in _AFTER.items()} | dict.fromkeys(course.EXTRAS, "ch03")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("chapter", help=_("a chapter or an extra"))
    parser.add_argument("other", nargs="?", help=_("a second one, to compare the first with"))
    parser.add_argument("--file", metavar="NAME", help=_("show only this file, such as main.py"))


def main(args: argparse.Namespace) -> int:
    old, new = _pair(args)
    before, after = course.files(old), course.files(new)
    names = [name for name in {"main.py": b"", **before, **after} if name.endswith(".py")]
    if args.file:
        wanted = Path(args.file).name.removesuffix(".py") + ".py"
        if wanted not in names:
            message = _("there is no file {name!r} here. Choose from {names}.")
            raise BadInput(message.format(name=args.file, names=", ".join(names)))
        names = [wanted]
    for name in names:
        labels = [f"{course.FOLDERS[each].name}/{name}" for each in (old, new)]
        texts = [files.get(name, b"").decode().splitlines() for files in (before, after)]
        lines = list(difflib.unified_diff(texts[0], texts[1], labels[0], labels[1], lineterm=""))
        for number, line in enumerate(lines):
            show(line, "bold" if number < 2 else _COLOURS.get(line[0], ""))
        show("" if lines else _("Unchanged: {names}").format(names=name))
    return 0


def _pair(args: argparse.Namespace) -> tuple[str, str]:
    names = [course.find(name) for name in (args.chapter, args.other) if name]
    if "kit" in names:
        raise BadInput(_("the kit is a program of its own. docs/kit.md says what it adds."))
    name = names[0]
    if args.other:
        return name, names[1]
    if args.command == "diff" and name in course.CHAPTERS:
        if name not in _AFTER:
            message = _("{name} is the last chapter. To see what it adds, run: changes ch04")
            raise BadInput(message.format(name=name))
        return name, _AFTER[name]
    if name not in BEFORE:
        message = _("ch00 is the first chapter, so all of it is new. Read {file}")
        raise BadInput(message.format(file=course.CHAPTERS[name] / "main.py"))
    return BEFORE[name], name
