"""Comparing old_text with new_text: which lines belong together, and what do two lines share?

A line is compared in pieces. A piece is a word, a number, or a mark such as : or (.
Each Chinese character counts as a word.
"""

import re
from difflib import SequenceMatcher

from agent_kit.coding.alike import CHINESE

# An English word or a number such as 3.5; three dots, which stand for …; or any other character.
_PIECE = re.compile(r"[A-Za-z0-9_]+(?:\.[0-9]+)*|\.\.\.|\S")
_NEARBY = 30  # lines. To compare every changed line with every other would be slow.
_LONG_RUN = 4  # words in a row. Two lines do not share so many by chance.


def pieces_of(line: str) -> list[str]:
    """The pieces, without the spaces between them: "共 30: ok" gives ["共", "30", ":", "ok"]."""
    return _PIECE.findall(line)


def spaces_of(line: str) -> list[str]:
    """The spaces before each piece, and after the last: "共 30:" gives ["", " ", "", ""]."""
    return _PIECE.split(line)


def match_lines(old: list[str], new: list[str]) -> dict[int, int]:
    """For each position in `new`, the position of the old line that it repeats or replaces.

    A line that was inserted has no entry.
    """
    matcher = SequenceMatcher(None, [line.strip() for line in old], [line.strip() for line in new])
    matches: dict[int, int] = {}
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if kind == "equal":
            matches.update(zip(range(new_start, new_end), range(old_start, old_end), strict=True))
        else:
            for new_at, old_at in _most_similar(old[old_start:old_end], new[new_start:new_end]):
                matches[new_start + new_at] = old_start + old_at
    return matches


def _most_similar(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """Pair up changed lines as (new position, old position). The most similar choose first."""
    old_sets = [set(pieces_of(line)) for line in old]
    candidates = []
    for new_at, line in enumerate(new):
        pieces = set(pieces_of(line))
        opposite = new_at * len(old) // len(new)  # as far through `old` as we are through `new`
        for old_at in range(max(opposite - _NEARBY, 0), min(opposite + _NEARBY, len(old))):
            in_only_one = pieces ^ old_sets[old_at]
            difference = len(in_only_one) / (len(pieces | old_sets[old_at]) or 1)  # from 0 to 1
            candidates.append((difference, abs(old_at - opposite), new_at, old_at))

    pairs: dict[int, int] = {}
    taken = set()
    for _difference, _distance, new_at, old_at in sorted(candidates):
        if new_at not in pairs and old_at not in taken:
            pairs[new_at] = old_at
            taken.add(old_at)
    return list(pairs.items())


def match_pieces(old: list[str], new: list[str]) -> tuple[dict[int, int], set[int]]:
    """Like match_lines, for the pieces of one line. Also the positions in `new` of shared pieces.

    "# from 1-2" and "x = 1-2" have the same - only by chance, so it does not count as shared.
    The marks before a piece decide whether it is in code, a string or a comment. So an equal piece
    counts if none of those marks is gone, or else if it is inside a long run of equal pieces.
    """
    matches: dict[int, int] = {}
    shared: set[int] = set()
    same_context = _are_related(old, new)
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(a=old, b=new).get_opcodes():
        run = range(new_start, new_end)
        matches.update(zip(run, range(old_start, old_end), strict=False))
        if kind == "equal":
            words = [at for at in run if _is_word(new[at])]
            if same_context:
                shared.update(run)
            elif len(words) >= _LONG_RUN:
                shared.update(range(words[0], words[-1] + 1))
        elif kind != "insert" or new_start == 0:  # to add to a line does not change what it is
            changed = old[old_start:old_end] + new[new_start:new_end]
            if any(_is_mark(piece) for piece in changed):
                same_context = False
    return matches, shared


def _are_related(old: list[str], new: list[str]) -> bool:
    """Could one line be an edit of the other? "说明:" and "else:" only happen to end alike."""
    same_start = old[:1] == new[:1]
    share_a_word = any(_is_word(piece) for piece in set(old) & set(new))
    both_chinese = all(re.search(CHINESE, "".join(line)) for line in (old, new))
    return same_start or share_a_word or both_chinese


def _is_word(piece: str) -> bool:
    return any(char.isalpha() for char in piece)


def _is_mark(piece: str) -> bool:
    return not any(char.isalnum() for char in piece)
