"""The `run` command, for a reader who has installed the wheel and has no checkout."""

import argparse

from agent_tutor.host import launch
from agent_tutor.host.start import Program
from agent_tutor.language import N_, _

_HELP = N_("""Run a chapter or an extra in the current folder, with your own provider.

example:
  agent-tutor run ch04 -q "Find the bug in bill.py"
""")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("chapter", help=launch._chapter_help())
    parser.add_argument(
        "flags", nargs=argparse.REMAINDER, help=_("the program's own options, such as -q")
    )


def main(args: argparse.Namespace) -> int:
    command = launch.command(launch.find_folder(args.chapter), *args.flags)
    with launch.ctrl_c_left_to_the_chapter():
        return launch.exit_status(Program(command).start().wait())
