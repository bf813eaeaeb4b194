"""What real providers refuse. Each objection completes the sentence "request 2 ...".

The names in brackets are of providers whose docs, or users' reports, show that they refuse it.
"""

import json
from collections.abc import Iterator
from typing import Any

from agent_tutor.wire import JSON, calls_of, dig

ROLES = ("system", "developer", "user", "assistant", "tool")
REASONING = ("reasoning_content", "reasoning", "reasoning_details")


def by(provider: str, objection: str) -> str:
    return f"{objection} ({provider} refuses this)"


def objections(request: Any, replies: dict[int, JSON], streams: bool = False) -> Iterator[str]:
    """`replies` holds what the model has said, by the place in the history where it belongs."""
    messages = dig(request, "messages")
    if not isinstance(messages, list) or not messages or not dig(request, "model"):
        yield by("OpenAI", "is not a JSON object with a model and a list of messages")
        return
    if any(dig(message, "role") not in ROLES for message in messages):
        yield by("OpenAI", f"has a message whose role is not one of {', '.join(ROLES)}")
        return
    yield from check_options(request, streams)
    yield from check_pairs(messages)
    for index, message in enumerate(messages):
        yield from check_message(message)
        if message["role"] == "assistant" and index in replies:
            yield from check_echo(message, replies[index])


def check_options(request: JSON, streams: bool = False) -> Iterator[str]:
    yield from check_nulls(request)
    if request.get("stream") and not streams:
        yield "asks for a stream; providers allow that, but the chapters' tests take whole replies"
    tools = request.get("tools", [{"type": "function", "function": {"name": "any"}}])
    if not (tools and isinstance(tools, list)) or not all(map(is_tool, tools)):
        entry = '{"type": "function", "function": {"name": ...}}'
        yield by("Qwen", f"has tools that are not a list of one or more {entry}")


def is_tool(tool: object) -> bool:
    return bool(dig(tool, "type") == "function" and dig(tool, "function", "name"))


def check_nulls(value: JSON) -> Iterator[str]:
    for name, item in value.items():
        # Null content beside calls is the one null that providers document.
        if item is None and not (name == "content" and calls_of(value)):
            yield by("Groq", f'has the null field "{name}"; leave null fields out')


def check_pairs(messages: list[JSON]) -> Iterator[str]:
    """Each call has exactly one result, straight after the message that made it."""
    waiting: list[Any] = []
    previous = None
    for message in messages:
        if message["role"] != "tool":
            yield from (by("OpenAI", f"has no result for call {id}") for id in waiting)
            waiting = [dig(call, "id") for call in calls_of(message)]
            if (previous, message["role"]) == ("tool", "user"):
                yield by("Mistral", "has a user message straight after a tool result")
        elif (id := message.get("tool_call_id")) in waiting:
            waiting.remove(id)
        elif waiting:
            wrong = f"has a result with tool_call_id {id}, but the call's id is {waiting[0]}"
            yield by("OpenAI", wrong)
        else:
            stray = f"answers call {id}, but no assistant message before it makes that call"
            yield by("OpenAI", stray)
        previous = message["role"]
    yield from (by("OpenAI", f"has no result for call {id}") for id in waiting)


def check_message(message: JSON) -> Iterator[str]:
    yield from check_nulls(message)
    calls, content = calls_of(message), message.get("content")
    if "tool_calls" in message and not calls:
        yield by("OpenAI", "has a message with empty tool_calls; leave the key out")
    if not isinstance(content, str | list) and not (calls and content is None):
        yield by("OpenAI", f"has a {message['role']} message whose content is not text")
    if message["role"] == "assistant" and not content and not calls:
        yield by("Mistral", "has an assistant message with neither text nor calls")
    ids = [dig(call, "id") for call in calls]
    for id, call in zip(ids, calls, strict=True):
        if not id or not isinstance(id, str) or ids.count(id) > 1:
            yield by("Mistral", f"has a call whose id, {id!r}, is empty or repeated")
        elif not is_tool(call):
            yield by("OpenAI", f'has call {id} without "type": "function" or without a name')
        elif not is_json_object(dig(call, "function", "arguments")):
            yield by("Qwen", f"has call {id}, whose arguments are not a JSON object in a string")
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
            yield by(who, f"has dropped or changed {name}; send the assistant message back whole")
    for call, original in zip(calls_of(message), calls_of(sent), strict=False):
        signature = dig(original, "extra_content")
        if signature is not None and not same(dig(call, "extra_content"), signature):
            id = dig(call, "id")
            yield by("Gemini", f"has dropped the signature in extra_content of call {id}")


def same(echoed: object, sent: object) -> bool:
    """Equal, unless what was sent cannot travel as JSON in UTF-8, and had to be mended."""
    try:
        json.dumps(sent, ensure_ascii=False, allow_nan=False).encode()
    except ValueError:
        return echoed is not None
    return echoed == sent
