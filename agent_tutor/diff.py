"""Show the code that changes from one chapter to the next, main.py first.

examples:
  agent-tutor diff ch02        from ch02 to ch03
  agent-tutor diff ch01 ch04
"""

import argparse
import difflib
from pathlib import Path

from agent_tutor import launch
from agent_tutor.console import BadInput, show

# As the lessons read them. Files that a first reading can skip come last.
ORDER = [
    "main.py",
    "tools.py",
    "files.py",
    "pipeline.py",
    "approval.py",
    "workspace.py",
    "shell.py",
]
COLOURS = {"-": "red", "+": "green", "@": "cyan"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", help=launch.CHAPTER_HELP)
    parser.add_argument("new", nargs="?", help="default: the chapter after it")


def main(args: argparse.Namespace) -> int:
    old = launch.find_chapter(args.old)
    new = launch.find_chapter(args.new) if args.new else chapter_after(old)
    names = {file.name for folder in (old, new) for file in folder.glob("*.py")}
    unchanged = []
    for name in [name for name in ORDER if name in names] + sorted(names - set(ORDER)):
        labels = f"{old.name}/{name}", f"{new.name}/{name}"
        lines = list(difflib.unified_diff(read(old / name), read(new / name), *labels, lineterm=""))
        for number, line in enumerate(lines):
            show(line, "bold" if number < 2 else COLOURS.get(line[0], ""))
        if lines:
            show()
        else:
            unchanged.append(name)
    show(f"Unchanged: {', '.join(unchanged) or 'nothing'}")
    return 0


def chapter_after(chapter: Path) -> Path:
    later = [folder for folder in launch.CHAPTERS.values() if folder > chapter]
    if not later:
        raise BadInput(f"{chapter.name} is the last chapter. Name two, as in: diff ch03 ch04")
    return later[0]


def read(file: Path) -> list[str]:
    return file.read_text("utf-8-sig", "replace").splitlines() if file.exists() else []
