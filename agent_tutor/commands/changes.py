"""The `changes` command: `diff`, named by the chapter that the reader is in."""

import argparse
from pathlib import Path

from agent_tutor.commands import diff
from agent_tutor.host import launch
from agent_tutor.host.console import BadInput
from agent_tutor.language import N_, _

_HELP = N_("""Show what a chapter adds to the one before it.

A line that starts with + is new, and a line that starts with - is gone.

examples:
  agent-tutor changes ch03          what its minimal.py adds to ch02's
  agent-tutor changes ch03 --main   the same for main.py and its files
  agent-tutor changes streaming     what that extra adds to ch03's minimal.py
""")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("chapter", help=launch._chapter_help())
    parser.add_argument(
        "--main",
        dest="full",
        action="store_true",
        help=_("take main.py and its files, not minimal.py"),
    )


def main(args: argparse.Namespace) -> int:
    new = launch.find_folder(args.chapter)
    if new in launch.EXTRAS.values():
        pairs = diff.pair_files(launch.CHAPTERS["ch03"], new)
    else:
        pairs = diff.pair_files(_chapter_before(new), new)
        minimal = [pair for pair in pairs if pair[1].name == "minimal.py"]
        pairs = [pair for pair in pairs if pair not in minimal] if args.full else minimal
    diff._show(pairs)
    return 0


def _chapter_before(chapter: Path) -> Path:
    chapters = list(launch.CHAPTERS.values())
    if chapter == chapters[0]:
        message = _("ch00 is the first chapter, so all of it is new. Read {file}")
        raise BadInput(message.format(file=chapter / "minimal.py"))
    return chapters[chapters.index(chapter) - 1]
