"""Applying an edit whose old_text is not exactly what the file has: a three-way merge.

    the file     提示：共3个订单
    old_text     提示:共 3 个订单      the model's imperfect copy
    new_text     提示:共 5 个订单
    the result   提示：共5个订单

The rule: what old_text and new_text share keeps the file's own characters, spaces and line ends.
What differs is written as the model wrote it. Where that would be a guess, the edit is refused.

compare.py finds what they share, first by lines and then by pieces (words, numbers and marks).
"""

import re
from collections import Counter
from dataclasses import dataclass, field

from agent_kit.coding.alike import CHINESE, normalise
from agent_kit.coding.compare import match_lines, match_pieces, pieces_of, spaces_of
from agent_kit.tools.errors import NotApplicable

_LINE_END = re.compile(r"\r?\n")
_PAIRS = ['"', "'", "()", "[]", "{}"]  # the marks that open and close something


@dataclass
class _Doubts:
    """What we note while merging, to tell afterwards whether the result is a guess."""

    dropped: set[str] = field(default_factory=set)  # removed pieces that only looked like the file
    added: set[str] = field(default_factory=set)  # pieces that go in as the model wrote them
    half_a_pair: bool = False


def merge_edit(in_file: str, old_text: str, new_text: str, line_end: str) -> str:
    """The text to put in place of `in_file`, which is the part of the file that old_text matched.

    `line_end` is written for each \\n that new_text adds.
    """
    if old_text.replace("\n", line_end) == in_file:  # the usual case: a perfect copy
        return new_text.replace("\n", line_end)
    file_lines, file_ends = _split_lines(in_file)
    old_lines, old_ends = _split_lines(old_text)
    new_lines, new_ends = _split_lines(new_text)
    matches = match_lines(old_lines, new_lines)

    doubts = _Doubts()
    merged = ""
    for new_at, line in enumerate(new_lines):
        end = line_end if new_ends[new_at] == "\n" else new_ends[new_at]
        if new_at in matches:
            old_at = matches[new_at]
            line = _merge_line(file_lines[old_at], old_lines[old_at], line, doubts)
            if old_ends[old_at] == new_ends[new_at]:
                end = file_ends[old_at]
        else:
            doubts.added.update(pieces_of(line))
        merged += line + end
    deleted = set(range(len(old_lines))) - set(matches.values())
    for old_at in deleted:
        _merge_line(file_lines[old_at], old_lines[old_at], "", doubts)  # notes what is dropped

    # If the file's ： is dropped here and a : is added there, the model may only have moved it.
    if doubts.dropped & doubts.added or doubts.half_a_pair:
        raise NotApplicable(
            "old_text only looks like the file, and it is not clear which of the file's "
            f"characters you mean to keep. Quote it exactly. The file has:\n{in_file}"
        )
    return merged


def _split_lines(text: str) -> tuple[list[str], list[str]]:
    """The lines, and the end of each. The last line's end is ""."""
    return _LINE_END.split(text), [*_LINE_END.findall(text), ""]


def _merge_line(file_line: str, old_line: str, new_line: str, doubts: _Doubts) -> str:
    """new_line, with the file's own form of each piece that it shares with old_line."""
    if old_line == new_line:
        return file_line
    real, old, new = pieces_of(file_line), pieces_of(old_line), pieces_of(new_line)
    if file_line == old_line:  # copied perfectly, so there is nothing to put back
        doubts.added.update(Counter(new) - Counter(old))
        return new_line
    if [normalise(piece) for piece in real] != [normalise(piece) for piece in old]:
        # One piece stands for two, as ℃ does for °C. We cannot put such a line back.
        doubts.dropped.update(old)
        doubts.added.update(new)
        return new_line

    places, shared = match_pieces(old, new)
    written = list(new)
    kept = set()  # the positions in `old` of the pieces that end up as the file had them
    changed = set()  # the pieces that come or go
    for new_at, piece in enumerate(new):
        if new_at in shared or (new_at in places and piece == real[places[new_at]]):
            written[new_at] = real[places[new_at]]
            kept.add(places[new_at])
        else:
            doubts.added.add(piece)
            changed.add(piece)

    file_spaces, old_spaces = spaces_of(file_line), spaces_of(old_line)
    for old_at in set(range(len(old))) - kept:
        changed.add(old[old_at])
        if file_spaces[old_at] + real[old_at] != old_spaces[old_at] + old[old_at]:
            doubts.dropped.add(old[old_at])
    if _splits_a_pair(new, written, changed):
        doubts.half_a_pair = True
    if kept:  # the spaces at the end of the line stay too, unless the whole line is new
        places[len(new)] = len(old)
    return _join([*written, ""], places, file_spaces, old_spaces, spaces_of(new_line))


def _splits_a_pair(new: list[str], written: list[str], changed: set[str]) -> bool:
    """Is one quote or bracket put back, while another of its kind comes or goes?

    The file has "点“甲”", and new_text has "点". Nothing tells us which two quotes are left.
    """
    put_back = {normalise(piece) for at, piece in enumerate(new) if piece != written[at]}
    changed = {normalise(piece) for piece in changed}
    return any(put_back & set(pair) and changed & set(pair) for pair in _PAIRS)


def _join(
    pieces: list[str], places: dict[int, int], in_file: list[str], old: list[str], new: list[str]
) -> str:
    """The pieces, each after its spaces. Where the model left those as they were, use the file's.

    But their number must stay where it matters: in the indentation, and between English words.
    The three lists hold the spaces of the file's line, of the old line and of the new one.
    """
    line = ""
    for at, piece in enumerate(pieces):
        spaces = new[at]
        if at in places and old[places[at]] == spaces:
            beside_chinese = at > 0 and re.search(CHINESE, pieces[at - 1] + piece)
            at_line_end = piece == ""
            if beside_chinese or at_line_end or len(in_file[places[at]]) == len(spaces):
                spaces = in_file[places[at]]
        line += spaces + piece
    return line
