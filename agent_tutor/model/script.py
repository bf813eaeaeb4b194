"""The scripted model. A script reads like the conversation that it plays:

[call("read_file", path="README.md"), hear("pancakes"), say("It counts pancakes.")]

The same script answers in all three wire formats. A step may also be a function: it gets the
request in Chat Completions form, and returns the reply.
"""

import copy
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from agent_tutor.language import _
from agent_tutor.model import formats
from agent_tutor.model.errors import BadInput
from agent_tutor.model.formats import messages_rules, responses_rules
from agent_tutor.model.response import Response as Response
from agent_tutor.model.response import refusal as refusal
from agent_tutor.model.rules import _check_stream, check_echo, objections
from agent_tutor.model.wire import JSON, calls_of, dig, dump, identity, news, reply_of, text_of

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


def tokens(value: object) -> int:
    """There is no tokenizer here. Four bytes to a token is near enough to show history growing."""
    return len(json.dumps(value)) // 4


def _opening(messages: list[Any]) -> str:
    """The first question. It tells a subagent's conversation from its parent's."""
    return next((text_of(each) for each in messages if dig(each, "role") == "user"), "")


def _in_words(body: object) -> str:
    """A reply, in a few words."""
    message = reply_of(body)
    if names := [str(dig(entry, "function", "name")) for entry in calls_of(message)]:
        return _("a call to {tools}").format(tools=", ".join(names))
    if message:
        return _("the answer {text!r}").format(text=text_of(message)[:80])
    if error := dig(body, "error", "message"):
        return _("the error {text!r}").format(text=str(error)[:80])
    return repr(body)[:80]


