"""The command line: `python -m agent_tutor`, or `agent-tutor` once it is installed."""

import os
import sys

# `python -m` looks in the current folder first, where a project's random.py would shadow Python's.
if __name__ == "__main__" and sys.path[0] == os.getcwd():
    del sys.path[0]

import argparse

from agent_tutor.commands import (
    changes,
    copy,
    demo,
    diff,
    doctor,
    lang_option,
    play,
    prompt,
    run,
    view,
)
from agent_tutor.host.console import BadInput, note, set_up_console
from agent_tutor.language import _

# Each has _HELP, add_arguments() and main(). The command has the module's name.
COMMANDS = [demo, play, changes, copy, diff, view, prompt, doctor, run]


def _parser() -> argparse.ArgumentParser:
    about = _("The companion to Agent by Hand: watch, play and look inside the five chapters.")
    parser = argparse.ArgumentParser(prog="agent-tutor", description=about)
    lang_option.add_option(parser)
    commands = parser.add_subparsers(metavar="COMMAND", required=True, prog="agent-tutor")
    for module in COMMANDS:
        description = _(module._HELP)
        command = commands.add_parser(
            module.__name__.rpartition(".")[2],
            help=description.splitlines()[0],
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        lang_option.add_option(command)
        module.add_arguments(command)
        command.set_defaults(main=module.main)
    return parser


def _split(words: list[str]) -> tuple[list[str], list[str] | None]:
    """Our own words, and those for the program that `play` or `run` starts."""
    start = play.count_own(words) - 1  # --lang may come before the command's name
    if words[start : start + 1] not in (["play"], ["run"]):
        return words, None
    end = start + 1 + play.count_own(words[start + 1 :])
    ours, theirs = words[:end], words[end:]
    # Our chapters and extras have no --lang, so one that comes after their name is still ours.
    is_our_program = not ours[-1].lower().endswith(".py") and "--im" not in " ".join(ours)
    if is_our_program and "--lang" in theirs:
        index = theirs.index("--lang")
        ours[-1:-1] = theirs[index : index + 2]
        del theirs[index : index + 2]
    return ours, theirs


def parse_args(argv: list[str] | None) -> argparse.Namespace:
    ours, theirs = _split(sys.argv[1:] if argv is None else argv)
    lang = lang_option.chosen(ours)
    with lang_option.speaking(lang), lang_option.argparse_translated():
        args = _parser().parse_args(ours)
    args.lang = lang
    if theirs is not None:
        args.flags = theirs
    return args


def main(argv: list[str] | None = None) -> int:
    set_up_console()
    try:
        args = parse_args(argv)
        with lang_option.speaking(args.lang):
            return _run(args)
    except BadInput as error:
        note(f"agent-tutor: {error}")
        return 2
    except KeyboardInterrupt:
        return 130


def _run(args: argparse.Namespace) -> int:
    try:
        return int(args.main(args))
    except BrokenPipeError:  # piped into `head`, which has seen enough
        return 0
    except FileNotFoundError as error:
        raise BadInput(
            _("cannot find {name}, or its folder.").format(name=error.filename)
        ) from error
    except OSError as error:
        raise BadInput(str(error)) from error


if __name__ == "__main__":
    sys.exit(main())
