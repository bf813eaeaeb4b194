"""What Chat Completions servers refuse. Each objection completes the sentence "request 2 ...".

Each names a provider whose docs, or users' reports, show that it refuses this.
"""

import json
from collections.abc import Iterator
from typing import Any

from agent_tutor.language import _
from agent_tutor.model.wire import JSON, calls_of, dig

ROLES = ("system", "developer", "user", "assistant", "tool")
REASONING = ("reasoning_content", "reasoning", "reasoning_details")


def by(provider: str, objection: str) -> str:
    message = _("{objection} ({provider} refuses this)")
    return message.format(objection=objection, provider=provider)


def objections(request: Any, replies: dict[int, JSON], streams: bool = False) -> Iterator[str]:
    """`replies` holds what the model has said, by the place in the history where it belongs."""
    messages = dig(request, "messages")
    if not isinstance(messages, list) or not messages or not dig(request, "model"):
        yield by("OpenAI", _("is not a JSON object with a model and a list of messages"))
        return
    if any(dig(message, "role") not in ROLES for message in messages):
        objection = _("has a message whose role is not one of {roles}")
        yield by("OpenAI", objection.format(roles=", ".join(ROLES)))
        return
    yield from check_options(request, streams)
    yield from check_pairs(messages)
    for index, message in enumerate(messages):
        yield from check_message(message)
        if message["role"] == "assistant" and index in replies:
            yield from check_echo(message, replies[index])


def check_options(request: JSON, streams: bool = False) -> Iterator[str]:
    yield from check_nulls(request)
    yield from _check_stream(request, streams)
    if "tools" not in request:
        return
    tools = request["tools"]
    if not tools or not isinstance(tools, list) or not all(is_tool(tool) for tool in tools):
        objection = _("has tools that are not a list of one or more {entry}")
        yield by("Qwen", objection.format(entry='{"type": "function", "function": {"name": ...}}'))


def _check_stream(request: JSON, streams: bool) -> Iterator[str]:
    if request.get("stream") and not streams:
        yield _(
            "asks for a stream; providers allow that, but the chapters' tests take whole replies"
        )


def is_tool(tool: object) -> bool:
    return bool(dig(tool, "type") == "function" and dig(tool, "function", "name"))


def check_nulls(value: JSON) -> Iterator[str]:
    for name, item in value.items():
        # Null content beside calls is the one null that providers document.
        if item is None and not (name == "content" and calls_of(value)):
            objection = _('has the null field "{name}"; leave null fields out')
            yield by("Groq", objection.format(name=name))


def check_pairs(messages: list[JSON]) -> Iterator[str]:
    """Each call has exactly one result, straight after the message that made it."""
    waiting: list[Any] = []
    previous = None
    for message in messages:
        id = message.get("tool_call_id")
        if message["role"] != "tool":
            yield from _unanswered(waiting)
            waiting = [dig(call, "id") for call in calls_of(message)]
            if previous == "tool" and message["role"] == "user":
                yield by("Mistral", _("has a user message straight after a tool result"))
        elif id in waiting:
            waiting.remove(id)
        elif waiting:
            objection = _("has a result with tool_call_id {id}, but the call's id is {right}")
            yield by("OpenAI", objection.format(id=id, right=waiting[0]))
        else:
            objection = _("answers call {id}, but no assistant message before it makes that call")
            yield by("OpenAI", objection.format(id=id))
        previous = message["role"]
    yield from _unanswered(waiting)


def _unanswered(ids: list[Any]) -> Iterator[str]:
    for id in ids:
        yield by("OpenAI", _("has no result for call {id}").format(id=id))


def check_message(message: JSON) -> Iterator[str]:
    yield from check_nulls(message)
    calls, content = calls_of(message), message.get("content")
    if "tool_calls" in message and not calls:
        yield by("OpenAI", _("has a message with empty tool_calls; leave the key out"))
    if not isinstance(content, str | list) and not (calls and content is None):
        objection = _("has a {role} message whose content is not text")
        yield by("OpenAI", objection.format(role=message["role"]))
    if message["role"] == "assistant" and not content and not calls:
        yield by("Mistral", _("has an assistant message with neither text nor calls"))
    ids = [dig(call, "id") for call in calls]
    for call in calls:
        yield from _check_call(call, ids)


def _check_call(call: Any, ids: list[Any]) -> Iterator[str]:
    id = dig(call, "id")
    if not id or not isinstance(id, str) or ids.count(id) > 1:
        yield by("Mistral", _("has a call whose id, {id!r}, is empty or repeated").format(id=id))
    elif not is_tool(call):
        objection = _('has call {id} without "type": "function" or without a name')
        yield by("OpenAI", objection.format(id=id))
    elif not is_json_object(dig(call, "function", "arguments")):
        objection = _("has call {id}, whose arguments are not a JSON object in a string")
        yield by("Qwen", objection.format(id=id))
    else:
        yield from check_nulls(call)
        yield from check_nulls(call["function"])


def is_json_object(text: object) -> bool:
    try:
        # int() refuses NaN and Infinity, which Python's parser would let through.
        return isinstance(text, str) and isinstance(json.loads(text, parse_constant=int), dict)
    except (ValueError, RecursionError):
        return False


def check_echo(message: JSON, sent: JSON) -> Iterator[str]:
    for name in REASONING:
        if sent.get(name) is not None and not same(message.get(name), sent[name]):
            who = "DeepSeek" if name == "reasoning_content" else "OpenRouter"
            objection = _("has dropped or changed {name}; send the assistant message back whole")
            yield by(who, objection.format(name=name))
    for call, original in zip(calls_of(message), calls_of(sent), strict=False):
        signature = dig(original, "extra_content")
        if signature is not None and not same(dig(call, "extra_content"), signature):
            objection = _("has dropped the signature in extra_content of call {id}")
            yield by("Gemini", objection.format(id=dig(call, "id")))


def same(echoed: object, sent: object) -> bool:
    """Equal, unless what was sent cannot travel as JSON in UTF-8, and had to be repaired."""
    try:
        json.dumps(sent, ensure_ascii=False, allow_nan=False).encode()
    except ValueError:
        return echoed is not None
    return echoed == sent
