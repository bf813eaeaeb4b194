"""The checks of table.py, in its order. Each gives the culprits, or whether there are any."""

import json
import re
from collections import Counter
from itertools import pairwise
from typing import Any

from agent_tutor.model.formats.messages import blocks_of
from agent_tutor.model.formats.responses import is_from_the_model, is_stored_as, kind_of, output_of
from agent_tutor.model.rules.request import Request
from agent_tutor.model.wire import JSON, calls_of, dig, dump, is_json_object, objects, text_of

_ROLES = {
    "chat": ("system", "developer", "user", "assistant", "tool", "function"),
    "responses": ("system", "developer", "user", "assistant"),
    "messages": ("system", "user", "assistant"),
}
_TOOL_SHAPES = {
    "chat": '{"type": "function", "function": {"name": ...}}',
    "responses": '{"type": "function", "name": ...}',
    "messages": '{"name": ..., "input_schema": ...}',
}
_RESULT_PARTS = {
    "chat": ("text", "image_url"),
    "responses": ("input_text", "input_image", "input_file"),
    "messages": ("text", "image", "document", "search_result", "tool_reference", "browser_state"),
}
_ITEM_FIELDS: dict[str, dict[str, Any]] = {
    "message": {"content": str | list},
    "function_call": {"call_id": str, "name": str, "arguments": str},
    "function_call_output": {"call_id": str, "output": str | list},
}
_NEW_CLAUDE = re.compile(r"claude-[a-z]+-(4-[6-9]|[5-9])\b")


def repeated(values: list[Any]) -> list[str]:
    return [value for value, count in Counter(map(str, values)).items() if count > 1]


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


# The outline of a request


def has_no_messages(request: Request) -> bool:
    messages = request.get("messages")
    return not (request.get("model") and messages and _is_list_of_objects(messages))


def has_no_input(request: Request) -> bool:
    given = request.get("input")
    has_input = isinstance(given, str) or (given and _is_list_of_objects(given))
    return not (request.get("model") and has_input)


def responses_not_stored(request: Request) -> list[Any]:
    id = request.get("previous_response_id")
    return [id] if id and not any(is_stored_as(id, each) for each in request.earlier) else []


def unknown_roles(request: Request) -> list[str]:
    messages = request.of_kind("message") if request.format == "responses" else request.items
    roles = [message.get("role") for message in messages]
    return [dump(role) for role in roles if role not in _ROLES[request.format]]


def null_fields(request: Request) -> list[str]:
    places = [("tool_choice", [request.body]), ("function_call", request.items)]
    places.append(("description", request.tools))
    return [name for name, owners in places if any(each.get(name, "") is None for each in owners)]


# Tools


def malformed_tools(request: Request) -> list[str]:
    def is_tool(tool: JSON) -> bool:
        kind = tool.get("type")
        if request.format == "chat":
            return kind in ("function", "custom") and bool(dig(tool, kind, "name"))
        if request.format == "responses":
            return bool(tool.get("name") if kind == "function" else kind)
        is_built_in = kind not in (None, "custom", "function")
        return is_built_in or bool(tool.get("name") and tool.get("input_schema"))

    tools = request.get("tools")
    if tools is None or (_is_list_of_objects(tools) and all(map(is_tool, tools))):
        return []
    return [_TOOL_SHAPES[request.format]]


def bad_names(request: Request, longest: int) -> list[str]:
    """Among the tools, and among the calls in the history."""
    called = [dig(call, "function", "name") or dig(call, "name") for call in request.calls]
    names = dict.fromkeys(str(name) for name in request.tool_names + called if name)
    return [dump(name) for name in names if not re.fullmatch(f"[A-Za-z0-9_-]{{1,{longest}}}", name)]


def loose_strict_schemas(request: Request) -> list[Any]:
    formats = [request.get("response_format", "json_schema"), request.get("text", "format")]
    return [
        each.get("name")
        for each in request.tools + objects(formats)
        if each.get("strict") and _is_loose(each.get("parameters") or each.get("schema"))
    ]


def _is_loose(schema: object) -> bool:
    if not isinstance(schema, dict):
        return False
    inner = [schema.get("items"), *objects(schema.get("anyOf"))]
    for key in ("properties", "$defs", "definitions"):
        if isinstance(schema.get(key), dict):
            inner += schema[key].values()
    if schema.get("type") == "object" or "properties" in schema:
        fields, required = schema.get("properties", {}), schema.get("required", [])
        if not isinstance(fields, dict) or not isinstance(required, list):
            return True
        if schema.get("additionalProperties") is not False:
            return True
        if any(name not in required for name in fields):
            return True
    return any(map(_is_loose, inner))


# tool_choice and response_format


def has_options_without_tools(request: Request) -> bool:
    options = [request.get("tool_choice"), request.get("parallel_tool_calls")]
    return not request.tools and options != [None, None]


