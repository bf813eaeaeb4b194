"""The terminal: the answer goes to stdout, everything else to stderr."""

import contextlib
import importlib
import io
import locale
import sys
import time
from unicodedata import category, normalize

from settings import hide

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl
    import termios
    import tty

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
            readline = importlib.import_module("readline")  # backspace takes a whole character
            readline.parse_and_bind("set enable-bracketed-paste on")  # a paste waits for Enter


def printable(text: str) -> str:
    unsafe = [char for char in set(text) if category(char) in UNSAFE and char not in HARMLESS]
    return text.translate({ord(char): ascii(char)[1:-1] for char in unsafe})


def brief(text: str, width: int = 160) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else line[:width] + " ..."


def show(answer: str) -> None:
    print(printable(answer.replace("\r\n", "\n")), flush=True)


def note(text: str, end: str = "\n") -> None:
    print(printable(hide(text)), end=end, file=sys.stderr, flush=True)


def decode(typed: bytes | str) -> str:
    """What the reader typed: as UTF-8 if it is that, else in the system's encoding."""
    data = typed if isinstance(typed, bytes) else typed.encode(errors="surrogateescape")
    try:
        return data.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        return data.decode(locale.getpreferredencoding(), "replace").strip()


def plain(typed: str) -> str:
    """A typed word, however an input method has dressed it."""
    return normalize("NFKC", typed).lower().rstrip(".。!")


def ask(prompt: str) -> str:
    """One line from the reader, or all the lines of a paste. EOFError at the end of input."""
    lines = [read_line(prompt)]
    with contextlib.suppress(EOFError):
        while more_is_waiting(0) or more_is_waiting(0.03):  # a long paste arrives in pieces
            lines.append(read_line(""))
    return decode(b"\n".join(lines))


def more_is_waiting(seconds: float, discard: bool = False) -> bool:
    """How a paste is told from typing: after a typed line, there is nothing more to read."""
    if not (sys.stdin and sys.stdin.isatty()):
        return False  # a pipe is a script, where each line is meant for the next question
    time.sleep(seconds)
    if sys.platform == "win32":
        waiting = bool(msvcrt.kbhit())
        while discard and msvcrt.kbhit():
            msvcrt.getwch()
    else:
        mode = termios.tcgetattr(0)
        tty.setcbreak(0, termios.TCSANOW)  # there and back, so that an unfinished line counts
        termios.tcsetattr(0, termios.TCSANOW, mode)
        waiting = any(fcntl.ioctl(0, termios.FIONREAD, bytes(4)))
        termios.tcsetattr(0, termios.TCSAFLUSH if discard else termios.TCSANOW, mode)
    return waiting


def read_line(prompt: str) -> bytes:
    if not sys.stdin:
        raise EOFError("There is no input.")
    if sys.stdin.isatty() and sys.stdout.isatty() and {"readline", "msvcrt"} & set(sys.modules):
        return input(prompt).encode(errors="surrogateescape")  # with neither, it would read ahead
    note(prompt, end="")  # input() would put it on stdout, among the answers
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stdin:
        line = stdin.readline()
    if not sys.stdin.isatty():
        note(decode(line))  # a pipe does not echo
    if not line:
        raise EOFError("The input has ended.")
    return line.rstrip(b"\r\n")


def ask_until_answered(prompt: str) -> str:
    while not (line := ask(prompt)):
        pass
    return line
