"""Where the relay's exchanges go: to a trace, to the screen, or both. No key goes with them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from agent_tutor.host.console import note
from agent_tutor.host.trace_writer import add_to_trace, start_trace
from agent_tutor.model.wire import JSON, dump

_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|HEADERS)$", re.IGNORECASE)
_LOGIN_IN_URL = re.compile(r"://([^/\s]+:[^/\s]+)@")
_TEXT_FIELD = re.compile(r'"(\w+)":\s*"((?:\\.|[^"\\])*)"')
_SHORTEST = 8  # characters. A shorter key, such as "ollama", is a placeholder and an ordinary word.
_START = 16  # characters. A reply may break off inside a key, so this much of one counts too.


class Recorder:
    def __init__(
        self, trace: Path | None, verbose: bool, settings: Iterable[Mapping[str, str | None]]
    ) -> None:
        """`settings` are all the places that may hold a key."""
        self.trace, self.verbose, self.count = trace, verbose, 0
        self._masks: dict[str, str] = {}
        for place in settings:
            for name, value in place.items():
                if value and len(value) >= _SHORTEST and _SECRET_NAME.search(name):
                    self._masks.setdefault(value, f"[REDACTED:{name}]")
                for login in _LOGIN_IN_URL.findall(value or ""):
                    self._masks.setdefault(login, f"[REDACTED:{name}]")
        if trace:
            start_trace(trace)

    def record(self, exchange: JSON) -> None:
        self.count += 1
        exchange = self._hide(exchange)
        if exchange.get("failure") and self._spells_a_key(exchange["response"] or ""):
            exchange["response"] = ": [REDACTED: this stream held a key]\n\n"
        if self.trace:
            add_to_trace(self.trace, dump(exchange))
        if self.verbose:
            for name in ("request", "response"):
                note(f"[{name}] {dump(exchange[name], indent=2)}")

    def warn(self, text: str) -> None:
        note(f"run: {self._hide(text)}")

    def _spells_a_key(self, stream: str) -> bool:
        """A stream that broke is kept as it came, so a key in it may be in several pieces."""
        texts: dict[str, str] = defaultdict(str)
        for name, piece in _TEXT_FIELD.findall(stream):
            texts[name] += piece
        return any(secret[:_START] in text for secret in self._masks for text in texts.values())

    def _hide(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self._hide(name): self._hide(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self._hide(item) for item in value]
        if isinstance(value, str):
            for secret in sorted(self._masks, key=len, reverse=True):  # one may hold another
                value = value.replace(secret, self._masks[secret])
            for secret, mask in self._masks.items():
                for length in range(len(secret) - 1, _START - 1, -1):
                    if value.endswith(secret[:length]):
                        return value[:-length] + mask
        return value
