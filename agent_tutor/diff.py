"""Show the code that changes from one chapter to the next, minimal.py first.

examples:
  agent-tutor diff ch02        from ch02 to ch03
  agent-tutor diff ch02 --file minimal.py
  agent-tutor diff ch01 ch04
  agent-tutor diff streaming   from ch03's minimal.py to that extra
"""

import argparse
import difflib
from pathlib import Path

from agent_tutor import launch
from agent_tutor.console import BadInput, show

# As the lessons read them. Files that a first reading can skip come last.
ORDER = [
    "minimal.py",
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
    parser.add_argument("--file", metavar="NAME", help="show only this file, such as minimal.py")


def main(args: argparse.Namespace) -> int:
    old = launch.find_folder(args.old)
    if not args.new and old in launch.EXTRAS.values():
        old, new = launch.CHAPTERS["ch03"], old
    else:
        new = launch.find_folder(args.new) if args.new else chapter_after(old)
    pairs = pair_files(old, new)
    if args.file:
        wanted = Path(args.file).name.removesuffix(".py") + ".py"
        if not (chosen := [pair for pair in pairs if wanted in (pair[0].name, pair[1].name)]):
            names = ", ".join(file.name for _, file in pairs)
            raise BadInput(f"there is no file {args.file!r} here. Choose from {names}.")
        pairs = chosen
    unchanged = []
    for before, after in pairs:
        labels = f"{old.name}/{before.name}", f"{new.name}/{after.name}"
        lines = list(difflib.unified_diff(read(before), read(after), *labels, lineterm=""))
        for number, line in enumerate(lines):
            show(line, "bold" if number < 2 else COLOURS.get(line[0], ""))
        if lines:
            show()
        else:
            unchanged.append(after.name)
    if unchanged:
        show(f"Unchanged: {', '.join(unchanged)}")
    return 0


def pair_files(old: Path, new: Path) -> list[tuple[Path, Path]]:
    """An extra's main.py is set against a chapter's minimal.py."""
    names = {file.name for folder in (old, new) for file in launch.sources(folder)}
    extras = [folder for folder in (old, new) if folder in launch.EXTRAS.values()]
    if not extras:
        order = [name for name in ORDER if name in names] + sorted(names - set(ORDER))
        return [(old / name, new / name) for name in order]
    first, second = (f / ("main.py" if f in extras else "minimal.py") for f in (old, new))
    others = {file.name for folder in extras for file in launch.sources(folder)} - {"main.py"}
    return [(first, second), *((old / name, new / name) for name in sorted(others))]


def chapter_after(chapter: Path) -> Path:
    later = [folder for folder in launch.CHAPTERS.values() if folder > chapter]
    if not later:
        raise BadInput(f"{chapter.name} is the last chapter. Name two, as in: diff ch03 ch04")
    return later[0]


def read(file: Path) -> list[str]:
    return file.read_text("utf-8-sig", "replace").splitlines() if file.exists() else []
