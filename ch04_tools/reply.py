"""Reading a reply. It stays as the server sent it, less the nulls."""

from typing import Any

from terminal import brief, note

JSON = dict[str, Any]


class NoAnswer(Exception):
    """The question ends here, without an answer."""


def fields(value: object) -> JSON:
    """A JSON object less its nulls, which some providers refuse to take back."""
    items = value.items() if isinstance(value, dict) else ()
    return {name: item for name, item in items if item is not None}


def read_reply(response: object) -> JSON | None:
    """The assistant's message, or None if the response holds no such thing."""
    choices = fields(response).get("choices")
    choice = fields(choices[0]) if choices and isinstance(choices, list) else {}
    reply = fields(choice.get("message"))
    if not reply or choice.get("error") or not isinstance(reply.get("content", ""), str | list):
        return None
    usage = fields(fields(response).get("usage"))
    tokens = f"{usage.get('prompt_tokens', '?')} in, {usage.get('completion_tokens', '?')} out"
    note(f"[reply]  finish_reason={choice.get('finish_reason')}, tokens: {tokens}")
    reply["role"] = "assistant"
    if not reply.get("tool_calls"):
        reply.pop("tool_calls", None)  # vLLM sends [], which is refused when it comes back
    return reply


def text_of(reply: JSON) -> str:
    content = reply.get("content", "")
    if isinstance(content, str):
        return content
    parts = map(fields, content)  # Mistral sends a list of thinking and text parts
    return "".join(str(part.get("text", "")) for part in parts if part.get("type") == "text")


def final_text(reply: JSON) -> str:
    text = text_of(reply).strip()
    if "tool_calls" in reply:
        raise NoAnswer("The model called a tool, but none was offered.")
    if not text:
        raise NoAnswer(f"The model's reply is empty: {brief(str(reply))}")
    return text
