"""Anthropic's Messages API. A message holds a list of blocks: text, thinking, calls and results."""

from collections.abc import Iterator, Sequence
from typing import Any

from agent_tutor.language import _
from agent_tutor.model.errors import BadInput
from agent_tutor.model.formats import common
from agent_tutor.model.formats.common import count, named_event, pieces, plain_text
from agent_tutor.model.wire import (
    JSON,
    calls_of,
    dig,
    dump,
    is_json_object,
    objects,
    parse_or_keep,
    reply_of,
    text_of,
)

TITLE = "Anthropic Messages"
PATH = "/v1/messages"
# Chat Completions' finish_reason, and the stop_reason that means the same.
_STOP_REASONS = {
    "stop": "end_turn",
    "tool_calls": "tool_use",
    "length": "max_tokens",
    "content_filter": "refusal",
}
_ERROR_TYPES = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}


def blocks_of(message: Any, *kinds: str) -> list[JSON]:
    """A message's blocks: those of the given kinds, or all. Plain text counts as one block."""
    content = dig(message, "content")
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else objects(content)
    return [block for block in blocks if not kinds or block.get("type") in kinds]


def request_to_chat(request: Any, earlier: Sequence[JSON]) -> Any:
    messages = []
    if system := dig(request, "system"):
        messages.append({"role": "system", "content": plain_text(system)})
    for message in objects(dig(request, "messages")):
        if message.get("role") == "assistant":
            messages.append(_assistant_to_chat(message))
        else:
            messages.extend(_user_to_chat(message))
    tools = [
        common.chat_tool(tool, tool.get("input_schema"))
        for tool in objects(dig(request, "tools"))
        if "name" in tool
    ]
    answer_form = dig(request, "output_config", "format") or dig(request, "output_format")
    return common.chat_request(request, messages, tools, answer_form)


def _assistant_to_chat(message: JSON) -> JSON:
    result: JSON = {"role": "assistant", "content": plain_text(blocks_of(message, "text")) or None}
    if thinking := blocks_of(message, "thinking"):
        result["reasoning_content"] = "".join(str(block.get("thinking")) for block in thinking)
    for block in blocks_of(message, "tool_use"):
        call = common.chat_call(block.get("id"), block.get("name"), dump(block.get("input")))
        result.setdefault("tool_calls", []).append(call)
    return result


def _user_to_chat(message: JSON) -> Iterator[JSON]:
    """Each result becomes a message of its own. One that is marked is_error keeps that mark."""
    for block in blocks_of(message, "tool_result"):
        text = plain_text(block.get("content"))
        result = {"role": "tool", "tool_call_id": block.get("tool_use_id"), "content": text}
        yield {**result, "is_error": True} if block.get("is_error") else result
    if rest := [block for block in blocks_of(message) if block.get("type") != "tool_result"]:
        yield {"role": message.get("role"), "content": plain_text(rest)}


def is_reply(body: Any) -> bool:
    return isinstance(dig(body, "content"), list)


def response_to_chat(body: Any) -> Any:
    if not is_reply(body):
        return body
    stop_reason = body.get("stop_reason")
    same = [name for name, reason in _STOP_REASONS.items() if reason == stop_reason]
    # Here, input_tokens leaves out what was read from the cache or written to it.
    tokens_in = dig(body, "usage", "input_tokens")
    if isinstance(tokens_in, int):
        tokens_in += count(body, "cache_read_input_tokens")
        tokens_in += count(body, "cache_creation_input_tokens")
    cached = dig(body, "usage", "cache_read_input_tokens")
    usage = common.chat_usage(tokens_in, dig(body, "usage", "output_tokens"), cached)
    finish_reason = same[0] if same else stop_reason
    return common.chat_response(body, _assistant_to_chat(body), finish_reason, usage)


