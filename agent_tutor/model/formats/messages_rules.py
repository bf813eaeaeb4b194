"""What a Messages server refuses. Each objection completes the sentence "request 2 ...".

The quoted words are from Anthropic's docs, and from users' reports of its server.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from agent_tutor.language import _
from agent_tutor.model.formats.common import objects, says
from agent_tutor.model.formats.messages import blocks_of
from agent_tutor.model.rules import by
from agent_tutor.model.wire import JSON, dig

_ROLES = ("user", "assistant", "system")
# A whole reply has the first four, and a Chat Completions message has the last.
_NOT_IN_A_MESSAGE = ("id", "model", "stop_reason", "usage", "tool_calls")


def objections(request: Any, earlier: Sequence[JSON]) -> Iterator[str]:
    messages = dig(request, "messages")
    if not isinstance(messages, list) or not messages or not dig(request, "model"):
        yield by("Anthropic", _("is not a JSON object with a model and a list of messages"))
        return
    if any(dig(message, "role") not in _ROLES for message in messages):
        objection = _("has a message whose role is not one of {roles}")
        yield by("Anthropic", objection.format(roles=", ".join(_ROLES)))
        return
    yield from _check_options(request)
    for message in messages:
        yield from _check_message(message)
    yield from _check_results_are_together(messages)
    yield from _check_pairs(messages)
    if messages[-1]["role"] == "assistant":
        yield by("Anthropic", _("ends with an assistant message"))
    replies = [exchange["response"] for exchange in earlier]
    yield from _check_signatures(messages, replies)
    yield from _check_thinking_is_kept(messages, replies)


def _check_options(request: JSON) -> Iterator[str]:
    def is_tool(tool: Any) -> bool:
        is_built_in = dig(tool, "type") not in (None, "custom", "function")
        return bool(is_built_in or (dig(tool, "name") and dig(tool, "input_schema")))

    if not isinstance(request.get("max_tokens"), int):
        yield by("Anthropic", _("has no max_tokens"))
    tools = request.get("tools") or []
    if not isinstance(tools, list) or not all(is_tool(tool) for tool in tools):
        objection = _("has tools that are not a list of {entry}; this API's tools are flat")
        yield by("Anthropic", objection.format(entry='{"name": ..., "input_schema": ...}'))


def _check_message(message: JSON) -> Iterator[str]:
    for name in _NOT_IN_A_MESSAGE:
        if name in message:
            objection = _('has a message with the field "{name}"; send only role and content')
            yield by("Anthropic", objection.format(name=name))
    content = message.get("content")
    if not blocks_of(message) or (isinstance(content, list) and objects(content) != content):
        yield by("Anthropic", _("has a message whose content is neither text nor a list of blocks"))
    for block in blocks_of(message):
        yield from _check_block(block)


def _check_block(block: JSON) -> Iterator[str]:
    kind = block.get("type")
    if kind == "text" and not block.get("text"):
        yield by("Anthropic", _("has an empty text"))
    if kind == "tool_use" and not (block.get("id") and isinstance(block.get("input"), dict)):
        yield by("Anthropic", _("has a tool_use block without an id, or an object as its input"))
    if kind == "tool_result" and not isinstance(block.get("content", ""), str | list):
        yield by("Anthropic", _("has a tool_result block whose content is not text"))


def _check_results_are_together(messages: list[JSON]) -> Iterator[str]:
    """Anthropic's docs ask for this. Its own server joins such messages; DeepSeek's does not."""
    for first, second in itertools.pairwise(messages):
        if blocks_of(first, "tool_result") and blocks_of(second, "tool_result"):
            id = blocks_of(second, "tool_result")[0].get("tool_use_id")
            yield _no_result("DeepSeek", id)


def _no_result(provider: str, id: object) -> str:
    objection = _("has no result for call {id} in the next message, where all results belong")
    words = f"`tool_use` ids were found without `tool_result` blocks immediately after: {id}"
    return says(provider, objection.format(id=id), words)


def _check_pairs(messages: list[JSON]) -> Iterator[str]:
    """The next message opens with one result for each call."""
    seen: list[Any] = []
    waiting: list[Any] = []
    for message in [*messages, {"role": "user"}]:  # after the last message, nothing may wait
        yield from _check_results(message, waiting)
        waiting = [block.get("id") for block in blocks_of(message, "tool_use")]
        for id in waiting:
            if id in seen:
                objection = _("has two calls with the id {id}").format(id=id)
                yield says("Anthropic", objection, "`tool_use` ids must be unique")
            seen.append(id)


def _check_results(message: JSON, called: list[Any]) -> Iterator[str]:
    results = blocks_of(message, "tool_result")
    waiting = list(called)
    for block in results:
        id = block.get("tool_use_id")
        if id in waiting and message["role"] == "user":
            waiting.remove(id)
        else:
            objection = _("answers call {id}, but the message before it has no such call waiting")
            words = f"unexpected `tool_use_id` found in `tool_result` blocks: {id}"
            yield says("Anthropic", objection.format(id=id), words)
    for id in waiting:
        yield _no_result("Anthropic", id)
    if blocks_of(message)[: len(results)] != results:
        yield by("Anthropic", _("has text before a tool_result block; the results come first"))


def _thoughts(message: JSON) -> list[tuple[Any, Any]]:
    """The text and the signature of each thinking block. A redacted one has only its data."""
    blocks = blocks_of(message, "thinking", "redacted_thinking")
    return [(block.get("thinking"), block.get("signature", block.get("data"))) for block in blocks]


def _check_signatures(messages: list[JSON], replies: list[JSON]) -> Iterator[str]:
    """A block that is wholly new to us may come from a history that an earlier run has saved."""
    given = [thought for reply in replies for thought in _thoughts(reply)]
    for message in messages:
        for text, signature in _thoughts(message):
            known = any(text == ours[0] or signature == ours[1] for ours in given)
            if known and (text, signature) not in given:
                objection = _("has changed a thinking block, or its signature")
                yield says("Anthropic", objection, "Invalid `signature` in `thinking` block")


def _check_thinking_is_kept(messages: list[JSON], replies: list[JSON]) -> Iterator[str]:
    """While the model waits for results, its last message must keep its thinking blocks."""

    def call_ids(message: JSON) -> list[Any]:
        return [block.get("id") for block in blocks_of(message, "tool_use")]

    spoken = [message for message in messages if message["role"] == "assistant"]
    if not spoken or not call_ids(spoken[-1]):
        return
    originals = [reply for reply in replies if call_ids(reply) == call_ids(spoken[-1])]
    if originals and all(_thoughts(reply) != _thoughts(spoken[-1]) for reply in originals):
        yield by("Anthropic", _("has dropped a thinking block; send every block back as it came"))
