"""The terminal: printing safely, and reading what the user types or pastes.

The answer goes to stdout and everything else to stderr, so `> answer.txt` saves only the answer.
"""

import contextlib
import importlib
import io
import locale
import sys
import time
import unicodedata

from agent_kit.events import printable

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl
    import termios
    import tty

_PASTE_GAP = 0.03  # seconds. A long paste arrives in pieces, at most this far apart.
_QUIET_SECONDS = 0.1  # this long without input means that a paste has ended
_STDIN = 0  # the operating system's number (file descriptor) for the standard input


def set_up() -> None:
    """Make it safe to print any text, and comfortable to type it. Call this once, at the start."""
    for stream in (sys.stdout, sys.stderr):
        if not isinstance(stream, io.TextIOWrapper):
            continue
        if stream.isatty() and stream.encoding != "ascii":  # isatty() means "is a terminal"
            stream.reconfigure(errors="backslashreplace")
        else:
            # On Windows a pipe gets an encoding that has no emoji, and may have no Chinese.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")

    if _input_is_a_terminal():
        with contextlib.suppress(ImportError):  # Windows has no readline, and does not need it
            # Once readline is imported, Backspace in input() removes a whole Chinese character.
            readline = importlib.import_module("readline")
            readline.parse_and_bind("set enable-bracketed-paste on")  # a paste waits for Enter


# Printing


def show(answer: str, end: str = "\n") -> None:
    """Print the answer, or a piece of it, on stdout."""
    print(printable(answer.replace("\r\n", "\n")), end=end, flush=True)


def note(text: str, end: str = "\n") -> None:
    """Print anything that is not the answer, on stderr."""
    print(printable(text), end=end, file=sys.stderr, flush=True)


# Reading


def ask_until_answered(prompt: str) -> str:
    """Like ask(), but after an empty line it asks again."""
    while True:
        typed = ask(prompt)
        if typed:
            return typed


def ask_afresh(prompt: str) -> str:
    """Like ask(), but what was typed before the prompt appeared cannot be the answer."""
    while more_is_waiting(_QUIET_SECONDS, discard=True):
        pass
    try:
        return ask(prompt)
    except EOFError:  # nobody is there
        return ""


def ask(prompt: str) -> str:
    """One typed line, or all the lines of a paste. Raises EOFError at the end of the input."""
    lines = [read_line(prompt)]
    with contextlib.suppress(EOFError):  # keep the lines that came before the end
        while more_is_waiting(0) or more_is_waiting(_PASTE_GAP):
            lines.append(read_line(""))
    return decode(b"\n".join(lines))


def read_line(prompt: str) -> bytes:
    """Show the prompt and read exactly one line. It is bytes until decode() has seen it."""
    if not sys.stdin:
        raise EOFError("There is no input.")

    # We use input() only with a line editor: readline, or the console of Windows. Without one,
    # it reads ahead and keeps the rest of a paste where more_is_waiting() cannot see it. And if
    # stdout is a file, it writes the prompt there, among the answers.
    has_line_editor = "readline" in sys.modules or sys.platform == "win32"
    if sys.stdin.isatty() and sys.stdout.isatty() and has_line_editor:
        return input(prompt).encode(errors="surrogateescape")

    note(prompt, end="")
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as unbuffered:
        line = unbuffered.readline()
    if not sys.stdin.isatty():
        note(decode(line))  # a terminal shows what is typed, but a pipe does not
    if not line:
        raise EOFError("The input has ended.")
    return line.rstrip(b"\r\n")


def decode(typed: bytes | str) -> str:
    """What the user typed, trimmed. It is read as UTF-8, or else in the system's encoding."""
    if isinstance(typed, str):
        typed = typed.encode(errors="surrogateescape")  # back to the bytes that Python was given
    try:
        return typed.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        return typed.decode(locale.getpreferredencoding(), "replace").strip()


def plain(typed: str) -> str:
    """Normalise a typed word: "Yes!" and the full-width "ｙｅｓ。" both give "yes"."""
    return unicodedata.normalize("NFKC", typed).lower().rstrip(".。!")


def more_is_waiting(seconds: float, discard: bool = False) -> bool:
    """Wait `seconds`, then say whether there is unread input. `discard` also throws it away.

    This is how we tell a paste from typing: right after a typed line, nothing more is waiting.
    """
    if not _input_is_a_terminal():
        return False  # in a pipe, each line is meant for the next prompt
    time.sleep(seconds)

    if sys.platform == "win32":
        waiting = bool(msvcrt.kbhit())  # "keyboard hit": is a key waiting?
        while discard and msvcrt.kbhit():
            msvcrt.getwch()  # read one key
    else:
        # A terminal holds back a line until Enter is pressed. Switching to "cbreak" mode (one
        # key at a time) and back again releases an unfinished line, so that it is counted too.
        normal_mode = termios.tcgetattr(_STDIN)
        tty.setcbreak(_STDIN, termios.TCSANOW)
        termios.tcsetattr(_STDIN, termios.TCSANOW, normal_mode)

        # FIONREAD asks how many bytes can be read. The number comes back as four bytes.
        count = fcntl.ioctl(_STDIN, termios.FIONREAD, bytes(4))
        waiting = int.from_bytes(count, sys.byteorder) > 0
        if discard:
            termios.tcsetattr(_STDIN, termios.TCSAFLUSH, normal_mode)  # FLUSH drops the input
    return waiting


def _input_is_a_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()
