"""Events: how the agent tells your program what is happening. The agent itself never prints."""

from collections.abc import Callable
from dataclasses import dataclass, field

from agent_kit.redact import Secrets


@dataclass(frozen=True)
class Event:
    """One thing that happened. docs/kit-reference.md lists the kinds."""

    kind: str  # such as "call" or "result"
    text: str  # for a person to read. Secrets are masked.
    session: str  # the session's id
    data: object = field(default=None, repr=False)  # for a program to read. Nothing is masked.

    def __str__(self) -> str:
        return f"[{self.kind}] {self.text}"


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
