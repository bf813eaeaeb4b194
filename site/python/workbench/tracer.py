"""Follows the program as a debugger does: its line, and when a tool starts and ends."""

import dis
from types import FrameType
from typing import Any

from workbench.recorder import Recorder


def _raises(frame: FrameType) -> bool:
    """A "return" event also comes when an exception leaves the function."""
    return not dis.opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN")


class Tracer:
    """An instance is a trace function, for sys.settrace()."""

    def __init__(self, file: str, recorder: Recorder) -> None:
        self.file, self.recorder = file, recorder
        self._offered: set[str] = set()  # the names of the tools in the requests so far
        self._tools: list[FrameType] = []  # that are running, outermost first
        self._depth = 0  # how many of those were running at the last request

    def at_request(self, offered: list[str]) -> str:
        """Returns the name of the tool that sends the request, if it is a tool that does."""
        self._offered.update(offered)
        self._depth = len(self._tools)
        return self._tools[-1].f_code.co_name if self._tools else ""

    def __call__(self, frame: FrameType, event: str, _value: Any) -> "Tracer | None":
        if frame.f_code.co_filename != self.file:
            return None
        self.recorder.flush()  # the line before has printed it
        self.recorder.line = frame.f_lineno
        # Inside a tool, another one is only a helper, unless the first has asked a model.
        if event == "call" and len(self._tools) == self._depth and self._is_tool(frame):
            self._tools.append(frame)
            self.recorder.note("tool", name=frame.f_code.co_name)
        if event == "return":
            if self._tools and self._tools[-1] is frame:
                self._tools.pop()
                self._depth = len(self._tools)
                self.recorder.note("result", name=frame.f_code.co_name, hasFailed=_raises(frame))
            if frame.f_back and frame.f_back.f_code.co_filename == self.file:
                self.recorder.line = frame.f_back.f_lineno
        return self

    def _is_tool(self, frame: FrameType) -> bool:
        functions = frame.f_globals.get("FUNCTIONS")
        names = self._offered | (set(functions) if isinstance(functions, dict) else set())
        return frame.f_code.co_name in names