def unknown_choices(request: Request) -> list[str]:
    choice = request.get("tool_choice")
    if dig(choice, "type") == "function":
        name = dig(choice, "function", "name") if request.format == "chat" else choice.get("name")
        is_known = name in request.tool_names
    else:
        is_known = choice in (None, "auto", "none", "required") or bool(dig(choice, "type"))
    return [] if is_known else [dump(choice)]


def forces_a_call(request: Request) -> bool:
    choice = request.get("tool_choice")
    return bool(choice == "required" or dig(choice, "type") == "function")


def forces_a_call_with_thinking_left_on(request: Request) -> bool:
    return forces_a_call(request) and request.get("thinking", "type") != "disabled"


def lacks_its_json_schema(request: Request) -> bool:
    form = request.get("response_format")
    return dig(form, "type") == "json_schema" and not form.get("json_schema")


def never_says_json(request: Request) -> bool:
    if request.get("response_format", "type") != "json_object":
        return False
    return not any("json" in text_of(message).lower() for message in request.items)


# What a message holds


def has_empty_tool_calls(request: Request) -> bool:
    return any(each.get("tool_calls") is not None and not calls_of(each) for each in request.items)


def _has_more_than_text(message: JSON) -> bool:
    return any(message.get(name) for name in ("tool_calls", "function_call", "refusal", "audio"))


def roles_without_text(request: Request) -> list[str]:
    def has_text(message: JSON) -> bool:
        if message.get("content") is None:
            return _has_more_than_text(message) or message["role"] == "function"
        return isinstance(message["content"], str | list)

    return [message["role"] for message in request.items if not has_text(message)]


def missing_item_fields(request: Request) -> list[tuple[str, str]]:
    return [
        (kind_of(item), name)
        for item in request.items
        for name, types in _ITEM_FIELDS.get(str(kind_of(item)), {}).items()
        if not isinstance(item.get(name), types)
    ]


def unknown_item_fields(request: Request) -> list[str]:
    """The first is Chat Completions'. model_dump() writes the other two."""
    places = [("tool_calls", request.items), ("async_", request.items)]
    places.append(("status", request.of_kind("reasoning")))
    return [name for name, items in places if any(name in item for item in items)]


def unknown_message_fields(request: Request) -> list[str]:
    """A whole reply has the first four, and a Chat Completions message has the last."""
    names = ("id", "model", "stop_reason", "usage", "tool_calls")
    return [name for name in names if any(name in message for message in request.items)]


def has_no_blocks(request: Request) -> bool:
    contents = [message.get("content") for message in request.items]
    return not all(isinstance(each, str) or _is_list_of_objects(each) for each in contents)


def has_blank_text(request: Request) -> bool:
    """An assistant message may be wholly empty."""
    for message in request.items:
        if not message["content"]:
            if message["role"] != "assistant":
                return True
        elif any(not str(block.get("text") or "").strip() for block in blocks_of(message, "text")):
            return True
    return False


def has_an_empty_reply(request: Request) -> bool:
    replies = [message for message in request.items if message["role"] == "assistant"]
    return any(not reply.get("content") and not calls_of(reply) for reply in replies)


# Calls and their results


def malformed_calls(request: Request) -> list[Any]:
    def is_call(call: Any) -> bool:
        kind = dig(call, "type")
        if kind not in ("function", "custom") or not isinstance(call.get("id"), str):
            return False
        arguments = dig(call, kind, "arguments" if kind == "function" else "input")
        return bool(dig(call, kind, "name")) and isinstance(arguments, str)

    return [dig(call, "id") for call in request.calls if not is_call(call)]


def has_malformed_tool_use(request: Request) -> bool:
    blocks = request.blocks("tool_use")
    return not all(block.get("id") and isinstance(block.get("input"), dict) for block in blocks)


def calls_with_broken_json(request: Request) -> list[str]:
    calls = [call for call in request.calls if call["type"] == "function"]
    return [call["id"] for call in calls if not is_json_object(call["function"]["arguments"])]


def unusable_ids(request: Request) -> list[str]:
    """Within one message."""
    groups = [[call["id"] for call in calls_of(message)] for message in request.items]
    return [id for ids in groups for id in ids if not id or ids.count(id) > 1]


def results_sent_apart(request: Request) -> list[Any]:
    results = [blocks_of(message, "tool_result") for message in request.items]
    return [second[0]["tool_use_id"] for first, second in pairwise(results) if first and second]


def has_text_before_results(request: Request) -> bool:
    return any(
        first.get("type") != "tool_result" and second.get("type") == "tool_result"
        for turn in request.turns
        for first, second in pairwise(turn["content"])
    )


def results_that_are_data(request: Request) -> list[Any]:
    def is_parts(content: object) -> bool:
        known = _RESULT_PARTS[request.format]
        return isinstance(content, list) and all(dig(part, "type") in known for part in content)

    return [id for id, each in request.results if not isinstance(each, str) and not is_parts(each)]


