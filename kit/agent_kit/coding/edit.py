"""edit_file: find the one place that the model means, and change only what the model changed.

Three texts matter here. `old` is what the model quoted, `real` is what the file has at that
place, and `new` is what the model wants. `old` and `real` may only look alike (see text.py).
"""

import re
import unicodedata
from bisect import bisect_right
from difflib import SequenceMatcher
from itertools import accumulate

from agent_kit.coding.changes import plan_change, read_whole, refuse_masks, shared_ends
from agent_kit.coding.text import CHINESE, GAP, NEWLINE, SPACES, look_alike, plain
from agent_kit.coding.workspace import real_path
from agent_kit.tools.table import Context, NotApplicable, Plan

Span = tuple[int, int]  # where a match starts and ends

_MAX_MATCHES = 10  # enough to show the model that its text is not unique
_MAX_QUOTE = 2_000  # characters of the file that an error shows
_NOT_A_SPACE = re.compile(f"([^{SPACES}])")
_ALIKE_NOTICE = "[old_text was not there exactly, so the one place that looks alike was taken.]\n"


def edit_file(context: Context, path: str, old_text: str, new_text: str) -> Plan:
    """Replace the one place that matches old_text, and keep every other byte."""
    if not old_text:
        raise NotApplicable("old_text is empty. Quote the text to replace, or use write_file.")
    refuse_masks(context, old_text + new_text)
    path, notice = real_path(context.folder, path)
    file = read_whole(context.folder, path)

    spans = _find(_exactly(old_text), file.text)
    if not spans:
        spans = _find(_loosely(plain(old_text)), plain(file.text))
        notice += _ALIKE_NOTICE
    if not spans:
        raise NotApplicable(_why_not_found(old_text, context.secrets.hide(file.text)))
    if len(spans) > 1:
        lines = ", ".join(str(file.text.count("\n", 0, start) + 1) for start, _ in spans)
        raise NotApplicable(f"old_text matches more than once (lines {lines}). Quote more of it.")

    start, end = spans[0]
    replacement = replacement_for(file.text, spans[0], old_text, new_text)
    after = file.text[:start] + replacement + file.text[end:]
    return plan_change(context, path, file, after, notice)


# Finding the place


def _exactly(old: str) -> str:
    """A regex that matches this text literally, except that a line end may be LF or CRLF."""
    return f"(?:{NEWLINE.pattern})".join(re.escape(line) for line in NEWLINE.split(old))


def _loosely(old: str) -> str:
    """Like _exactly, but it takes any number of spaces wherever spaces do not count."""
    body = old.rstrip(" ") or old  # if it is only spaces, they are what we look for
    last_spaces = old[len(body) :]
    parts = [_exactly(part) for part in GAP.split(body) if part]
    # Spaces at the end of `old` must be there, unless the line ends at that point.
    return " *".join(parts) + rf"(?:{last_spaces}| *(?=\r?\n|\Z))"


def _find(pattern: str, text: str) -> list[Span]:
    """The first few matches. Unlike re.finditer, it finds "aa" twice in "aaa"."""
    regex = re.compile(pattern)
    spans: list[Span] = []
    match = regex.search(text)
    while match and len(spans) < _MAX_MATCHES:
        spans.append(match.span())
        match = regex.search(text, match.start() + 1)
    return spans


def _why_not_found(old: str, text: str) -> str:
    """If some lines differ from `old` only in white space or punctuation, quote them."""
    lines = text.split("\n")
    squeezed = [_squeeze(line) for line in lines]
    wanted = _squeeze(old)
    position = "".join(squeezed).find(wanted)
    if not wanted or position == -1:
        return "old_text was not found. Read the file, and quote it exactly."
    line_ends = list(accumulate(len(line) for line in squeezed))
    first = bisect_right(line_ends, position)
    last = bisect_right(line_ends, position + len(wanted) - 1)
    real = "\n".join(lines[first : last + 1])[:_MAX_QUOTE]
    return f"old_text differs in spaces, line ends or punctuation. The file has:\n{real}"


