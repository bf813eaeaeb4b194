"""The `diff` command."""

import argparse
import difflib
from pathlib import Path

from agent_tutor.host import launch
from agent_tutor.host.console import BadInput, show
from agent_tutor.language import N_, _

_HELP = N_("""Compare the code of any two chapters or extras, minimal.py first.

To see what one chapter adds, `changes` is simpler.

examples:
  agent-tutor diff ch02        from ch02 to ch03
  agent-tutor diff ch02 --file minimal.py
  agent-tutor diff ch01 ch04
  agent-tutor diff streaming   from ch03's minimal.py to that extra
""")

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
    parser.add_argument("old", help=launch._chapter_help())
    parser.add_argument("new", nargs="?", help=_("default: the chapter after it"))
    parser.add_argument("--file", metavar="NAME", help=_("show only this file, such as minimal.py"))


def main(args: argparse.Namespace) -> int:
    old = launch.find_folder(args.old)
    if args.new:
        new = launch.find_folder(args.new)
    elif old in launch.EXTRAS.values():
        old, new = launch.CHAPTERS["ch03"], old
    else:
        new = chapter_after(old)
    pairs = pair_files(old, new)
    _show(_only(args.file, pairs) if args.file else pairs)
    return 0


def _only(name: str, pairs: list[tuple[Path, Path]]) -> list[tuple[Path, Path]]:
    wanted = Path(name).name.removesuffix(".py") + ".py"
    chosen = [(before, after) for before, after in pairs if wanted in (before.name, after.name)]
    if not chosen:
        names = ", ".join(after.name for before, after in pairs)
        message = _("there is no file {name!r} here. Choose from {names}.")
        raise BadInput(message.format(name=name, names=names))
    return chosen


def _show(pairs: list[tuple[Path, Path]]) -> None:
    unchanged = []
    for before, after in pairs:
        labels = f"{before.parent.name}/{before.name}", f"{after.parent.name}/{after.name}"
        lines = list(difflib.unified_diff(read(before), read(after), *labels, lineterm=""))
        if not lines:
            unchanged.append(after.name)
            continue
        for line in lines[:2]:  # the two files' names
            show(line, "bold")
        for line in lines[2:]:
            show(line, COLOURS.get(line[0], ""))
        show()
    if unchanged:
        show(_("Unchanged: {names}").format(names=", ".join(unchanged)))


def pair_files(old: Path, new: Path) -> list[tuple[Path, Path]]:
    """Files of the same name. But an extra's main.py is compared with a chapter's minimal.py."""
    extras = [folder for folder in (old, new) if folder in launch.EXTRAS.values()]
    names = {file.name for folder in extras or (old, new) for file in launch.sources(folder)}
    order = [name for name in ORDER if name in names] + sorted(names - set(ORDER))
    if not extras or "main.py" not in names:
        return [(old / name, new / name) for name in order]

    def program(folder: Path) -> Path:
        return folder / ("main.py" if folder in extras else "minimal.py")

    others = [(old / name, new / name) for name in order if name != "main.py"]
    return [(program(old), program(new)), *others]


def chapter_after(chapter: Path) -> Path:
    later = [folder for folder in launch.CHAPTERS.values() if folder > chapter]
    if not later:
        message = _("{name} is the last chapter. To see what it adds, run: changes ch04")
        raise BadInput(message.format(name=chapter.name))
    return later[0]


def read(file: Path) -> list[str]:
    return file.read_text("utf-8-sig", "replace").splitlines() if file.exists() else []
