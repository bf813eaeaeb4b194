"""The scripted model. A script reads like the conversation that it plays:

[call("read_file", path="README.md"), hear("pancakes"), say("It counts pancakes.")]
"""

import copy
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from agent_tutor.rules import objections
from agent_tutor.server import Response, refusal
from agent_tutor.wire import JSON, calls_of, dig, dump, news, reply_of, text_of

NEXT_ID = "<the next id>"


@dataclass
class hear:
    """The next reply is given only if the request's new messages hold this text."""

    text: str


Step = Response | hear | Callable[[JSON], Response]


def reply(message: JSON, finish_reason: str = "stop") -> Response:
    choice = {
        "index": 0,
        "message": {"role": "assistant", **message},
        "finish_reason": finish_reason,
    }
    header = {"id": "scripted", "object": "chat.completion", "created": 0}
    return Response({**header, "model": "scripted-model", "choices": [choice]})


def say(text: Any, **fields: Any) -> Response:
    return reply({"content": text, **fields})


def tool_call(name: Any, arguments: Any, **fields: Any) -> JSON:
    """One entry of tool_calls. A dict of arguments becomes JSON; anything else goes as it is."""
    text = dump(arguments) if isinstance(arguments, dict) else arguments
    return {
        "id": NEXT_ID,
        "type": "function",
        "function": {"name": name, "arguments": text},
    } | fields


def calls(*tool_calls: Any, finish_reason: str = "tool_calls", **fields: Any) -> Response:
    return reply({"content": None, "tool_calls": list(tool_calls), **fields}, finish_reason)


def call(name: str, /, **arguments: Any) -> Response:
    return calls(tool_call(name, arguments))


class ScriptedModel:
    """Plays a script to a client, and objects to whatever a real provider would refuse."""

    def __init__(self, script: Iterable[Step]) -> None:
        self.script = list(script)
        self.requests: list[JSON] = []
        self.objections: list[str] = []
        self.replies: dict[int, JSON] = {}
        self.calls_made = 0

    def respond(self, request: Any) -> Response:
        self.requests.append(request)
        if objection := next(objections(request, self.replies), None):
            return self.refuse(objection)
        while self.script and isinstance(expected := self.script[0], hear):
            heard = "\n".join(map(text_of, news(request)))
            if expected.text not in heard:
                return self.refuse(f"should bring {expected.text!r}, but brings {heard[-300:]!r}")
            self.script.pop(0)
        if not self.script:
            return self.refuse("is one too many: the script has ended")
        step = self.script.pop(0)
        assert not isinstance(step, hear)
        response = copy.deepcopy(step(request) if callable(step) else step)
        if message := reply_of(response.body):
            self.fill_in(request, response.body, message)
        return response

    def fill_in(self, request: JSON, body: JSON, message: JSON) -> None:
        for entry in calls_of(message):
            if dig(entry, "id") == NEXT_ID:
                self.calls_made += 1
                entry["id"] = f"call_{self.calls_made}"
        self.replies[len(request["messages"])] = message
        # There is no tokenizer here. Four bytes to a token is near enough to show history growing.
        sent = len(json.dumps([request["messages"], request.get("tools")])) // 4
        said = len(json.dumps(message)) // 4
        usage = {"prompt_tokens": sent, "completion_tokens": said, "total_tokens": sent + said}
        body.setdefault("usage", usage)

    def refuse(self, objection: str) -> Response:
        self.objections.append(f"request {len(self.requests)} {objection}")
        return refusal(self.objections[-1])

    def problems(self) -> list[str]:
        """Empty if the conversation went exactly as scripted."""
        unused = sum(not isinstance(step, hear) for step in self.script)
        if unused and not self.objections:
            return [f"request {len(self.requests) + 1} never came (replies left over: {unused})"]
        return self.objections
