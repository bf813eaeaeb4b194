"""Text that looks alike. Models swap ： for : and “ for ", and add spaces around Chinese."""

import re
from itertools import accumulate, islice
from unicodedata import normalize

SAME = str.maketrans("“”„‘’‐‒–—―−", '"""\'\'------')
CHINESE = "[\u2e80-\u9fff\U00020000-\U0003ffff]"
# Where spaces do not count: beside Chinese, and at the end of a line. Indentation always counts.
GAP = re.compile(rf"(?<={CHINESE}) *(?=\S)|(?<=\S) *(?={CHINESE})|(?<=[^ \r]) *(?=\r?\n)")
NEWLINE = r"(?:\r\n|(?<!\r)\n)"


def exactly(text: str) -> str:
    return NEWLINE.join(map(re.escape, re.split(NEWLINE, text)))


def search(pattern: str, text: str) -> list[tuple[int, int]]:
    regex, spans = re.compile(pattern), list[tuple[int, int]]()
    # Go on from just inside the last match, because matches can overlap.
    while len(spans) < 10 and (match := regex.search(text, spans[-1][0] + 1 if spans else 0)):
        spans.append(match.span())
    return spans


def find_alike(wanted: str, text: str) -> list[tuple[int, int]]:
    forms = {char: normalize("NFKD", char).translate(SAME) for char in set(text) | set(wanted)}
    table = str.maketrans(forms)
    body = wanted.translate(table).rstrip(" ") or wanted
    end = rf"(?:{wanted.translate(table)[len(body) :]}| *(?=\r?\n|\Z))"
    spans = search(" *".join(map(exactly, GAP.split(body))) + end, text.translate(table))
    # … has become ..., so map the ends back. A match that ends inside a character is none.
    ends = {0, *(n for span in spans for n in span)}
    lengths = accumulate((len(forms[char]) for char in text), initial=0)
    real = {n: i for i, n in enumerate(islice(lengths, max(ends) + 1)) if n in ends}
    return [(real[a], real[b]) for a, b in spans if a in real and b in real]
