"""A whole reply, cut into the events that a streaming server would send."""

import re
import time
from collections.abc import Iterator
from typing import Any

from agent_tutor.wire import JSON, calls_of, dig, reply_of

DONE = "data: [DONE]\n\n"
JOINED = ("reasoning_content", "reasoning", "content")


def chunk(delta: JSON, finish_reason: str | None = None) -> JSON:
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    header = {"id": "scripted", "object": "chat.completion.chunk", "created": 0}
    return {**header, "model": "scripted-model", "choices": [choice]}


def events_of(body: JSON, with_usage: bool = False, pause: float = 0) -> Iterator[Any]:
    for delta in deltas(reply_of(body)):
        yield chunk(delta)
        time.sleep(pause)
    yield chunk({}, dig(body, "choices", 0, "finish_reason"))
    if with_usage:
        yield chunk({}) | {"choices": [], "usage": body.get("usage")}
    yield DONE


def deltas(message: JSON) -> Iterator[JSON]:
    texts = {name: message[name] for name in JOINED if isinstance(message.get(name), str)}
    yield {name: value for name, value in message.items() if name not in [*texts, "tool_calls"]}
    for name, text in texts.items():
        yield from ({name: piece} for piece in pieces(text))
    for index, call in enumerate(calls_of(message)):
        arguments = dig(call, "function", "arguments")
        if not isinstance(arguments, str):  # broken on purpose, so it goes as it is
            yield {"tool_calls": [call]}
            continue
        opening = call | {"index": index, "function": call["function"] | {"arguments": ""}}
        yield {"tool_calls": [opening]}
        for piece in pieces(arguments):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}


def pieces(text: str) -> list[str]:
    return re.findall(r".{1,6}", text, re.DOTALL) or [""]
