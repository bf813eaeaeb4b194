"""The terminal: the answer goes to stdout, everything else to stderr."""

import contextlib
import importlib
import io
import locale
import sys
from unicodedata import category

# Control and format characters. Printed raw, they could move the cursor, or hide or reverse text.
UNSAFE = {"Cc", "Cf", "Zl", "Zp"}
HARMLESS = "\n\t\u200c\u200d"  # the last two join letters and emoji


def set_up_terminal() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe gets a code page that may have no Chinese, and has no emoji.
            keep = stream.isatty() and stream.encoding != "ascii"
            stream.reconfigure(encoding=None if keep else "utf-8", errors="backslashreplace")
    if sys.stdin and sys.stdin.isatty():
        with contextlib.suppress(ImportError):  # Windows has none, and needs none
            importlib.import_module("readline")  # so that backspace removes a whole character


def printable(text: str) -> str:
    unsafe = [char for char in set(text) if category(char) in UNSAFE and char not in HARMLESS]
    return text.translate({ord(char): ascii(char)[1:-1] for char in unsafe})


def brief(text: str, width: int = 160) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else line[:width] + " ..."


def show(answer: str) -> None:
    print(printable(answer.replace("\r\n", "\n")), flush=True)


def note(text: str, end: str = "\n") -> None:
    print(printable(text), end=end, file=sys.stderr, flush=True)


def decode(typed: bytes | str) -> str:
    """What the reader typed: as UTF-8 if it is that, else in the system's encoding."""
    data = typed if isinstance(typed, bytes) else typed.encode(errors="surrogateescape")
    try:
        return data.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        return data.decode(locale.getpreferredencoding(), "replace").strip()


def ask(prompt: str) -> str:
    """One line from the reader. Raises EOFError at the end of input."""
    if not sys.stdin:
        raise EOFError("There is no input.")
    if sys.stdin.isatty() and sys.stdout.isatty():
        return decode(input(prompt))
    note(prompt, end="")  # input() would put it on stdout, among the answers
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stdin:
        line = stdin.readline()
    if not sys.stdin.isatty():
        note(decode(line))  # a pipe does not echo
    if not line:
        raise EOFError("The input has ended.")
    return decode(line)


def ask_until_answered(prompt: str) -> str:
    while not (line := ask(prompt)):
        pass
    return line
