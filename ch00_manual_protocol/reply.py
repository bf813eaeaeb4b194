"""Reading a reply. It stays as the server sent it, less the nulls."""

import re
from typing import Any

from terminal import note

JSON = dict[str, Any]
DROPPED = "The server may have dropped old messages: give it a longer context, or use /clear."
THOUGHT = re.compile(r"\A(\s*<think>.*?(</think>|\Z))+", re.DOTALL)  # MiniMax, and a local Qwen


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
    if choice.get("finish_reason") in ("length", "content_filter"):
        note("[notice] The server cut this reply short, so it is incomplete.")
    reply["role"] = "assistant"
    if not reply.get("tool_calls"):
        reply.pop("tool_calls", None)  # vLLM sends [], which is refused when it comes back
    return reply


def check_count(messages: list[JSON], response: object) -> None:
    """Ollama drops what does not fit, and says nothing. A token is seldom over five bytes."""
    sent = sum(len(str(message.get("content")).encode(errors="replace")) for message in messages)
    counted = fields(fields(response).get("usage")).get("prompt_tokens")
    if sent > 4000 and isinstance(counted, int) and 0 < counted < sent / 10:
        note(f"[notice] {sent} bytes were counted as {counted} tokens. {DROPPED}")


def text_of(reply: JSON) -> str:
    content = reply.get("content", "")
    if not isinstance(content, str):
        parts = map(fields, content)  # Mistral sends a list of thinking and text parts
        content = "".join(str(part.get("text", "")) for part in parts if part.get("type") == "text")
    return THOUGHT.sub("", content)


def final_text(reply: JSON) -> str:
    text = text_of(reply).strip()
    if "tool_calls" in reply:
        raise NoAnswer("The model called a tool, but none was offered.")
    if not text:
        rest = [f"\n{name}: {value}" for name, value in reply.items() if value and name != "role"]
        raise NoAnswer(f"The model's reply is empty of answer text.{''.join(rest)}")
    return text
