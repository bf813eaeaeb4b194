"""OpenAI's Responses API. A history is a list of items: messages, calls, results and reasoning."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from agent_tutor.model.formats import common
from agent_tutor.model.formats.common import count, pieces, plain_text
from agent_tutor.model.wire import JSON, calls_of, dig, dump, objects, reply_of, text_of

TITLE = "Responses"
PATH = "/v1/responses"
# Chat Completions' finish_reason, and the reason that an incomplete response gives for the same.
_CUT_SHORT = {"length": "max_output_tokens", "content_filter": "content_filter"}


def kind_of(item: JSON) -> Any:
    """A message may leave out its type."""
    return item.get("type") or "message"


def is_from_the_model(item: JSON) -> bool:
    return kind_of(item) in ("function_call", "reasoning") or item.get("role") == "assistant"


def output_of(exchange: JSON) -> list[JSON]:
    return objects(dig(exchange, "response", "output"))


def is_stored_as(id: object, exchange: JSON) -> bool:
    """Whether its response has this id, and the request did not forbid storing it."""
    if not id or dig(exchange, "request", "store") is False:
        return False
    return bool(dig(exchange, "response", "id") == id)


def history_of(request: Any, earlier: Sequence[JSON]) -> list[JSON]:
    """All the items that the model gets, with those that the request only points to."""
    parts = [_own_items(request)]
    for exchange in reversed(earlier):
        if is_stored_as(dig(request, "previous_response_id"), exchange):
            request = exchange["request"]
            parts += [output_of(exchange), _own_items(request)]
    return [_resolve(item, earlier) for part in reversed(parts) for item in part]


def _own_items(request: Any) -> list[JSON]:
    given = dig(request, "input")
    return [{"role": "user", "content": given}] if isinstance(given, str) else objects(given)


def _resolve(item: JSON, earlier: Sequence[JSON]) -> JSON:
    if kind_of(item) != "item_reference":
        return item
    given = (each for exchange in earlier for each in output_of(exchange))
    return next((each for each in given if each.get("id") == item.get("id")), item)


def request_to_chat(request: Any, earlier: Sequence[JSON]) -> Any:
    messages = _messages_of(history_of(request, earlier))
    if instructions := dig(request, "instructions"):
        messages.insert(0, {"role": "system", "content": plain_text(instructions)})
    tools = [
        common.chat_tool(tool, tool.get("parameters"))
        for tool in objects(dig(request, "tools"))
        if tool.get("type") == "function" and "name" in tool
    ]
    return common.chat_request(request, messages, tools, dig(request, "text", "format"))


def _messages_of(items: list[JSON]) -> list[JSON]:
    """The model's items in a row become one assistant message."""
    messages: list[JSON] = []
    for item in items:
        if is_from_the_model(item):
            if not messages or messages[-1]["role"] != "assistant":
                messages.append({"role": "assistant", "content": None})
            _add_to_message(messages[-1], item)
        elif kind_of(item) == "function_call_output":
            result = plain_text(item.get("output"))
            messages.append(
                {"role": "tool", "tool_call_id": item.get("call_id"), "content": result}
            )
        elif kind_of(item) == "message":
            messages.append({"role": item.get("role"), "content": plain_text(item.get("content"))})
    return messages


def _add_to_message(message: JSON, item: JSON) -> None:
    if kind_of(item) == "function_call":
        call = common.chat_call(item.get("call_id"), item.get("name"), item.get("arguments"))
        message.setdefault("tool_calls", []).append(call)
    elif kind_of(item) == "reasoning":
        message["reasoning_content"] = plain_text(item.get("content") or item.get("summary"))
    else:
        message["content"] = (message["content"] or "") + plain_text(item.get("content"))


def is_reply(body: Any) -> bool:
    return isinstance(dig(body, "output"), list)


def response_to_chat(body: Any) -> Any:
    if not is_reply(body) or body.get("status") == "failed":
        return body
    message: JSON = {"role": "assistant", "content": None}
    for item in filter(is_from_the_model, objects(body["output"])):
        _add_to_message(message, item)
    finish_reason = "tool_calls" if calls_of(message) else "stop"
    if body.get("status") == "incomplete":
        filtered = dig(body, "incomplete_details", "reason") == "content_filter"
        finish_reason = "content_filter" if filtered else "length"
    counts = body.get("usage")
    cached = dig(counts, "input_tokens_details", "cached_tokens")
    usage = common.chat_usage(dig(counts, "input_tokens"), dig(counts, "output_tokens"), cached)
    return common.chat_response(body, message, finish_reason, usage)


