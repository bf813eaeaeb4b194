"""A session: one conversation. Nothing else changes the messages.

Every change is a record, such as {"question": "Hi"}. It is first saved, and then applied. To open
a saved session is to apply its records again, so the file and the memory cannot disagree.

A question can stop at any moment, and we may get no chance to tidy up. So we do that later, when
the session is used again. Then one piece of code serves a failed request, Ctrl-C and a kill.
"""

import contextlib
import json
import threading
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from agent_kit.session_file import SessionError, SessionFile
from agent_kit.tools.table import JSON

# The states of a call.
NOT_RUN = "not run"
STARTED = "started"  # and not known to have finished
FINISHED = "finished"

_WAS_NOT_RUN = "Error: The program was stopped, and this call was not run."
_MAY_HAVE_RUN = (
    "Error: The program was stopped during this call, so it may have run, in whole or in part. "
    "Do not repeat it before you have checked what it did, or asked the user."
)
_NO_ANSWER = "[I was stopped before I could answer. The results above show what was done.]"


@dataclass
class Call:
    """One tool call of the latest question, and how far it got."""

    id: str
    name: str
    arguments: str
    state: str = NOT_RUN


class Session:
    """A conversation, which is saved in the file at `path`. Without a path, it is in memory."""

    def __init__(self, path: str | Path | None = None) -> None:
        self._file = None if path is None else SessionFile(Path(path))
        self.id = self._file.path.name if self._file else uuid.uuid4().hex[:12]
        self.memory: JSON = {}  # for the tools. It is never saved, and never sent.
        self.calls: list[Call] = []
        self._messages: list[JSON] = []
        self._waiting: dict[str, Call] = {}  # the calls that have no result yet, by their ids
        self._question_is_last = False
        self._in_use = threading.Lock()
        self._load()

    @property
    def messages(self) -> list[JSON]:
        """The history, without the system prompt. To change this list changes nothing."""
        return list(self._messages)

    @property
    def unfinished(self) -> bool:
        """Is the latest question still without an answer?"""
        if not self._messages:
            return False
        last = self._messages[-1]
        return last["role"] != "assistant" or "tool_calls" in last

    def clear(self) -> None:
        """Start again with an empty history. The earlier lines stay in the file."""
        with self.turn():
            self._record({"keep": 0})
            self.memory.clear()

    def lock(self) -> contextlib.AbstractContextManager[None]:
        """Use in a `with`, to keep other programs away from the file between questions too."""
        return self._file.lock() if self._file else contextlib.nullcontext()

    # The methods from here on are for the agent.

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        """Use in a `with` around the work on one question."""
        if not self._in_use.acquire(blocking=False):
            raise SessionError(f"The session {self.id} is in use: another question is running.")
        try:
            with self.lock():
                if self._file and self._file.has_changed():  # another program may have added to it
                    self._load()
                    self._file.prepare()
                yield  # the body of the `with` runs here
                if self._file:
                    self._file.note_as_read()  # all that is new in it came from us
        finally:
            self._in_use.release()

    def ask(self, question: str) -> bool:
        """Add a new question. Returns True if an unanswered one had to make way for it."""
        dropped = self._question_is_last
        if dropped:  # nothing came of it, and it may be the very thing that the provider refuses
            self._record({"keep": len(self._messages) - 1})
        elif self.unfinished:
            self.close_calls()
            self.end_question(_NO_ANSWER)
        self._record({"question": question})
        return dropped

    def add(self, message: JSON) -> None:
        self._record({"message": message})

    def add_result(self, call_id: str, result: str) -> None:
        self.add({"role": "tool", "tool_call_id": call_id, "content": result})

    def mark(self, call_id: str, state: str) -> None:
        """Note how far a call has got. STARTED must be on the disk before the tool runs."""
        self._record({"call": call_id, "state": state}, sync=state == STARTED)

    def close_calls(self) -> None:
        """Give a result to each call that has none. Providers refuse a history without it."""
        for call in list(self._waiting.values()):
            self.add_result(call.id, _WAS_NOT_RUN if call.state == NOT_RUN else _MAY_HAVE_RUN)

    def end_question(self, text: str) -> None:
        """Write the assistant's last word ourselves. Mistral refuses a question after a result."""
        message = {"role": "assistant", "content": text}
        if any("reasoning_content" in earlier for earlier in self._messages):
            message["reasoning_content"] = ""  # DeepSeek wants it in every message of a thinker
        self.add(message)

    def _record(self, record: JSON, sync: bool = False) -> None:
        # JSON in UTF-8 cannot carry half of an emoji, or the number NaN. In the history, either
        # would make every later request fail. So the first becomes "?", and the second "NaN".
        line = json.dumps(record, ensure_ascii=False).encode(errors="replace")
        record = json.loads(line, parse_constant=str)
        if self._file:
            line = json.dumps(record, ensure_ascii=False).encode()
            self._file.append(line, sync)
        self._apply(record)

    def _load(self) -> None:
        if not self._file:
            return
        lines = self._file.read()
        self._keep(0)
        for number, line in lines:
            try:
                self._apply(json.loads(line.decode()))
            except (ValueError, LookupError, TypeError, RecursionError) as error:
                raise SessionError(
                    f"Line {number} of {self._file.path} is damaged, out of place or not UTF-8. "
                    "Repair it, or use another file. The file was not changed."
                ) from error

    def _apply(self, record: JSON) -> None:
        if "question" in record:
            self._append({"role": "user", "content": record["question"]})
            self.calls = []
        elif "message" in record:
            self._append(record["message"])
        elif "call" in record:
            self._waiting[record["call"]].state = record["state"]
        else:
            self._keep(record["keep"])
        self._question_is_last = "question" in record

    def _append(self, message: JSON) -> None:
        if message["role"] == "tool":
            del self._waiting[message["tool_call_id"]]
        elif self._waiting:
            raise ValueError("A call has no result.")
        for entry in message.get("tool_calls", []):
            call = Call(entry["id"], entry["function"]["name"], entry["function"]["arguments"])
            self._waiting[call.id] = call
            self.calls.append(call)
        self._messages.append(message)

    def _keep(self, count: int) -> None:
        del self._messages[count:]
        self.calls = []
        self._waiting = {}
        self._question_is_last = False
