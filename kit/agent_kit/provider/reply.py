"""Reading the model's reply. We keep every field that the server sent, except the null ones."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from agent_kit.events import Reporter, brief
from agent_kit.provider.advice import advise
from agent_kit.tools.table import JSON

# Some models, such as MiniMax or a local Qwen, start their text with <think>a thought</think>.
# If the reply was cut short, the closing tag is missing.
THOUGHT = re.compile(r"\A(\s*<think>.*?(</think>|\Z))+", re.DOTALL)

# The values of finish_reason which say that the model did not get to its end. The first two are
# OpenAI's, and other providers have added the rest.
_CUT_SHORT = (
    "length",
    "content_filter",
    "error",
    "abort",
    "sensitive",
    "network_error",
    "model_length",
    "model_context_window_exceeded",
    "insufficient_system_resource",
)
_DROPPED = (
    "The server may have dropped old messages. Give it a longer context, "
    "or type /clear (in Python, use a new Session)."
)
_MAX_ERROR_LENGTH = 800  # characters of a server's error that are shown
_MIN_BYTES_TO_JUDGE = 4000  # a token count for less text than this tells us little
_MAX_BYTES_PER_TOKEN = 10  # a token is seldom over five bytes, so this leaves a wide margin
_ENDS_OF_A_THOUGHT = ("\n", ".", "!", "?", "。", "！", "？", ">", "}", "]")


class NoAnswer(Exception):
    """The question ends without an answer. `done` lists the calls that had already run."""

    def __init__(self, reason: str, done: Sequence[str] = ()) -> None:
        super().__init__(reason)
        self.reason = reason
        self.done = list(done)

    def __str__(self) -> str:
        if not self.done:
            return self.reason
        return f"{self.reason}\n{list_of_calls(self.done)}"


def list_of_calls(done: list[str]) -> str:
    lines = ["These calls were already carried out, and are not undone:"]
    lines += [f"  {call}" for call in done]
    lines.append("If you ask again in a new session, the model may repeat them.")
    return "\n".join(lines)


@dataclass
class Reply:
    """The assistant's message, and what the response says about it."""

    message: JSON
    finish_reason: object
    tokens_in: int
    tokens_out: int
    tokens_cached: int

    @property
    def calls(self) -> list[JSON]:
        return list(self.message.get("tool_calls", []))

    @property
    def text(self) -> str:
        """The text, without the thought that it may start with."""
        content = content_of(self.message)
        content = content.removeprefix(_unopened_thought(content))
        text = THOUGHT.sub("", content).strip()
        return text.encode(errors="replace").decode()  # half of an emoji becomes "?"

    @property
    def was_cut(self) -> bool:
        return self.finish_reason in _CUT_SHORT


def fields(value: object) -> JSON:
    """The fields of a JSON object, except the null ones, which some providers refuse to take back.

    {"a": 1, "b": None} gives {"a": 1}. Anything that is not an object gives {}, so it is always
    safe to call .get() on the result.
    """
    if not isinstance(value, dict):
        return {}
    return {name: item for name, item in value.items() if item is not None}


def first_choice(response: object) -> JSON:
    """response["choices"][0], or {} if there is none."""
    choices = fields(response).get("choices")
    if not isinstance(choices, list) or not choices:
        return {}
    return fields(choices[0])


def read_reply(exchange: JSON, url: str, reporter: Reporter) -> Reply:
    """The reply in what Model.chat() returned. Raises NoAnswer, with advice, if there is none."""
    response = exchange["response"]
    status = exchange.get("status", 200)
    choice = first_choice(response)
    message = fields(choice.get("message"))
    usable = message and isinstance(message.get("content", ""), str | list)
    if status != 200 or choice.get("error") or not usable:
        reporter.tell("reply", f"HTTP {status}, and no usable reply", response)
        raise NoAnswer(_explain(status, choice.get("error") or response, url, reporter))

    message["role"] = "assistant"  # some servers leave it out
    if not message.get("tool_calls"):
        message.pop("tool_calls", None)  # vLLM sends [], which is refused when it comes back
    usage = fields(response.get("usage") or choice.get("usage"))  # Kimi has used the second place
    reply = Reply(
        message,
        choice.get("finish_reason"),
        tokens_in=_count(usage, "prompt_tokens"),
        tokens_out=_count(usage, "completion_tokens"),
        tokens_cached=_cached_tokens(usage),
    )
    tokens = f"{reply.tokens_in or '?'} in, {reply.tokens_out or '?'} out"
    reporter.tell("reply", f"finish_reason={reply.finish_reason}, tokens: {tokens}", response)
    if reply.was_cut and "tool_calls" in message:
        reporter.tell("notice", "The server cut this reply short, so it is incomplete.")
    _check_count(exchange["request"]["messages"], reply.tokens_in, reporter)
    return reply


def _explain(status: int, body: object, url: str, reporter: Reporter) -> str:
    text = reporter.secrets.hide(json.dumps(body, ensure_ascii=False))
    cause = brief(text, _MAX_ERROR_LENGTH)
    advice = advise(f"HTTP {status}: {cause}")
    return f"{url} sent no usable reply (HTTP {status}): {cause}\n{advice}"


def _count(usage: JSON, name: str) -> int:
    count = usage.get(name)
    return count if isinstance(count, int) and count > 0 else 0


def _cached_tokens(usage: JSON) -> int:
    standard = _count(fields(usage.get("prompt_tokens_details")), "cached_tokens")
    return standard or _count(usage, "prompt_cache_hit_tokens")  # the second is DeepSeek's name


def _check_count(messages: list[JSON], tokens: int, reporter: Reporter) -> None:
    """Warn if the server counted far fewer tokens than we sent.

    Ollama truncates a history that does not fit the context window, and does not say so.
    """
    if not tokens:
        return  # this server does not count
    bytes_sent = 0
    for message in messages:
        bytes_sent += len(str(message.get("content")).encode(errors="replace"))
    if bytes_sent > _MIN_BYTES_TO_JUDGE and bytes_sent > tokens * _MAX_BYTES_PER_TOKEN:
        reporter.tell("notice", f"{bytes_sent} bytes were counted as {tokens} tokens. {_DROPPED}")


def final_text(reply: Reply, reporter: Reporter) -> str:
    """The answer for the user. Raises NoAnswer if the reply holds none, or only a part of one."""
    lines = []
    if reply.was_cut:
        lines.append(f"The server cut this reply short (finish_reason={reply.finish_reason}).")
    if reply.finish_reason == "length":
        lines.append("Ask for less, raise max_tokens in OPENAI_EXTRA_BODY, or use a new session.")
    if not reply.text:
        lines.append("The model's reply is empty of answer text.")
    if lines:
        for name, value in reply.message.items():  # a thought or a refusal may explain why
            if value and name != "role":
                lines.append(f"{name}: {value}")
        raise NoAnswer("\n".join(lines))

    # Without an opening tag we cannot be certain that this is a thought, so the user sees it too.
    thought = _unopened_thought(content_of(reply.message))
    if thought:
        reporter.tell("think", thought)
    return reply.text


def content_of(message: JSON) -> str:
    content = message.get("content", "")
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        return ""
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