def response_from_chat(body: JSON, request: JSON, earlier: Sequence[JSON]) -> JSON:
    number = _next_number(request, earlier)
    cut = _CUT_SHORT.get(str(dig(body, "choices", 0, "finish_reason")))
    cached = count(body, "prompt_tokens_details", "cached_tokens")
    reasoning = count(body, "completion_tokens_details", "reasoning_tokens")
    usage = {
        "input_tokens": count(body, "prompt_tokens"),
        "input_tokens_details": {"cached_tokens": cached, "cache_write_tokens": 0},
        "output_tokens": count(body, "completion_tokens"),
        "output_tokens_details": {"reasoning_tokens": reasoning},
        "total_tokens": count(body, "total_tokens"),
    }
    return {
        "id": f"resp_{number}",
        "object": "response",
        "created_at": 0,
        "model": body.get("model"),
        "status": "incomplete" if cut else "completed",
        **({"incomplete_details": {"reason": cut}} if cut else {}),
        "output": list(_items_of(reply_of(body), number)),
        "tools": request.get("tools") or [],
        "tool_choice": request.get("tool_choice") or "auto",
        "parallel_tool_calls": request.get("parallel_tool_calls") is not False,
        "usage": usage,
    }


def _next_number(request: JSON, earlier: Sequence[JSON]) -> int:
    """Each reply has ids of its own, also in a history that an earlier run has saved."""
    ids = dump([request.get("input"), dig(earlier, -1, "response", "id")])
    taken = re.findall(r'"(?:resp|rs|msg|fc)_(\d{1,6})["_]', ids)
    return max([len(earlier), *map(int, taken)]) + 1


def _items_of(message: JSON, number: int) -> Iterator[JSON]:
    if (thoughts := common.reasoning_of(message)) is not None:
        yield {
            "type": "reasoning",
            "id": f"rs_{number}",
            "summary": [{"type": "summary_text", "text": thoughts}] if thoughts else [],
            "encrypted_content": common.seal(thoughts),
        }
    if text_of(message) or not calls_of(message):
        part = {"type": "output_text", "text": text_of(message), "annotations": []}
        if message.get("refusal"):
            part = {"type": "refusal", "refusal": message["refusal"]}
        header = {"type": "message", "id": f"msg_{number}", "role": "assistant"}
        yield {**header, "status": "completed", "content": [part]}
    for index, call in enumerate(calls_of(message)):
        yield {
            "type": "function_call",
            "id": f"fc_{number}_{index + 1}" if index else f"fc_{number}",
            "call_id": dig(call, "id"),
            "name": dig(call, "function", "name"),
            "arguments": dig(call, "function", "arguments"),
            "status": "completed",
        }


def error_from_chat(body: JSON, status: int) -> JSON:
    return body  # the two APIs share the shape of their errors


def events(body: JSON, request: JSON) -> Iterator[Any]:
    for number, (kind, fields) in enumerate(_events(body)):
        yield common.named_event(f"response.{kind}", sequence_number=number, **fields)


def _events(body: JSON) -> Iterator[tuple[str, JSON]]:
    opening: JSON = {**body, "status": "in_progress", "output": [], "usage": None}
    yield "created", {"response": opening}
    yield "in_progress", {"response": opening}
    for index, item in enumerate(objects(body["output"])):
        place = {"output_index": index, "item_id": item.get("id")}
        if kind_of(item) == "message":
            yield "output_item.added", {"output_index": index, "item": item | {"content": []}}
            yield from _text_events(item, place)
        elif kind_of(item) == "function_call" and isinstance(item.get("arguments"), str):
            yield "output_item.added", {"output_index": index, "item": item | {"arguments": ""}}
            for piece in pieces(item["arguments"]):
                yield "function_call_arguments.delta", {**place, "delta": piece}
            whole = {"name": item.get("name"), "arguments": item["arguments"]}
            yield "function_call_arguments.done", {**place, **whole}
        else:
            yield "output_item.added", {"output_index": index, "item": item}
        yield "output_item.done", {"output_index": index, "item": item}
    ending = body["status"] if body.get("status") in ("incomplete", "failed") else "completed"
    yield ending, {"response": body}


def _text_events(item: JSON, place: JSON) -> Iterator[tuple[str, JSON]]:
    for index, part in enumerate(objects(item.get("content"))):
        here = {**place, "content_index": index}
        if isinstance(part.get("text"), str):
            yield "content_part.added", {**here, "part": part | {"text": ""}}
            for piece in pieces(part["text"]):
                yield "output_text.delta", {**here, "delta": piece, "logprobs": []}
            yield "output_text.done", {**here, "text": part["text"], "logprobs": []}
        else:
            yield "content_part.added", {**here, "part": part}
        yield "content_part.done", {**here, "part": part}


def joined(events: list[JSON]) -> JSON | None:
    endings = ("response.completed", "response.incomplete", "response.failed")
    return next((event.get("response") for event in events if event.get("type") in endings), None)
