"""What the codecs share. A request can arrive in any shape, so nothing here trusts it."""

import hashlib
import json
import re
from typing import Any

from agent_tutor.model.wire import JSON, dig, objects


def plain_text(content: object) -> str:
    """Content is text, or a list of parts. A part that is no text, such as an image, is named."""
    if not isinstance(content, list):
        return "" if content is None else str(content)
    return "".join(_text_of_part(part) for part in objects(content))


def _text_of_part(part: JSON) -> str:
    return str(part.get("text", part.get("refusal", f"[{part.get('type')}]")))


def reasoning_of(message: JSON) -> str | None:
    """The thoughts in a Chat Completions message, if it has any."""
    found = (message.get(name) for name in ("reasoning_content", "reasoning"))
    return next((text for text in found if isinstance(text, str)), None)


def seal(text: str) -> str:
    """Stands for the signature or the encrypted text that a real server puts on thoughts."""
    return "scripted-" + hashlib.sha256(ascii(text).encode()).hexdigest()[:12]


def chat_call(id: Any, name: Any, arguments: Any) -> JSON:
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


def chat_tool(tool: JSON, schema: Any) -> JSON:
    function = {
        "name": tool["name"],
        "description": tool.get("description") or "",
        "parameters": schema or {},
    }
    return {"type": "function", "function": function}


def chat_request(request: Any, messages: list[JSON], tools: list[JSON], answer_form: Any) -> JSON:
    """`answer_form` is the request's demand for a JSON answer, such as {"type": "json_schema"}."""
    result = {"model": dig(request, "model"), "messages": messages}
    if tools:
        result["tools"] = tools
    if dig(request, "stream"):
        result["stream"] = True
    if dig(answer_form, "type") == "json_object":
        result["response_format"] = answer_form
    if dig(answer_form, "type") == "json_schema":
        schema = {name: value for name, value in answer_form.items() if name != "type"}
        result["response_format"] = {"type": "json_schema", "json_schema": schema}
    return result


def chat_response(body: JSON, message: JSON, finish_reason: Any, usage: JSON) -> JSON:
    return {
        "id": body.get("id"),
        "model": body.get("model"),
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": usage,
    }


def chat_usage(tokens_in: Any, tokens_out: Any, cached: Any) -> JSON:
    usage = {"prompt_tokens": tokens_in, "completion_tokens": tokens_out}
    return usage if cached is None else usage | {"prompt_tokens_details": {"cached_tokens": cached}}


def count(body: JSON, *keys: str) -> int:
    """One of the numbers under "usage", or 0."""
    value = dig(body, "usage", *keys)
    return value if isinstance(value, int) else 0


def named_event(kind: str, /, **fields: Any) -> str:
    """Anthropic's SDK silently skips an event that has no `event:` line."""
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def pieces(text: str) -> list[str]:
    return re.findall(r".{1,6}", text, re.DOTALL) or [""]
