"""Finding text that a model has copied imperfectly.

Models swap ： for : and “ for ", and add or drop spaces around Chinese. Two texts "look alike"
if that is all that differs. A search returns spans: (start, end) positions in the text.
"""

import re
import unicodedata

# Curly quotes become straight ones, and every kind of dash becomes a hyphen.
SAME = str.maketrans("“”„‘’‐‒–—―−", '"""\'\'------')
CHINESE = "[\u2e80-\u9fff\U00020000-\U0003ffff]"
NEWLINE = r"(?:\r\n|(?<!\r)\n)"  # CRLF or LF, but never the second half of a CRLF

# The places where spaces do not count. Indentation is not one of them.
GAP = re.compile(
    rf"""
      (?<={CHINESE}) [ ]* (?=\S)       # after a Chinese character
    | (?<=\S) [ ]* (?={CHINESE})       # before a Chinese character
    | (?<=[^ \r]) [ ]* (?=\r?\n)       # at the end of a line
    """,
    re.VERBOSE,
)
_SPACES_TO_LINE_END = r" *(?=\r?\n|\Z)"
_MAX_MATCHES = 10  # enough to show the model that its text is not unique


def exactly(text: str) -> str:
    """A regex that matches this text literally, except that a line end may be LF or CRLF."""
    lines = re.split(NEWLINE, text)
    return NEWLINE.join(re.escape(line) for line in lines)


def search(pattern: str, text: str) -> list[tuple[int, int]]:
    """The spans of the first few matches. Unlike re.finditer, it finds matches that overlap.

    search("aa", "aaa") gives [(0, 2), (1, 3)].
    """
    regex = re.compile(pattern)
    spans: list[tuple[int, int]] = []
    match = regex.search(text)
    while match and len(spans) < _MAX_MATCHES:
        spans.append(match.span())
        match = regex.search(text, match.start() + 1)
    return spans


def normalise(text: str) -> str:
    """The text with each character in its plainest form: “ａ：…” becomes "a:..."."""
    # One character at a time, so that a character's form never depends on its neighbours.
    table = {}
    for char in set(text):
        table[ord(char)] = unicodedata.normalize("NFKD", char).translate(SAME)
    return text.translate(table)


def find_alike(wanted: str, text: str) -> list[tuple[int, int]]:
    """The spans of `text` that look like `wanted`.

    find_alike("共 3 个:", "一共3个：好") gives [(1, 5)].
    """
    pattern = _loose_pattern(normalise(wanted))
    spans = search(pattern, normalise(text))
    return _spans_before_normalising(spans, text)


def _loose_pattern(wanted: str) -> str:
    """A regex for `wanted` that takes any number of spaces wherever spaces do not count."""
    body = wanted.rstrip(" ") or wanted  # if it is only spaces, they are what we look for
    last_spaces = wanted[len(body) :]
    parts = [exactly(part) for part in GAP.split(body)]
    # Spaces at the end of `wanted` must be there, unless the line ends at that point.
    ending = f"(?:{last_spaces}|{_SPACES_TO_LINE_END})"
    return " *".join(parts) + ending


def _spans_before_normalising(spans: list[tuple[int, int]], text: str) -> list[tuple[int, int]]:
    """Turn spans of normalise(text) into spans of `text`.

    They differ because one character can become several: "…x" becomes "...x", where the x is at
    3 and not at 1. A span that starts or ends inside such a character is left out.
    """
    if not spans:
        return []
    needed: set[int] = set()
    for span in spans:
        needed.update(span)
    last_needed = max(needed)
    lengths = {char: len(normalise(char)) for char in set(text)}

    original = {0: 0}  # a position in the normalised text -> the same place in `text`
    position = 0
    for count, char in enumerate(text, start=1):
        position += lengths[char]
        if position in needed:
            original[position] = count
        if position >= last_needed:
            break

    found = []
    for start, end in spans:
        if start in original and end in original:
            found.append((original[start], original[end]))
    return found
