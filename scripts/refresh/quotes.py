"""Finding an old quote in the text that it came from, after that text has changed a little."""

import difflib
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

GAP = "..."
ALIKE = 0.6  # below this, two texts are different texts, and not two versions of one
_DEFINITION = re.compile(r"(def|class) \w+")


class NotFound(Exception):
    """A block that is no quote of anything that its page may quote."""


@dataclass
class Source:
    lines: list[str]  # in the page's language
    english: list[str]  # the same lines, so that a block which is still in English is found too

    def versions(self) -> list[list[str]]:
        is_parallel = len(self.english) == len(self.lines) and self.english != self.lines
        both = [self.lines, self.english] if is_parallel else [self.lines]
        return [[squeezed(line) for line in lines] for lines in both]

    def after(self, count: int) -> "Source":
        return Source(self.lines[count:], self.english[count:])


_Place = tuple[Source, int, int]  # the first line, and the one after the last
_Texts = list[tuple[Source, list[str]]]  # each source, with one of its versions


def squeezed(line: str) -> str:
    return " ".join(line.split())


def likeness(one: str, other: str) -> float:
    matcher = difflib.SequenceMatcher(None, one, other, autojunk=False)
    return matcher.ratio() if matcher.quick_ratio() >= ALIKE else 0


def requote(block: str, sources: list[Source]) -> list[str]:
    """The lines that the block quotes, as they are now. A gap's line stays as it is."""
    lines: list[str] = []
    for part in re.split(rf"(?m)^( *{re.escape(GAP)})$", block):
        quote = [squeezed(line) for line in part.strip("\n").split("\n")]
        if part.strip() == GAP:
            lines.append(part)
        elif part.strip():
            source, start, end = _place(quote, sources)
            lines += source.lines[start:end]
            sources = [source.after(end)]  # what follows a gap comes later in the same text
    return lines


def dedented(lines: list[str]) -> list[str]:
    """Moved to the left edge. A gap's line is where the page has it already."""
    text = "\n".join("" if line.strip() == GAP else line for line in lines)
    moved = textwrap.dedent(text).split("\n")
    return [old if old.strip() == GAP else new for old, new in zip(lines, moved, strict=True)]


def _place(quote: list[str], sources: list[Source]) -> _Place:
    texts = [(source, lines) for source in sources for lines in source.versions()]
    found = _unchanged(quote, texts) or _changed(quote, texts) or _by_name(quote, sources)
    if not found:
        raise NotFound(f"nothing runs from {quote[0]!r} to {quote[-1]!r}")
    return found


def _unchanged(quote: list[str], texts: _Texts) -> _Place | None:
    for source, lines in texts:
        for start in range(len(lines)):
            if lines[start : start + len(quote)] == quote:
                return source, start, start + len(quote)
    return None


def _changed(quote: list[str], texts: _Texts) -> _Place | None:
    if len(quote) == 1 and _DEFINITION.fullmatch(quote[0]):
        return None  # only a name
    best, found = (ALIKE if len(quote) > 1 else 0.8), None  # two short lines are easily alike
    for source, lines in texts:
        for start, end in _ranges(quote, lines):
            score = likeness("\n".join(quote), "\n".join(lines[start:end]))
            if score > best:
                best, found = score, (source, start, end)
    return found


def _by_name(quote: list[str], sources: list[Source]) -> _Place | None:
    """The whole function or class that the quote starts with."""
    if name := _DEFINITION.match(quote[0]):
        for source in sources:
            for start, line in enumerate(source.lines):
                if line.lstrip().startswith((f"{name[0]}(", f"{name[0]}:")):
                    return source, start, _end_of_definition(source.lines, start)
    return None


def _end_of_definition(lines: list[str], start: int) -> int:
    indent = len(lines[start]) - len(lines[start].lstrip())
    end = start + 1
    for number in range(start + 1, len(lines)):
        if lines[number].startswith((" " * (indent + 1), " " * indent + ")")):
            end = number + 1
        elif lines[number].strip():
            break
    return end


def _ranges(quote: list[str], lines: list[str]) -> Iterator[tuple[int, int]]:
    """From each line that is most like the quote's first, to each that is most like its last."""
    for start in _likest(quote[0], lines, range(len(lines))):
        if len(quote) == 1:
            yield start, start + 1
            continue
        nearby = range(start, min(start + 2 * len(quote) + 5, len(lines)))
        for last in _likest(quote[-1], lines, nearby):
            yield start, last + 1


def _likest(line: str, lines: list[str], numbers: Iterable[int]) -> list[int]:
    scores = {number: likeness(_code_of(line), _code_of(lines[number])) for number in numbers}
    best = max([ALIKE, *scores.values()])
    return [number for number, score in scores.items() if score == best]


def _code_of(line: str) -> str:
    """Without the comment at its end, which changes more often than the code does."""
    return line.partition(" # ")[0]