def _squeeze(text: str) -> str:
    """The text in its simplest form, with no white space: "等 … ℃" gives "等...°C"."""
    return "".join(plain(unicodedata.normalize("NFKC", text)).split())


# Deciding what to write there


def replacement_for(text: str, span: Span, old: str, new: str) -> str:
    """What to write over text[span]. What `new` only repeats keeps the file's own characters."""
    start, end = span
    real = text[start:end]
    line_end = _line_end_at(text, start)
    if real == old:  # an exact quote gets what it asks for, and is never refused
        return new if "\r\n" in new else new.replace("\n", line_end)

    real_lines, old_lines, new_lines = NEWLINE.split(real), NEWLINE.split(old), NEWLINE.split(new)
    real_ends = [*NEWLINE.findall(real), line_end]
    lines: list[str] = []
    ends: list[str] = []
    miscopied: set[str] = set()  # such as the , that the model wrote for a ，
    written = ""  # all that goes in as the model wrote it
    blocks = SequenceMatcher(None, old_lines, new_lines).get_opcodes()
    for kind, old_start, old_end, new_start, new_end in blocks:
        if kind == "equal":
            lines += real_lines[old_start:old_end]
            ends += real_ends[old_start:old_end]
            continue
        real_block = "\n".join(real_lines[old_start:old_end])
        old_block = "\n".join(old_lines[old_start:old_end])
        new_block = "\n".join(new_lines[new_start:new_end])
        miscopied |= _miscopied_marks(real_block, old_block)
        if kind != "delete":
            block, middle = _change(real_block, old_block, new_block)
            written += middle
            lines += block.split("\n")
            ends += [real_ends[min(old_start, len(real_ends) - 1)]] * (new_end - new_start)

    if miscopied & set(written):  # did the model mean the file's mark, or its own? We cannot know.
        raise NotApplicable(
            "old_text has other punctuation than the file, so new_text may have it wrong too. "
            f"Nothing was changed. Quote the file exactly:\n{real}"
        )
    ends[-1] = ""  # the last line's end is outside the match
    return "".join(line + ending for line, ending in zip(lines, ends, strict=True))


def _line_end_at(text: str, position: int) -> str:
    """The end of the line at that position. Models write \\n even where the file has \\r\\n."""
    newline = text.find("\n", position)
    if newline == -1:  # the last line has no end, so look at the line before
        newline = text.rfind("\n")
    return "\r\n" if newline > 0 and text[newline - 1] == "\r" else "\n"


def _change(real: str, old: str, new: str) -> tuple[str, str]:
    """The start and the end that `old` and `new` share come from `real`, and the rest from `new`.

    Returns the result, and the part of it that came from `new`.
    """
    real_pieces, old_pieces, new_pieces = _pieces(real), _pieces(old), _pieces(new)
    start, end = shared_ends(old_pieces, new_pieces)
    middle = "".join(new_pieces[start : len(new_pieces) - end])
    result = "".join([*real_pieces[:start], middle, *real_pieces[len(real_pieces) - end :]])
    # An end can be shared by chance, as the : is in "说明:" and "else:". So the file's marks are
    # kept only if the change is from words to words.
    mark_may_be_wrong = _miscopied_marks(real, old) and _shape(old) != _shape(new)
    if mark_may_be_wrong or not look_alike(result, new):
        return new, new
    return result, middle


def _pieces(text: str) -> list[str]:
    """Each character, and the spaces between: "共 3:" gives ["", "共", " ", "3", "", ":", ""].

    So two texts that look alike have the same number of pieces.
    """
    return _NOT_A_SPACE.split(text)


def _miscopied_marks(real: str, old: str) -> set[str]:
    """The characters of `old` where the file has another one. Spaces do not count."""
    pairs = zip(_NOT_A_SPACE.findall(real), _NOT_A_SPACE.findall(old), strict=True)
    return {copy for original, copy in pairs if copy != original}


def _shape(text: str) -> tuple[str, bool]:
    """The text's punctuation, and whether it has any Chinese."""
    return re.sub(r"[\w\s]", "", text), bool(re.search(CHINESE, text))
