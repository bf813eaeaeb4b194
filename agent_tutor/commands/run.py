"""The `run` command: a program talks to the reader's provider, through a relay if we record it."""

import argparse
import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from agent_tutor import course
from agent_tutor.commands import sample
from agent_tutor.host import launch, settings
from agent_tutor.host.connection import in_background
from agent_tutor.host.console import note
from agent_tutor.host.recorder import Recorder
from agent_tutor.host.relay import Relay, redirected
from agent_tutor.host.start import Program
from agent_tutor.language import N_, _
from agent_tutor.model.errors import BadInput

_HELP = N_("""Run a program with your own provider, and record what it sends if you like.

The program is a chapter, an extra, the kit or a Python file. To be recorded, it must take
its URL from OPENAI_BASE_URL or ANTHROPIC_BASE_URL.

examples (the words after the program go to the program):
  agent-tutor run --sample ch04 -q "Find the bug in bill.py"
  agent-tutor run --trace run.jsonl -v my_agent.py -q hi
""")
# The settings of each API's SDK start alike. Some frameworks prefer another name for the URL.
_URL_NAMES = {
    "OPENAI_": ["OPENAI_BASE_URL", "OPENAI_API_BASE"],
    "ANTHROPIC_": ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL"],
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    sample.add_option(parser)
    parser.add_argument("--trace", metavar="FILE", help=_("add each request and its reply to FILE"))
    parser.add_argument(
        "-v", "--verbose", action="store_true", help=_("show each request and its reply as JSON")
    )
    parser.add_argument(
        "chapter", help=_("FILE.py, or {chapters}").format(chapters=course.choices())
    )
    parser.add_argument(
        "flags", nargs=argparse.REMAINDER, help=_("the program's own options, such as -q")
    )


def main(args: argparse.Namespace) -> int:
    python, file = launch.command(args.chapter)
    command = [python, file, *args.flags]
    is_recorded = args.verbose or args.trace is not None
    if not is_recorded and not args.sample:
        return Program(command).wait()

    env = _with_settings(Path(file))
    if args.sample:
        env |= settings.shell()  # the sample's folder has no .env
    with contextlib.ExitStack() as stack:
        if is_recorded:
            env = stack.enter_context(_recorded(args, Path(file), env))
        folder = stack.enter_context(sample.working_folder(args, args.chapter))
        return Program(command, env, folder).wait()


@contextlib.contextmanager
def _recorded(
    args: argparse.Namespace, program: Path, env: dict[str, str]
) -> Iterator[dict[str, str]]:
    """The program's environment, in which a relay stands for each provider's URL."""
    prefixes = [prefix for prefix in _URL_NAMES if env.get(f"{prefix}BASE_URL")]
    if not prefixes:
        message = _(
            "there is no provider to record. Set OPENAI_BASE_URL or ANTHROPIC_BASE_URL, in .env "
            "or in the environment. With no key, use play in place of run."
        )
        raise BadInput(message)
    trace = None if args.trace is None else Path(args.trace)
    recorder = Recorder(trace, args.verbose, [env, os.environ, *_dotenv_files(program)])
    with contextlib.ExitStack() as relays:
        urls: dict[str, str] = {}
        for prefix in prefixes:
            keys = [env.get(prefix + name, "").strip() for name in ("API_KEY", "AUTH_TOKEN")]
            relay = Relay(env[f"{prefix}BASE_URL"], keys, recorder)
            relays.enter_context(in_background(relay))
            urls |= dict.fromkeys(_URL_NAMES[prefix], relay.url)
        yield redirected(env, urls)
    if not recorder.count:
        message = _(
            "run: no request was recorded. The program must take its URL from OPENAI_BASE_URL or "
            "ANTHROPIC_BASE_URL."
        )
        note(message)


def _with_settings(program: Path) -> dict[str, str]:
    """Our environment, with the provider's settings that the program would find by itself."""
    env = dict(os.environ)
    for prefix in _URL_NAMES:
        if program.parent == course.KIT and prefix == "OPENAI_":
            values = _settings_of_the_kit()
        else:
            values = settings.chapter_settings(program, prefix)[0]
        if not values.get(f"{prefix}BASE_URL"):
            continue
        if not env.get(f"{prefix}BASE_URL"):  # a key or a header in the shell is for another URL
            env = {name: value for name, value in env.items() if not name.startswith(prefix)}
        env |= {name: value for name, value in values.items() if name.startswith(prefix)}
    return env


def _settings_of_the_kit() -> dict[str, str]:
    """Checked, because the kit trusts whatever it finds in its environment."""
    settings.import_path_to_the_kit()
    from agent_kit import BadSettings
    from agent_kit.settings import load_settings

    try:
        values = load_settings([course.KIT, course.ROOT, Path.cwd()]).values
    except BadSettings as error:
        raise BadInput(str(error)) from error
    # The others, such as OPENAI_CUSTOM_HEADERS, may be meant for another URL.
    names = ["BASE_URL", "API_KEY", "MODEL", "EXTRA_BODY", "TIMEOUT"]
    return {name: text for name, text in values.items() if name.removeprefix("OPENAI_") in names}


def _dotenv_files(program: Path) -> Iterator[dict[str, str | None]]:
    """Any of them may hold a key that a tool of the program comes across."""
    from dotenv import dotenv_values

    for folder in [*program.parents, Path.cwd()]:
        with contextlib.suppress(OSError, UnicodeDecodeError):
            yield dotenv_values(folder / ".env", interpolate=False)
