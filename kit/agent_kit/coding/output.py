"""A command's output: collecting it in bounded memory, and turning it into text for the model.

A progress bar prints a frame, goes back to the start of the line with a carriage return (CR, \\r),
and prints the next frame over it. A terminal shows one line, but a pipe gets thousands of frames.
Data has CRs too, such as a Windows CSV file that went through awk. So text before a CR is dropped
only if it is clearly a frame, and a notice is left in its place.
"""

import functools
import re
from typing import IO, NamedTuple

from agent_kit.terminal import printable

KEEP = 32_000  # bytes at each end of the output
_CHUNK = 65_536
_CUT_NOTICE = b"\n[Cut: the middle of the output is missing.]\n"
_FRAMES_NOTICE = b"[Dropped: a progress bar's redrawn frames. tr '\\r' '\\n' would keep them.]\n"

# ANSI escape codes: instructions for a terminal, which mean nothing to the model.
ANSI = re.compile(
    r"""
    \x1b
    ( \[ [0-?]* [ -/]* [@-~]                 # set a colour, or move the cursor
    | \] [^\x07\x1b\n]* (\x07|\x1b\\)        # set the window's title, or make a link
    | \(B )                                  # go back to the usual character set
    """,
    re.VERBOSE,
)
# Text that a terminal would draw over: it ends in a CR, and more follows on the same line.
# The (?<!...) lets a match begin only at the start of a line or a frame, which keeps it fast.
REDRAWN = re.compile(rb"(?<![^\r\n])[^\r\n]+\r+(?=[^\r\n])")
_ERASE_LINE = (b"\x1b[K", b"\x1b[0K", b"\x1b[2K")
_UP_TO_CR_OR_LF = re.compile(rb"[^\r\n]*\r*\n?")
_PERCENT = re.compile(r"(?<![\d.])(\d{1,3}(?:\.\d+)?) ?%")  # 42% or 42.5 %
_COUNTER = re.compile(r"(?<![\d/])(\d{1,12})/(\d{1,12})(?![\d/])")  # 42/900, but not 1/2/2026
_COLUMNS = re.compile(r"\t|[,;]\S")  # as in a CSV file


class _Progress(NamedTuple):
    label: str  # what stays the same from frame to frame
    done: float  # what goes up


def collect(pipe: IO[bytes], output: bytearray) -> None:
    """Read the pipe into `output` until it closes. If there is too much, keep the two ends."""
    was_cut = False
    with pipe:
        while True:
            chunk = pipe.read(_CHUNK)
            if not chunk:
                return
            output += chunk
            # Dropping frames may make a cut needless. After a cut, it would only slow us down.
            if len(output) > 2 * KEEP and not was_cut:
                output[:] = _drop_old_frames(bytes(output))
            if len(output) > 2 * KEEP:
                output[KEEP:-KEEP] = _CUT_NOTICE
                was_cut = True


def as_text(output: bytes) -> str:
    """The output without old frames and colours. Other control characters become escapes."""
    text = _drop_old_frames(output).decode(errors="replace")
    text = ANSI.sub("", text)
    return printable(text.replace("\r\n", "\n"))


def _drop_old_frames(output: bytes) -> bytes:
    """Put a notice in place of all but the last frame of each progress bar."""
    if b"\r" not in output or not REDRAWN.search(output):
        return output
    kept: list[bytes] = []
    for run in _runs_of_frames(output):
        before = kept[-1] if kept else b""
        # Two in a row could be two columns of a table, so it takes three to make a progress bar.
        # Two are enough if the program erases one, or if we have dropped this bar's start already.
        surely_a_bar = before == _FRAMES_NOTICE or _erases_the_line(run[-1])
        if len(run) < (2 if surely_a_bar else 3):
            kept += run
            continue
        if before in (b"\r", _FRAMES_NOTICE):
            kept.pop()  # the CR before the first frame, or this bar's earlier notice
        kept += [_FRAMES_NOTICE, run[-1]]
    return b"".join(kept)


def _runs_of_frames(output: bytes) -> list[list[bytes]]:
    r"""Cut the output after each CR or LF, and group each part with those that redraw it.

    b"hi\n1%\r2%\r" gives [[b"hi\n"], [b"1%\r", b"2%\r"]].
    """
    runs: list[list[bytes]] = []
    for part in _UP_TO_CR_OR_LF.findall(output):
        if runs and _is_next_frame(runs[-1][-1], part):
            runs[-1].append(part)
        elif part:
            runs.append([part])
    return runs


def _is_next_frame(earlier: bytes, later: bytes) -> bool:
    """True for "Saving 10%" and "Saving 20%". False for "Jan 10%" and "Feb 20%"."""
    if not earlier.endswith(b"\r") or not earlier.strip():
        return False
    if _erases_the_line(later):
        return True
    first, second = _read_progress(earlier), _read_progress(later)
    if not first or not second:
        return False
    return first.label == second.label and first.done <= second.done


def _erases_the_line(part: bytes) -> bool:
    """Does the program itself say that it is redrawing the line, and then print something?"""
    if not part.startswith(_ERASE_LINE):
        return False
    return ANSI.sub("", part.decode(errors="replace")).strip() != ""


@functools.lru_cache(maxsize=4)  # each frame is asked about again when the next one comes
def _read_progress(frame: bytes) -> _Progress | None:
    """The percentage or the counter that this text shows. None if it does not look like a frame."""
    if b"%" not in frame and b"/" not in frame:
        return None
    text = ANSI.sub("", frame.decode(errors="replace"))
    figure = _PERCENT.search(text) or _COUNTER.search(text)
    if not figure or _COLUMNS.search(text):
        return None
    done = float(figure[1])
    total = 100 if figure.re is _PERCENT else int(figure[2])
    if done > total:
        return None
    # The label leaves out what changes with every frame: the marks that draw the bar, and the
    # digits after the figure (a speed or a time). Digits before it may be data, as in "2026 30%".
    before = "".join(char for char in text[: figure.start()] if char.isalnum())
    after = "".join(char for char in text[figure.end() :] if char.isalpha())
    return _Progress(f"{before} {total} {after}", done)
