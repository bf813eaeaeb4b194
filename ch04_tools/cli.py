"""The command line: flags in, an exit status out."""

import argparse
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from reply import NoAnswer
from settings import BadSettings
from terminal import decode, note, set_up_terminal


def parse_args(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("-q", "--query", type=decode, help="ask this one question, then exit")
    parser.add_argument("-v", "--verbose", action="store_true", help="show the JSON on the wire")
    parser.add_argument("--trace", type=Path, metavar="FILE", help="append each exchange to FILE")
    parser.add_argument("--dir", type=Path, default=".", help="the workspace (default: here)")
    parser.add_argument("--max-steps", type=int, default=25, help="requests per question (25)")
    parser.add_argument("--yes", action="store_true", help="approve everything without asking")
    args = parser.parse_args()
    if args.max_steps < 1:
        parser.error("--max-steps must be at least 1")
    args.dir = Path(os.path.realpath(os.path.expanduser(args.dir)))
    if not os.path.isdir(args.dir):
        parser.error(f"--dir is not a folder: {args.dir}")
    if args.query == "":
        parser.error("the question after -q is empty")
    return args


def run(main: Callable[[], None]) -> None:
    set_up_terminal()
    # These would end us on the spot. sys.exit() goes through the `finally` that kills a command.
    for number in (each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")):
        if signal.getsignal(number) == signal.SIG_DFL:  # nohup has said otherwise
            signal.signal(number, lambda number, frame: sys.exit(128 + number))
    try:
        main()
    except BadSettings as error:
        note(str(error))
        sys.exit(2)
    except (NoAnswer, EOFError, OSError) as error:
        note(f"No answer. {error}")
        sys.exit(1)
    except KeyboardInterrupt:
        note("\nInterrupted.")
        sys.exit(130)