class ScriptedModel:
    """Plays a script to a client, and objects to whatever a real provider would refuse."""

    def __init__(
        self, script: Iterable[Step], streams: bool = False, window: int | None = None
    ) -> None:
        """It streams on request only with `streams`. `window` is its context, in tokens."""
        self.script, self.streams, self.window = list(script), streams, window
        self.pause = 0.0  # seconds between the pieces of a stream
        self.requests: list[JSON] = []  # as they came
        self.exchanges: list[JSON] = []  # each request with its response, as in a trace
        self.objections: list[str] = []
        self.replies: dict[int, JSON] = {}  # by the place in the history that each was given for
        self.given: dict[str, list[JSON]] = {}  # by identity
        self.calls_made = 0
        self.roles: list[Any] = []  # of the last request that got a reply
        self.shrank = False  # whether any request did not carry on from the one before
        self._replies_by_opening: dict[str, dict[int, JSON]] = {}  # `replies`, by conversation

    def respond(self, request: Any) -> Response:
        """Answer a Chat Completions request."""
        return self._exchange(formats.CHAT, request)

    def handle(self, path: str, request: Any) -> Response:
        """Answer a request in the format that belongs to the URL's path."""
        if name := formats.format_at(path):
            return self._exchange(name, request)
        self.objections.append(formats.what_is_served(path))
        return refusal(self.objections[-1], 404)

    def _exchange(self, name: str, request: Any) -> Response:
        self.requests.append(request)
        codec = formats.CODECS[name]
        earlier = [
            exchange
            for exchange in self.exchanges
            if exchange["format"] == name and codec.is_reply(exchange["response"])
        ]
        if objection := self._first_objection(name, request, earlier):
            response = self.refuse(objection)
        else:
            response = self._next_reply(codec.request_to_chat(request, earlier))
        response = self._in_format(codec, response, request, earlier)
        self.exchanges.append({"request": request, "response": response.body, "format": name})
        return response

    def _first_objection(self, name: str, request: Any, earlier: list[JSON]) -> str | None:
        if name == formats.CHAT:
            return next(objections(request, self.originals(request), self.streams), None)
        rules = responses_rules if name == "responses" else messages_rules
        found = next(rules.objections(request, earlier), None)
        return found or next(_check_stream(request, self.streams), None)

    def _next_reply(self, request: JSON) -> Response:
        """The script's reply to a request that has been accepted. Both are in Chat form."""
        size = tokens([request["messages"], request.get("tools")])
        if self.window and size > self.window:
            # Not translated: programs look for these words in a real provider's error.
            limit = f"This model's maximum context length is {self.window} tokens."
            return refusal(f"{limit} You sent {size}.", code="context_length_exceeded")
        while self.script and isinstance(self.script[0], hear):
            expected, heard = self.script[0].text, "\n".join(map(text_of, news(request)))
            if expected not in heard:
                objection = _("should bring {expected!r}, but brings {heard!r}")
                return self.refuse(objection.format(expected=expected, heard=heard[-300:]))
            self.script.pop(0)
        if not self.script:
            return self.refuse(_("is one too many: the script has ended"))
        step = self.script.pop(0)
        assert not isinstance(step, hear)
        response = step(request) if callable(step) else step
        response = replace(response, body=copy.deepcopy(response.body))  # a step may be used again
        if message := reply_of(response.body):
            self.fill_in(request, response.body, message)
        return response

    def _in_format(
        self, codec: formats.Codec, response: Response, request: Any, earlier: list[JSON]
    ) -> Response:
        """Convert a reply or an error. Any other body in a script is sent as it was written."""
        if reply_of(response.body):
            try:
                response.body = codec.response_from_chat(response.body, request, earlier)
            except BadInput as error:
                response = self.refuse(_("cannot get its reply. {error}").format(error=error))
        if not codec.is_reply(response.body):
            if dig(response.body, "error", "message") and "type" not in response.body:
                response.body = codec.error_from_chat(response.body, response.status)
        elif request.get("stream") and response.events is None:
            response.events, response.pause = codec.events(response.body, request), self.pause
        return response

    def originals(self, request: Any) -> dict[int, JSON]:
        """For each assistant message in the request, by its index, the reply that we gave."""
        messages = dig(request, "messages")
        if not isinstance(messages, list):
            return {}
        roles = [dig(message, "role") for message in messages]
        if roles[:-1][: len(self.roles)] != self.roles:
            self.shrank = True
        by_place = self._replies_by_opening.get(_opening(messages), {})
        found = {}
        for index, message in enumerate(messages):
            if dig(message, "role") != "assistant":
                continue
            if original := self._original(message, by_place.get(index)):
                found[index] = original
        return found

    def _original(self, message: JSON, at_its_place: JSON | None) -> JSON | None:
        """Once a history has shrunk, a message may have moved. It is then known by its text and
        its calls' ids, and only after that by its place.
        """
        alike = self.given.get(identity(message), [])
        if alike and (self.shrank or at_its_place not in alike):
            intact = [each for each in alike if not any(check_echo(message, each))]
            return (intact or alike)[-1]
        if self.shrank and bool(calls_of(at_its_place)) != bool(calls_of(message)):
            return None  # something else, such as a summary, has taken that place
        return at_its_place

    def fill_in(self, request: JSON, body: JSON, message: JSON) -> None:
        """Give the reply its call ids and its token counts, and remember it."""
        messages = request["messages"]
        taken = [dig(entry, "id") for each in messages for entry in calls_of(each)]
        for entry in calls_of(message):
            if dig(entry, "id") == NEXT_ID:
                entry["id"] = self._new_id(taken)
        self.replies[len(messages)] = message
        self._replies_by_opening.setdefault(_opening(messages), {})[len(messages)] = message
        self.given.setdefault(identity(message), []).append(message)
        self.roles = [each["role"] for each in messages]
        sent, said = tokens([messages, request.get("tools")]), tokens(message)
        usage = {"prompt_tokens": sent, "completion_tokens": said, "total_tokens": sent + said}
        body.setdefault("usage", usage)

    def _new_id(self, taken: list[Any]) -> str:
        """A history that an earlier run has saved may hold some of our ids already."""
        while True:
            self.calls_made += 1
            if f"call_{self.calls_made}" not in taken:
                return f"call_{self.calls_made}"

    def refuse(self, objection: str) -> Response:
        sentence = _("request {number} {objection}")
        self.objections.append(sentence.format(number=len(self.requests), objection=objection))
        return refusal(self.objections[-1], param="messages")

    def problems(self) -> list[str]:
        """Empty if the conversation went exactly as scripted."""
        if self.objections or not self.script:
            return self.objections
        number = len(self.requests) + 1
        unheard = [step.text for step in self.script if isinstance(step, hear)]
        if unused := len(self.script) - len(unheard):
            problem = _("request {number} never came (replies left over: {unused})")
            problem = problem.format(number=number, unused=unused)
            details = self._what_was_next()
            return [_("{problem}. {details}").format(problem=problem, details=details)]
        problem = _("request {number} never came, so the model did not hear {text!r}")
        return [problem.format(number=number, text=unheard[0])]

    def _what_was_next(self) -> str:
        """Where the script stopped: the last reply that was given, and the step after it."""
        step = self.script[0]
        if isinstance(step, hear):
            text = _("The next request should have contained {text!r}.").format(text=step.text)
        elif isinstance(step, Response):
            text = _("The next reply would have been {reply}.").format(reply=_in_words(step.body))
        else:
            text = _("The next reply would have come from a function in the script.")
        if not self.exchanges:
            return text
        last = self.exchanges[-1]
        body = formats.CODECS[last["format"]].response_to_chat(last["response"])
        return f"{_('The last reply was {reply}.').format(reply=_in_words(body))} {text}"
