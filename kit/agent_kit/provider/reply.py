"""Reading the model's reply. We keep every field that the server sent, except the null ones."""

import re
from typing import Any

from agent_kit.terminal import note

JSON = dict[str, Any]  # a JSON object, such as a message

DROPPED = "The server may have dropped old messages: give it a longer context, or use /clear."
# Some models, such as MiniMax or a local Qwen, start their text with <think>a thought</think>.
# If the reply was cut short, the closing tag is missing.
THOUGHT = re.compile(r"\A(\s*<think>.*?(</think>|\Z))+", re.DOTALL)

_MIN_BYTES_TO_JUDGE = 4000  # a token count for less text than this tells us little
_MAX_BYTES_PER_TOKEN = 10  # a token is seldom over five bytes, so this leaves a wide margin
_ENDS_OF_A_THOUGHT = ("\n", ".", "!", "?", "。", "！", "？", ">", "}", "]")


class NoAnswer(Exception):
    """The question ends here, without an answer."""


def fields(value: object) -> JSON:
    """The fields of a JSON object, except the null ones, which some providers refuse to take back.

    {"a": 1, "b": None} gives {"a": 1}. Anything that is not an object gives {}, so it is always
    safe to call .get() on the result.
    """
    if not isinstance(value, dict):
        return {}
    return {name: item for name, item in value.items() if item is not None}


def read_reply(response: object) -> JSON | None:
    """The assistant's message, response["choices"][0]["message"], or None if there is none."""
    choices = fields(response).get("choices")
    if not isinstance(choices, list) or not choices:
        return None
    choice = fields(choices[0])
    reply = fields(choice.get("message"))
    if not reply or choice.get("error"):
        return None
    if not isinstance(reply.get("content", ""), str | list):
        return None

    _report_ending(choice.get("finish_reason"), fields(fields(response).get("usage")))
    reply["role"] = "assistant"  # some servers leave it out
    if not reply.get("tool_calls"):
        reply.pop("tool_calls", None)  # vLLM sends [], which is refused when it comes back
    return reply


def _report_ending(finish_reason: object, usage: JSON) -> None:
    tokens_in = usage.get("prompt_tokens", "?")
    tokens_out = usage.get("completion_tokens", "?")
    note(f"[reply]  finish_reason={finish_reason}, tokens: {tokens_in} in, {tokens_out} out")
    if finish_reason in ("length", "content_filter"):
        note("[notice] The server cut this reply short, so it is incomplete.")


def check_count(messages: list[JSON], response: object) -> None:
    """Warn if the server counted far fewer tokens than we sent.

    Ollama truncates a history that does not fit the context window, and does not say so.
    """
    usage = fields(fields(response).get("usage"))
    tokens = usage.get("prompt_tokens")
    if not isinstance(tokens, int) or tokens <= 0:
        return  # this server does not count

    bytes_sent = 0
    for message in messages:
        bytes_sent += len(str(message.get("content")).encode(errors="replace"))
    if bytes_sent > _MIN_BYTES_TO_JUDGE and bytes_sent > tokens * _MAX_BYTES_PER_TOKEN:
        note(f"[notice] {bytes_sent} bytes were counted as {tokens} tokens. {DROPPED}")


def final_text(reply: JSON) -> str:
    """The answer for the user. Raises NoAnswer if the reply holds none."""
    if "tool_calls" in reply:
        raise NoAnswer("The model called a tool, but none was offered.")

    text = text_of(reply).strip()
    if not text:
        lines = ["The model's reply is empty of answer text."]
        for name, value in reply.items():  # a thought or a refusal may explain why
            if value and name != "role":
                lines.append(f"{name}: {value}")
        raise NoAnswer("\n".join(lines))

    # Without an opening tag we cannot be certain that this is a thought, so the user sees it too.
    thought = _unopened_thought(_content_of(reply))
    if thought:
        note(f"[think]  {thought}")
    return text


def text_of(reply: JSON) -> str:
    """The reply's text, without the thought that it may start with."""
    content = _content_of(reply)
    content = content.removeprefix(_unopened_thought(content))
    return THOUGHT.sub("", content)


def _content_of(reply: JSON) -> str:
    content = reply.get("content", "")
    if isinstance(content, str):
        return content
    # Mistral sends a list of parts: [{"type": "thinking", ...}, {"type": "text", "text": "Hi"}]
    text = ""
    for part in content:
        if fields(part).get("type") == "text":
            text += str(fields(part).get("text", ""))
    return text


def _unopened_thought(content: str) -> str:
    """The thought in "Let me see.</think>The answer", with its tag, or "" if there is none.

    Some servers put the opening <think> in the prompt, so the reply has only the closing tag.
    A sentence that mentions the tag, as in "It ends with </think> and goes on", is no thought.
    """
    before, tag, after = content.partition("</think>")
    if not tag or "<think>" in before:
        return ""

    inside_code = before.count("`") % 2 == 1 or before.count("~~~") % 2 == 1
    inside_block_quote = before.rpartition("\n")[2].startswith(">")
    if inside_code or inside_block_quote:
        return ""

    follows_a_sentence = before.endswith(_ENDS_OF_A_THOUGHT)
    ends_its_line = after.startswith(("\n", "\r\n")) and after.strip() != ""
    if follows_a_sentence or ends_its_line:
        return before + tag
    return ""