def results_with_images(request: Request) -> list[Any]:
    return [
        id
        for id, content in request.results
        if any(part["type"] == "image_url" for part in objects(content))
    ]


def errors_without_text(request: Request) -> list[Any]:
    errors = [block for block in request.blocks("tool_result") if block.get("is_error")]
    return [block["tool_use_id"] for block in errors if not block.get("content")]


def has_user_after_result(request: Request) -> bool:
    return ("tool", "user") in pairwise(request.roles)


def prefills_a_new_claude(request: Request) -> bool:
    is_new = request.provider == "all" or _NEW_CLAUDE.search(str(request.get("model")))
    was_paused = dig(request.earlier, -1, "response", "stop_reason") == "pause_turn"
    return bool(is_new) and request.roles[-1] == "assistant" and not was_paused


# Reasoning that must come back. A history that an earlier run saved is not held to our replies.


def _came_back(echoed: object, sent: object) -> bool:
    """Unchanged, unless what was sent cannot travel as JSON in UTF-8, and had to be repaired."""
    if sent is None or echoed == sent:
        return True
    try:
        json.dumps(sent, ensure_ascii=False, allow_nan=False).encode()
    except ValueError:
        return echoed is not None
    return False


def dropped(request: Request, name: str) -> bool:
    return not all(
        any(_came_back(message.get(name), original.get(name)) for original in originals)
        for message, originals in request.echoes
    )


def dropped_other_reasoning(request: Request) -> bool:
    if not request.tools and request.provider != "all":
        return False
    return dropped(request, "reasoning") or dropped(request, "reasoning_details")


def dropped_signatures(request: Request) -> list[str]:
    return [
        call["id"]
        for message, originals in request.echoes
        for index, call in enumerate(calls_of(message))
        if not any(
            _came_back(call.get("extra_content"), dig(each, "tool_calls", index, "extra_content"))
            for each in originals
        )
    ]


def _reasoning_given(request: Request) -> dict[str, tuple[JSON, JSON]]:
    """By its id, each reasoning item that we sent, with the item that followed it."""
    outputs = [output_of(exchange) for exchange in request.earlier]
    return {
        str(output[0].get("id")): (output[0], output[1])
        for output in outputs
        if len(output) > 1 and kind_of(output[0]) == "reasoning"
    }


def dropped_reasoning_items(request: Request) -> list[tuple[Any, ...]]:
    """A server knows its items by their ids, so a program that drops the ids may drop these too."""
    ids = {str(item["id"]) for item in request.items if item.get("id")}
    return [
        (id, following["id"], kind_of(following))
        for id, (_, following) in _reasoning_given(request).items()
        if id not in ids and str(following.get("id")) in ids
    ]


def lonely_reasoning_items(request: Request) -> list[str]:
    given = _reasoning_given(request)
    return [
        item["id"]
        for item, following in pairwise([*request.items, {}])
        if str(item.get("id", "")) in given and not is_from_the_model(following)
    ]


def changed_reasoning_items(request: Request) -> list[str]:
    """A server that has stored the item needs only its id."""
    given, is_stored = _reasoning_given(request), request.get("store") is not False
    return [
        item["id"]
        for item in request.items
        if (sent := given.get(str(item.get("id", ""))))
        and item.get("encrypted_content") != sent[0].get("encrypted_content")
        and (item.get("encrypted_content") or not is_stored)
    ]


def _thoughts(message: JSON) -> list[tuple[str, str]]:
    """The text and the signature of each thinking block. A redacted one has only its data."""
    return [
        (str(block.get("thinking")), str(block.get("signature") or block.get("data") or ""))
        for block in blocks_of(message, "thinking", "redacted_thinking")
    ]


def has_changed_thinking(request: Request) -> bool:
    given = {each for exchange in request.earlier for each in _thoughts(exchange["response"])}
    texts, signatures = {text for text, _ in given}, {signature for _, signature in given}
    return any(
        not signature or text in texts or signature in signatures
        for message in request.items
        for text, signature in _thoughts(message)
        if (text, signature) not in given
    )


def has_dropped_thinking(request: Request) -> bool:
    """While the model waits for results, its last turn must keep its thinking blocks."""

    def call_ids(message: JSON) -> list[Any]:
        return [block.get("id") for block in blocks_of(message, "tool_use")]

    last = next((turn for turn in reversed(request.turns) if turn["role"] == "assistant"), {})
    replies = [exchange["response"] for exchange in request.earlier]
    originals = [reply for reply in replies if call_ids(last) and call_ids(reply) == call_ids(last)]
    kept = set(_thoughts(last))
    return bool(originals) and not any(kept >= set(_thoughts(reply)) for reply in originals)
