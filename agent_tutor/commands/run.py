"""The `run` command, for a reader who has installed the wheel and has no checkout."""

import argparse

from agent_tutor import course
from agent_tutor.commands import sample
from agent_tutor.host import launch
from agent_tutor.host.start import Program
from agent_tutor.language import N_, _

_HELP = N_("""Run a chapter or an extra in the current folder, with your own provider.

example:
  agent-tutor run ch04 -q "Find the bug in bill.py"
""")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    sample.add_option(parser)
    parser.add_argument("chapter", help=course.choices())
    parser.add_argument(
        "flags", nargs=argparse.REMAINDER, help=_("the program's own options, such as -q")
    )


def main(args: argparse.Namespace) -> int:
    command = [*launch.command(args.chapter), *args.flags]
    with sample.working_folder(args, args.chapter) as folder:
        return Program(command, cwd=folder).wait()