def response_from_chat(body: JSON, request: JSON, earlier: Sequence[JSON]) -> JSON:
    """Raises BadInput for a call with broken arguments, which this API cannot carry."""
    message, finish_reason = reply_of(body), dig(body, "choices", 0, "finish_reason")
    if finish_reason == "stop" and calls_of(message):
        finish_reason = "tool_calls"
    if message.get("refusal"):
        finish_reason = "content_filter"
    cached = count(body, "prompt_tokens_details", "cached_tokens")
    usage = {
        "input_tokens": count(body, "prompt_tokens") - cached,
        "output_tokens": count(body, "completion_tokens"),
    }
    return {
        "id": f"msg_{len(earlier) + 1}",
        "type": "message",
        "role": "assistant",
        "model": body.get("model"),
        "content": list(_blocks_from_chat(message, cut=finish_reason == "length")),
        "stop_reason": _STOP_REASONS.get(str(finish_reason), finish_reason),
        "stop_sequence": None,
        "usage": usage | {"cache_read_input_tokens": cached} if cached else usage,
    }


def _blocks_from_chat(message: JSON, cut: bool) -> Iterator[JSON]:
    if (thoughts := common.reasoning_of(message)) is not None:
        yield {"type": "thinking", "thinking": thoughts, "signature": common.seal(thoughts)}
    if text := text_of(message) or message.get("refusal"):
        yield {"type": "text", "text": text}
    for call in calls_of(message):
        arguments = dig(call, "function", "arguments")
        if not is_json_object(arguments) and not cut:
            problem = _("In Anthropic's API, a call's arguments must be a JSON object: {text}")
            raise BadInput(problem.format(text=arguments))
        yield {
            "type": "tool_use",
            "id": dig(call, "id"),
            "name": dig(call, "function", "name"),
            "input": parse_or_keep(arguments) if is_json_object(arguments) else {},
        }


def error_from_chat(body: JSON, status: int) -> JSON:
    usual = "api_error" if status >= 500 else "invalid_request_error"
    error = {"type": _ERROR_TYPES.get(status, usual), "message": dig(body, "error", "message")}
    return {"type": "error", "error": error}


def events(body: JSON, request: JSON) -> Iterator[Any]:
    usage = {"input_tokens": 0, "output_tokens": 0, **(body.get("usage") or {})}
    opening: JSON = {
        **body,
        "content": [],
        "stop_reason": None,
        "usage": usage | {"output_tokens": 0},
    }
    yield named_event("message_start", message=opening)
    for index, block in enumerate(objects(body["content"])):
        start, deltas = _in_pieces(block)
        yield named_event("content_block_start", index=index, content_block=start)
        for delta in deltas:
            yield named_event("content_block_delta", index=index, delta=delta)
        yield named_event("content_block_stop", index=index)
    ending = {"stop_reason": body.get("stop_reason"), "stop_sequence": body.get("stop_sequence")}
    yield named_event("message_delta", delta=ending, usage=usage)
    yield named_event("message_stop")


def _in_pieces(block: JSON) -> tuple[JSON, list[JSON]]:
    """The block as it starts, and the deltas that fill it."""

    def deltas(kind: str, field: str, text: object) -> list[JSON]:
        return [{"type": kind, field: piece} for piece in pieces(str(text))]

    if block.get("type") == "text":
        return block | {"text": ""}, deltas("text_delta", "text", block.get("text"))
    if block.get("type") == "tool_use":
        arguments = dump(block.get("input"))
        return block | {"input": {}}, deltas("input_json_delta", "partial_json", arguments)
    if block.get("type") == "thinking":
        thoughts = deltas("thinking_delta", "thinking", block.get("thinking"))
        signature = {"type": "signature_delta", "signature": block.get("signature", "")}
        return block | {"thinking": "", "signature": ""}, [*thoughts, signature]
    return block, []


def joined(events: list[JSON]) -> JSON | None:
    if dig(events, 0, "type") != "message_start" or events[-1].get("type") != "message_stop":
        return None
    body: JSON = {**events[0]["message"], "content": []}
    for event in events:
        if event.get("type") == "content_block_start":
            body["content"].append(event["content_block"])
        elif event.get("type") == "content_block_delta":
            block = body["content"][event["index"]]
            for name in event["delta"].keys() & {"text", "thinking", "signature", "partial_json"}:
                block[name] = (block.get(name) or "") + event["delta"][name]
        elif event.get("type") == "message_delta":
            counts = {k: v for k, v in (event.get("usage") or {}).items() if v is not None}
            body |= event["delta"] | {"usage": (body.get("usage") or {}) | counts}
    for block in body["content"]:
        if arguments := block.pop("partial_json", ""):
            block["input"] = parse_or_keep(arguments)
    return body
