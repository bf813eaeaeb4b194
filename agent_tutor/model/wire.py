"""Picking values out of Chat Completions JSON, which can arrive in any shape."""

import json
from typing import Any

JSON = dict[str, Any]


def dig(value: Any, *keys: str | int) -> Any:
    """value[key][key]..., or None where there is no such thing."""
    try:
        for key in keys:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value


def reply_of(response: object) -> JSON:
    message = dig(response, "choices", 0, "message")
    return message if isinstance(message, dict) else {}


def calls_of(message: object) -> list[Any]:
    calls = dig(message, "tool_calls")
    return calls if isinstance(calls, list) else []


def text_of(message: object) -> str:
    content = dig(message, "content")
    if isinstance(content, list):
        return "".join(str(dig(part, "text") or "") for part in content)
    return "" if content is None else str(content)


def identity(message: object) -> str:
    """What tells one assistant message from another, wherever it stands in a history."""
    return dump([text_of(message).strip(), [dig(call, "id") for call in calls_of(message)]])


def tool_names(request: JSON) -> list[str]:
    tools = request.get("tools")
    return [str(dig(tool, "function", "name")) for tool in tools] if isinstance(tools, list) else []


def news(request: JSON) -> list[JSON]:
    """The messages that have been added since the model last spoke."""
    messages: list[JSON] = request["messages"]
    spoke = [i for i, message in enumerate(messages) if message.get("role") == "assistant"]
    return messages[spoke[-1] + 1 :] if spoke else messages


def parse_or_keep(text: Any) -> Any:
    try:
        return json.loads(text)
    except (ValueError, TypeError, RecursionError):
        return text


def dump(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)
