"""The steps of a script. Replies are written in Chat Completions form, for every format."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from agent_tutor.language import _
from agent_tutor.model.response import Response
from agent_tutor.model.wire import JSON, dump, reply_of

NEXT_ID = "<the next id>"
_MESSAGE_FIELDS = ["content", "refusal", "reasoning_content", "reasoning", "reasoning_details"]
_CALL_FIELDS = ["id", "type", "index", "function", "extra_content"]


@dataclass
class hear:
    """The next reply is given only if the request's new messages hold this text."""

    text: str


Step = Response | hear | Callable[[JSON], Response]


def reply(message: JSON, finish_reason: str = "stop", usage: JSON | None = None) -> Response:
    """Any assistant message, however odd."""
    choice = {
        "index": 0,
        "message": {"role": "assistant", **message},
        "finish_reason": finish_reason,
    }
    header = {"id": "scripted", "object": "chat.completion", "created": 0}
    body = {**header, "model": "scripted-model", "choices": [choice]}
    if usage is None:
        return Response(body)
    if not {"prompt_tokens", "completion_tokens"} <= set(usage):
        raise TypeError(_("usage needs prompt_tokens and completion_tokens, in every API."))
    total = usage["prompt_tokens"] + usage["completion_tokens"]
    return Response({**body, "usage": {"total_tokens": total, **usage}})


def say(
    text: Any, *, finish_reason: str = "stop", usage: JSON | None = None, **fields: Any
) -> Response:
    _check_keywords("say", fields, _MESSAGE_FIELDS[1:])
    return reply({"content": text, **fields}, finish_reason, usage)


def tool_call(name: Any, arguments: Any, **fields: Any) -> JSON:
    """One entry of tool_calls. A dict of arguments becomes JSON; anything else goes as it is."""
    _check_keywords("tool_call", fields, _CALL_FIELDS)
    text = dump(arguments) if isinstance(arguments, dict) else arguments
    function = {"name": name, "arguments": text}
    return {"id": NEXT_ID, "type": "function", "function": function, **fields}


def calls(
    *tool_calls: Any, finish_reason: str = "tool_calls", usage: JSON | None = None, **fields: Any
) -> Response:
    _check_keywords("calls", fields, _MESSAGE_FIELDS)
    return reply({"content": None, "tool_calls": list(tool_calls), **fields}, finish_reason, usage)


def call(name: str, /, **arguments: Any) -> Response:
    return calls(tool_call(name, arguments))


def hang(step: Response | None = None, *, after: int | None = None) -> Response:
    """Send nothing, or a part of this reply, and then wait until the client leaves."""
    return _failing("hang", step, after)


def disconnect(step: Response | None = None, *, after: int | None = None) -> Response:
    """Send nothing, or a part of this reply, and then drop the connection."""
    return _failing("disconnect", step, after)


def break_off(step: Response, *, after: int | None = None) -> Response:
    """Send a part of this reply, and end as if that were all. A stream then raises no error."""
    return _failing("break_off", step, after)


def _failing(failure: str, step: Response | None, after: int | None) -> Response:
    if step is None and after is None:
        return Response(None, failure=failure)
    if not isinstance(step, Response) or not (reply_of(step.body) or step.events):
        problem = _('{name}() can send a part of a reply only, as in {name}(say("Hello")).')
        raise TypeError(problem.format(name=failure))
    if after is not None and after < 0:
        raise ValueError(_("{name} cannot be negative.").format(name="after"))
    return replace(step, failure=failure, after=after)


def _check_keywords(function: str, given: Iterable[str], known: list[str]) -> None:
    for name in given:
        if name not in known:
            problem = _("{function}() has no keyword {name}. It can set these fields: {known}.")
            raise TypeError(problem.format(function=function, name=name, known=", ".join(known)))
