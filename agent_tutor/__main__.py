"""The command line: `python -m agent_tutor`, or `agent-tutor` once it is installed."""

import os
import sys

# `python -m` looks in the current folder first, where a project's random.py would shadow Python's.
if __name__ == "__main__" and sys.path[0] == os.getcwd():
    del sys.path[0]

import argparse
from pathlib import Path

from agent_tutor.commands import (
    changes,
    check,
    copy,
    demo,
    doctor,
    lang_option,
    play,
    prompt,
    run,
    view,
)
from agent_tutor.host.console import note, set_up_console
from agent_tutor.language import _
from agent_tutor.model.errors import BadInput

# Each has _HELP, add_arguments() and main(), and perhaps ALIASES. It has its module's name.
COMMANDS = [demo, play, changes, copy, check, view, prompt, doctor, run]

# Our options in the two commands that start a program, and how many values each one takes.
_SHARED = {"--lang": 1, "--trace": 1, "--sample": 0}
_OPTIONS = {
    "play": {**_SHARED, "--provider": 1, "--impl": 1},
    "run": {**_SHARED, "--verbose": 0, "-v": 0},
}
_THE_KIT_HAS = ["--trace", "--verbose", "-v"]


def _parser() -> argparse.ArgumentParser:
    about = _("The companion to Agent by Hand: watch, play and look inside the five chapters.")
    parser = argparse.ArgumentParser(prog="agent-tutor", description=about)
    lang_option.add_option(parser)
    commands = parser.add_subparsers(
        dest="command", metavar="COMMAND", required=True, prog="agent-tutor"
    )
    for module in COMMANDS:
        description = _(module._HELP)
        command = commands.add_parser(
            module.__name__.rpartition(".")[2],
            aliases=getattr(module, "ALIASES", []),
            help=description.splitlines()[0],
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        lang_option.add_option(command)
        module.add_arguments(command)
        command.set_defaults(main=module.main)
    return parser


def _option_length(word: str, options: dict[str, int]) -> int:
    """How many words one of these options takes up, or 0 if `word` is none of them."""
    name, equals, _value = word.partition("=")
    for option, values in options.items():
        if name == option or (len(name) > 3 and option.startswith(name)):  # argparse allows --tr
            return 1 if equals else 1 + values
    return 0


def _split(words: list[str]) -> tuple[list[str], list[str] | None]:
    """Our own words, and those for the program that `play` or `run` starts."""
    start = _option_length(words[0], {"--lang": 1}) if words else 0
    options = _OPTIONS.get("".join(words[start : start + 1]))
    if not options:
        return words, None
    end, has_impl = start + 1, False
    while end < len(words) and (
        length := _option_length(words[end], {**options, "-h": 0, "--help": 0})
    ):
        has_impl = has_impl or words[end].startswith("--im")
        end += length
    if has_impl or end >= len(words):
        return words[:end], words[end:]

    ours, program, rest = words[:end], words[end], words[end + 1 :]
    if program.lower().endswith(".py"):
        return [*ours, program], rest
    # After the name of one of our programs, an option that the program lacks is still ours.
    if Path(program).name.lower() == "kit":
        options = {name: values for name, values in options.items() if name not in _THE_KIT_HAS}
    theirs: list[str] = []
    while rest:
        length = _option_length(rest[0], options)
        (ours if length else theirs).extend(rest[: length or 1])
        del rest[: length or 1]
    return [*ours, program], theirs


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
