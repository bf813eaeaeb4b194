"""Text on disk, and text that a model has copied imperfectly.

A file may start with a BOM (byte order mark): an invisible character that tells its encoding.
Windows programs often write one. The model is not shown it, and a change to the file keeps it.

Models swap ： for : and “ for ", and add or drop spaces around Chinese. Two texts "look alike"
if that is all that differs.
"""

import codecs
import re

from agent_kit.tools.table import NotApplicable

BOM = "\ufeff"  # any BOM, once it is decoded
SAMPLE_BYTES = 8_000  # how much of a file is looked at to tell text from binary
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}

NEWLINE = re.compile(r"\r\n|(?<!\r)\n")  # CRLF or LF, but never the second half of a CRLF
CHINESE = "[\u2e80-\u9fff\U00020000-\U0003ffff]"
SPACES = " \u00a0\u3000"  # the usual one, the no-break space and the Chinese one

# The places where spaces do not count. Indentation is not one of them.
GAP = re.compile(
    rf"""
      (?<={CHINESE}) [ ]* (?=\S)       # after a Chinese character
    | (?<=\S) [ ]* (?={CHINESE})       # before a Chinese character
    | (?<=[^ \r]) [ ]* (?=\r?\n|\Z)    # at the end of a line
    """,
    re.VERBOSE,
)


def encoding_of(start: bytes, path: str) -> str:
    """UTF-16 if the file's BOM says so, else UTF-8. A wrong guess at any other would ruin it."""
    encoding = _UTF_16.get(start[:2], "utf-8")
    if "\0" in start[:SAMPLE_BYTES].decode(encoding, "replace"):
        raise NotApplicable(f"{path} is binary, not UTF-8 or UTF-16 text.")
    return encoding


def _plain_forms() -> dict[int, str]:
    """For each character that models mix up with an ASCII one: that one."""
    table = {}
    for code in range(ord("！"), ord("～") + 1):  # full-width forms, in the order of ASCII
        table[code] = chr(code - ord("！") + ord("!"))
    for forms, simple in [("“”„", '"'), ("‘’", "'"), ("‐‑‒–—―−", "-"), (SPACES, " ")]:
        for form in forms:
            table[ord(form)] = simple
    return table


_PLAIN_FORMS = _plain_forms()


def plain(text: str) -> str:
    """“ａ：” becomes "a:". One character gives one, so a position is the same in both texts."""
    return text.translate(_PLAIN_FORMS)


def look_alike(one: str, other: str) -> bool:
    """True for "第 1 章:" and "第1章：". False for "rm -rf" and "rm -r f"."""
    return GAP.sub("", plain(one)) == GAP.sub("", plain(other))
