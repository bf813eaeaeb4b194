"""Events: how the agent tells your program what is happening. The agent itself never prints."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field

from agent_kit.redact import Secrets

# Unicode's categories for control characters, format characters, halves of an emoji, and line and
# paragraph separators. Printed as they are, they could move the cursor, or hide or reverse text.
_UNSAFE = {"Cc", "Cf", "Cs", "Zl", "Zp"}
_HARMLESS = "\n\t\u200c\u200d"  # the last two control how letters and emoji are joined


@dataclass(frozen=True)
class Event:
    """One thing that happened. docs/kit-reference.md lists the kinds."""

    kind: str  # such as "call" or "result"
    text: str  # for a person to read. Secrets are masked.
    session: str  # the session's id
    data: object = field(default=None, repr=False)  # for a program to read. Nothing is masked.

    def __str__(self) -> str:
        return printable(f"[{self.kind}] {self.text}")


@dataclass
class Reporter:
    """Sends the events of one question to on_event."""

    on_event: Callable[[Event], object] | None
    session_id: str
    secrets: Secrets
    notices: list[str] = field(default_factory=list)  # kept for the result, so none gets lost

    def tell(self, kind: str, text: str, data: object = None) -> None:
        text = self.secrets.hide(text)
        if kind == "notice":
            self.notices.append(text)
        if self.on_event:
            self.on_event(Event(kind, text, self.session_id, data))


def brief(text: str, width: int = 160) -> str:
    """The text on one line, cut to `width` characters. Mask it first, or half a key may stay."""
    line = " ".join(text.split())
    if len(line) <= width:
        return line
    return line[:width] + " ..."


def printable(text: str) -> str:
    r"""The text with each unsafe character escaped: ESC becomes the four characters \x1b."""
    escapes = {}
    for char in set(text):
        if unicodedata.category(char) in _UNSAFE and char not in _HARMLESS:
            escapes[ord(char)] = char.encode("unicode_escape").decode()
    return text.translate(escapes)
