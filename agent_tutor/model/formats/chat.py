"""Chat Completions. Scripts are written in this form, so only streams take any work."""

from collections.abc import Iterator, Sequence
from typing import Any

from agent_tutor.model.formats.common import pieces
from agent_tutor.model.wire import JSON, calls_of, dig, objects, reply_of

TITLE = "Chat Completions"
PATH = "/v1/chat/completions"
DONE = "data: [DONE]\n\n"
JOINED = ("reasoning_content", "reasoning", "content")  # texts that arrive in pieces


def request_to_chat(request: Any, earlier: Sequence[JSON]) -> Any:
    return request


def response_to_chat(body: Any) -> Any:
    return body


def response_from_chat(body: JSON, request: JSON, earlier: Sequence[JSON]) -> JSON:
    return body


def error_from_chat(body: JSON, status: int) -> JSON:
    return body


def is_reply(body: Any) -> bool:
    return bool(reply_of(body))


def events(body: JSON, request: JSON) -> Iterator[Any]:
    for delta in deltas(reply_of(body)):
        yield chunk(delta)
    yield chunk({}, dig(body, "choices", 0, "finish_reason"))
    if dig(request, "stream_options", "include_usage"):
        yield chunk({}) | {"choices": [], "usage": body.get("usage")}
    yield DONE


def chunk(delta: JSON, finish_reason: str | None = None) -> JSON:
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    header = {"id": "scripted", "object": "chat.completion.chunk", "created": 0}
    return {**header, "model": "scripted-model", "choices": [choice]}


def deltas(message: JSON) -> Iterator[JSON]:
    texts = {name: message[name] for name in JOINED if isinstance(message.get(name), str)}
    yield {name: value for name, value in message.items() if name not in [*texts, "tool_calls"]}
    for name, text in texts.items():
        for piece in pieces(text):
            yield {name: piece}
    for index, call in enumerate(calls_of(message)):
        arguments = dig(call, "function", "arguments")
        if not isinstance(arguments, str):  # broken on purpose, so it goes as it is
            yield {"tool_calls": [call]}
            continue
        opening = call | {"index": index, "function": call["function"] | {"arguments": ""}}
        yield {"tool_calls": [opening]}
        for piece in pieces(arguments):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}


def joined(events: list[JSON]) -> JSON | None:
    body: JSON = {}
    message: JSON = {"role": "assistant", "content": None}
    calls: list[JSON] = []
    finish_reason = None
    for event in events:
        body |= {name: value for name, value in event.items() if value is not None}
        finish_reason = dig(event, "choices", 0, "finish_reason") or finish_reason
        for delta in objects([dig(event, "choices", 0, "delta")]):
            _add_delta(message, {name: delta[name] for name in delta if name != "tool_calls"})
            for piece in objects(delta.get("tool_calls")):
                _add_delta(_call_for(piece, calls), piece)
    if not finish_reason:
        return None
    if calls:
        message["tool_calls"] = [{k: v for k, v in call.items() if k != "index"} for call in calls]
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return body | {"object": "chat.completion", "choices": [choice]}


def _call_for(piece: JSON, calls: list[JSON]) -> JSON:
    """The call that a piece belongs to. Some servers give all calls one index, or none."""
    for call in reversed(calls):
        has_another_id = piece.get("id") and piece["id"] != call.get("id")
        if call.get("index") == piece.get("index") and not has_another_id:
            return call
    calls.append({})
    return calls[-1]


def _add_delta(whole: JSON, delta: JSON) -> None:
    """Texts and lists grow. An id or a name is sent once, or repeated."""
    for name, value in delta.items():
        so_far = whole.get(name)
        if isinstance(value, dict) and isinstance(so_far, dict):
            _add_delta(so_far, value)
        elif name in (*JOINED, "refusal", "arguments") and isinstance(value, str) and so_far:
            whole[name] = f"{so_far}{value}"
        elif isinstance(value, list) and isinstance(so_far, list):
            so_far += value
        elif value is not None and not so_far:
            whole[name] = value
