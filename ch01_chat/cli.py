"""The command line: flags in, an exit status out."""

import argparse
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
    args = parser.parse_args()
    if args.query == "":
        parser.error("the question after -q is empty")
    return args


def run(main: Callable[[], None]) -> None:
    set_up_terminal()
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
