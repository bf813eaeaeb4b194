"""The scripted model. A script reads like the conversation that it plays:

[call("read_file", path="README.md"), hear("pancakes"), say("It counts pancakes.")]

The same script answers in all three wire formats. A step may also be a function: it gets the
request in Chat Completions form, and returns the reply. This module offers all that a script needs.
"""

import copy
import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from agent_tutor.language import _
from agent_tutor.model import formats, rules
from agent_tutor.model.errors import BadInput
from agent_tutor.model.response import Response, refusal
from agent_tutor.model.rules.request import Request
from agent_tutor.model.steps import (
    NEXT_ID,
    Step,
    break_off,
    call,
    calls,
    disconnect,
    hang,
    hear,
    reply,
    say,
    tool_call,
)
from agent_tutor.model.wire import JSON, Pool, calls_of, dig, news, reply_of, text_of

__all__ = ["Response", "ScriptedModel", "Step", "tokens"]
__all__ += ["call", "calls", "hear", "reply", "say", "tool_call"]
__all__ += ["break_off", "disconnect", "hang", "refusal"]


def tokens(value: object) -> int:
    """There is no tokenizer here. Four bytes to a token is near enough to show history growing."""
    return len(json.dumps(value)) // 4


class ScriptedModel:
    """Plays a script to a client, and objects to a request for one of two reasons.

    A refusal is what a real provider would do too. A mismatch is a request that breaks no rule,
    but is not the one that the script expects.
    """

    def __init__(
        self,
        script: Iterable[Step],
        streams: bool = False,
        window: int | None = None,
        provider: str | None = None,
    ) -> None:
        """It streams on request only with `streams`. `window` is its context, in tokens.

        `provider` is one of rules.PROVIDERS, or None for the default rules.
        """
        self.script, self.streams, self.window = list(script), streams, window
        self.provider = rules.checked_provider(provider)
        self.pause = 0.0  # seconds between the pieces of a stream
        self.requests: list[JSON] = []  # as they came
        self.exchanges: list[JSON] = []  # each request with its response, as in a trace
        self.objections: list[str] = []  # the refusals and the mismatches, in order
        self.mismatches: list[str] = []
        self.conversations = 0  # how many the client has started
        self._answered: dict[str, list[JSON]] = {name: [] for name in formats.CODECS}
        self._calls_made = 0
        self._pool = Pool()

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
        request = self._pool.share(request)
        self.requests.append(request)
        codec, earlier = formats.CODECS[name], self._answered[name]
        if objection := rules.objection(Request(request, name, self.provider, earlier)):
            response = self._refuse(objection)
        elif request.get("stream") and not self.streams:
            response = self._mismatch(_("asks for a stream, but these tests take whole replies"))
        else:
            response = self._next_reply(codec.request_to_chat(request, earlier))
        response = self._in_format(codec, response, request, earlier)
        if response.failure == "break_off" and response.events is None:
            response.failure = "disconnect"  # only a stream can break off quietly
        self.exchanges.append({"request": request, "response": response.body, "format": name})
        if codec.is_reply(response.body) and not response.failure:
            earlier.append(self.exchanges[-1])
        return response

    def _next_reply(self, request: JSON) -> Response:
        """The script's reply to a request that has been accepted. Both are in Chat form."""
        size = tokens([request["messages"], request.get("tools")])
        if self.window and size > self.window:
            # Not translated: programs look for these words in a real provider's error.
            limit = f"This model's maximum context length is {self.window} tokens."
            return refusal(f"{limit} You sent {size}.", code="context_length_exceeded")
        response = self._next_step(request)
        if message := reply_of(response.body):
            self._give_ids(message, request["messages"])
            said = tokens(message)
            usage = {"prompt_tokens": size, "completion_tokens": said, "total_tokens": size + said}
            response.body.setdefault("usage", usage)
        is_first = len(news(request)) == len(request["messages"])
        if is_first and (response.mismatch or (message and not response.failure)):
            self.conversations += 1  # a request that failed on purpose may come again
        return response

    def _next_step(self, request: JSON) -> Response:
        while self.script and isinstance(self.script[0], hear):
            expected, heard = self.script[0].text, "\n".join(map(text_of, news(request)))
            if expected not in heard:
                problem = _("should bring {expected!r}, but brings {heard!r}")
                return self._mismatch(problem.format(expected=expected, heard=heard[-300:]))
            self.script.pop(0)
        if not self.script:
            return self._mismatch(_("is one too many: the script has ended"))
        step = self.script.pop(0)
        assert not isinstance(step, hear)
        response = step(request) if callable(step) else step
        if not isinstance(response, Response):
            problem = _("A function in the script returned {value!r}, and not a reply like say().")
            raise TypeError(problem.format(value=response))
        return replace(response, body=copy.deepcopy(response.body))  # a step may be used again

    def _give_ids(self, message: JSON, history: list[JSON]) -> None:
        """A history that an earlier run has saved may hold some of our ids already."""
        taken = [dig(entry, "id") for each in history for entry in calls_of(each)]
        for entry in calls_of(message):
            while dig(entry, "id") == NEXT_ID:
                self._calls_made += 1
                if f"call_{self._calls_made}" not in taken:
                    entry["id"] = f"call_{self._calls_made}"

    def _in_format(
        self, codec: formats.Codec, response: Response, request: Any, earlier: list[JSON]
    ) -> Response:
        """Convert a reply or an error. Any other body in a script is sent as it was written."""
        if reply_of(response.body):
            try:
                response.body = codec.response_from_chat(response.body, request, earlier)
            except BadInput as error:
                response = self._mismatch(_("cannot get its reply. {error}").format(error=error))
        if not codec.is_reply(response.body):
            if dig(response.body, "error", "message") and "type" not in response.body:
                response.body = codec.error_from_chat(response.body, response.status)
        elif request.get("stream") and response.events is None:
            response.events, response.pause = list(codec.events(response.body, request)), self.pause
        return response

    def _refuse(self, objection: str, code: str | None = None) -> Response:
        sentence = _("request {number} {objection}")
        self.objections.append(sentence.format(number=len(self.requests), objection=objection))
        return refusal(self.objections[-1], code=code)

    def _mismatch(self, problem: str) -> Response:
        """An SDK can only be stopped with an error, so this is an error too. It says whose."""
        remark = _("{problem} (a mismatch with the script, and not a provider's refusal)")
        response = self._refuse(remark.format(problem=problem), "script_mismatch")
        response.mismatch = self.objections[-1]
        self.mismatches.append(response.mismatch)
        return response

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


def _in_words(body: object) -> str:
    """A reply, in a few words."""
    message = reply_of(body)
    if names := [str(dig(entry, "function", "name")) for entry in calls_of(message)]:
        return _("a call to {tools}").format(tools=", ".join(names))
    if message:
        return _("the answer {text!r}").format(text=text_of(message)[:80])
    if error := dig(body, "error", "message"):
        return _("the error {text!r}").format(text=str(error)[:80])
    return _("a failure") if body is None else repr(body)[:80]
