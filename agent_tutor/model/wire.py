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


def objects(value: object) -> list[JSON]:
    """The JSON objects in a list. Anything else has none."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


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


def functions_of(request: JSON) -> list[JSON]:
    """The name, description and parameters of each function among the request's tools."""
    return objects([tool.get("function") for tool in objects(request.get("tools"))])


def tool_names(request: JSON) -> list[str]:
    return [str(function.get("name")) for function in functions_of(request)]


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


def is_json_object(text: object) -> bool:
    try:
        # int() refuses NaN and Infinity, which Python's parser would let through.
        return isinstance(text, str) and isinstance(json.loads(text, parse_constant=int), dict)
    except (ValueError, RecursionError):
        return False


def dump(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)


class Pool:
    """Every request repeats the history before it. This keeps each message, and each tool, once."""

    def __init__(self) -> None:
        self._seen: dict[str, Any] = {}

    def share(self, request: Any) -> Any:
        """An equal request, made of the objects that earlier ones hold."""
        if not isinstance(request, dict):
            return request
        return {
            name: list(map(self._once, value)) if isinstance(value, list) else self._once(value)
            for name, value in request.items()
        }

    def _once(self, value: Any) -> Any:
        return self._seen.setdefault(repr(value), value)
