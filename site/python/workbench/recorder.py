"""Turns what happens in a run into events, in order."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from agent_tutor.model.wire import JSON
from workbench import project

MOST_EVENTS = 3000
MOST_CHARACTERS = 30_000_000  # of all events together
MOST_PRINTED = 200_000  # characters


class Halt(BaseException):
    """Ends the run from outside. Not an Exception, since the program and the SDK catch those."""


class Recorder:
    def __init__(self, folder: Path, send: Callable[[str], object]) -> None:
        self.folder, self.send = folder, send
        self.line = 0  # the line of the program that is running
        self.halted = ""  # the reason, once the run has been halted
        self._files: project.Snapshot | None = None
        self._stream, self._unsent = "", ""
        self._events = self._characters = self._printed = 0

    def note(self, kind: str, **fields: Any) -> None:
        """Record an event, after the output and the changes to files that came before it."""
        self.flush()
        files = project.snapshot(self.folder)
        if files != self._files:
            self._files = files
            self._emit({"kind": "files", "files": files})
        self._emit({"kind": kind, **fields})

    def write(self, stream: str, text: str) -> None:
        """One print() writes several times. The pieces wait here, to become one event."""
        if stream != self._stream:
            self.flush()
        self._stream = stream
        self._unsent += text[: max(0, MOST_PRINTED - self._printed)]
        self._printed += len(text)
        if self._printed > MOST_PRINTED:
            self.flush()
            self.halt("flood")

    def flush(self) -> None:
        text, self._unsent = self._unsent, ""
        if text:
            self._emit({"kind": "output", "stream": self._stream, "text": text})

    def halt(self, reason: str) -> None:
        self.halted = self.halted or reason
        raise Halt

    def _emit(self, event: JSON) -> None:
        if self.halted:  # the program is only running its `finally` blocks now
            return
        text = json.dumps(event | {"line": self.line})
        text = json.dumps(json.loads(text, parse_constant=str))  # JavaScript cannot read NaN
        self._events += 1
        self._characters += len(text)
        if self._events > MOST_EVENTS or self._characters > MOST_CHARACTERS:
            self.halt("flood")
        self.send(text)
