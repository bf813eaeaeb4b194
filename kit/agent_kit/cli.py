"""The command line: it reads the flags, and turns each way of failing into an exit status."""

import argparse
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from agent_kit.provider.reply import NoAnswer
from agent_kit.settings import BadSettings
from agent_kit.terminal import decode, note, set_up_terminal

_EXIT_NO_ANSWER = 1
_EXIT_BAD_SETTINGS = 2  # argparse uses the same status for a bad flag
_EXIT_BY_SIGNAL = 128  # by custom, the signal's number is added to this: Ctrl-C gives 130


def parse_args(description: str | None) -> argparse.Namespace:
    """The flags, checked. A bad one ends the program with a message."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("-q", "--query", type=decode, help="ask this one question, then exit")
    parser.add_argument("-v", "--verbose", action="store_true", help="show the JSON on the wire")
    parser.add_argument("--trace", type=Path, metavar="FILE", help="append each exchange to FILE")
    parser.add_argument("--dir", type=Path, default=".", help="the project folder (default: here)")
    parser.add_argument("--max-steps", type=int, default=25, help="requests per question (25)")
    parser.add_argument("--yes", action="store_true", help="approve everything without asking")
    args = parser.parse_args()
    if args.max_steps < 1:
        parser.error("--max-steps must be at least 1")
    args.dir = Path(os.path.realpath(os.path.expanduser(args.dir)))  # without ~, .. or links
    if not os.path.isdir(args.dir):
        parser.error(f"--dir is not a folder: {args.dir}")
    if args.query == "":
        parser.error("the question after -q is empty")
    return args


def run(main: Callable[[], None]) -> None:
    """Call main(). A failure that we expect ends in a message, and not in a traceback."""
    set_up_terminal()
    _exit_cleanly_on_signals()
    try:
        main()
    except BadSettings as error:
        note(str(error))
        sys.exit(_EXIT_BAD_SETTINGS)
    except (NoAnswer, EOFError, OSError) as error:
        note(f"No answer. {error}")
        sys.exit(_EXIT_NO_ANSWER)
    except KeyboardInterrupt:
        note("\nInterrupted.")
        sys.exit(_EXIT_BY_SIGNAL + signal.SIGINT)


def _exit_cleanly_on_signals() -> None:
    """Handle `kill` (SIGTERM) and a terminal that is closed (SIGHUP).

    By default these end Python at once, and a command that we started would go on running.
    sys.exit() runs every `finally` block first, and one of those kills the command.
    """

    def exit_now(number: int, frame: object) -> None:
        sys.exit(_EXIT_BY_SIGNAL + number)

    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP
        # Replace only the default: under `nohup`, the user wants SIGHUP to be ignored.
        if number is not None and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, exit_now)
