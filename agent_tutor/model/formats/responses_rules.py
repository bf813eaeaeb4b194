"""What a Responses server refuses. Each objection completes the sentence "request 2 ...".

The quoted words are from users' reports of OpenAI's server.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from agent_tutor.language import _
from agent_tutor.model.formats.common import objects, says
from agent_tutor.model.formats.responses import (
    find_stored,
    history_of,
    is_from_the_model,
    kind_of,
    output_of,
)
from agent_tutor.model.rules import by
from agent_tutor.model.wire import JSON, dig

_ROLES = ("system", "developer", "user", "assistant")
# The first is Chat Completions'. The second is how model_dump() writes the field `async`.
_UNKNOWN_FIELDS = ("tool_calls", "async_")


def objections(request: Any, earlier: Sequence[JSON]) -> Iterator[str]:
    given = dig(request, "input")
    is_a_list = isinstance(given, list) and len(objects(given)) == len(given) > 0
    if not dig(request, "model") or not (isinstance(given, str) or is_a_list):
        yield by("OpenAI", _("is not a JSON object with a model, and text or items as its input"))
        return
    previous = request.get("previous_response_id")
    if previous and find_stored(previous, earlier) is None:
        yield by("OpenAI", _("points to response {id}, which is not stored").format(id=previous))
        return
    yield from _check_tools(request.get("tools") or [])
    items = history_of(request, earlier)
    for item in items:
        yield from _check_item(item)
    yield from _check_pairs(items)
    yield from _check_ids(items)
    for exchange in earlier:
        yield from _check_reasoning(items, output_of(exchange), request.get("store") is not False)


def _check_tools(tools: Any) -> Iterator[str]:
    def is_tool(tool: Any) -> bool:
        return bool(dig(tool, "name") if dig(tool, "type") == "function" else dig(tool, "type"))

    if not isinstance(tools, list) or not all(is_tool(tool) for tool in tools):
        objection = _("has tools that are not a list of {entry}; this API's tools are flat")
        yield by("OpenAI", objection.format(entry='{"type": "function", "name": ...}'))


def _check_item(item: JSON) -> Iterator[str]:
    for name in _UNKNOWN_FIELDS:
        if name in item:
            yield by("OpenAI", _('has an item with the unknown field "{name}"').format(name=name))
    kind = kind_of(item)
    if kind == "message" and item.get("role") not in _ROLES:
        objection = _("has a message whose role is not one of {roles}")
        yield by("OpenAI", objection.format(roles=", ".join(_ROLES)))
    needed: dict[str, Any] = {
        "message": {"content": str | list},
        "function_call": {"call_id": str, "name": str, "arguments": str},
        "function_call_output": {"call_id": str, "output": str | list},
    }
    for name, types in needed.get(str(kind), {}).items():
        if not isinstance(item.get(name), types):
            objection = _('has a {kind} item whose "{name}" is missing, or is not text')
            yield by("OpenAI", objection.format(kind=kind, name=name))


def _check_pairs(items: list[JSON]) -> Iterator[str]:
    """Each call has a result somewhere after it, and each result has a call before it."""
    called, answered = [], []
    for item in items:
        id = item.get("call_id")
        if kind_of(item) == "function_call":
            called.append(id)
        elif kind_of(item) == "function_call_output":
            answered.append(id)
            if id not in called:
                objection = _("answers call {id}, but no item before it has that call_id")
                words = f"No tool call found for function call output with call_id {id}."
                yield says("OpenAI", objection.format(id=id), words)
    for id in called:
        if id not in answered:
            words = f"No tool output found for function call {id}."
            yield says("OpenAI", _("has no result for call {id}").format(id=id), words)


def _check_ids(items: list[JSON]) -> Iterator[str]:
    ids = [item["id"] for item in items if item.get("id")]
    for id in ids:
        if ids.count(id) > 1:
            words = f"Duplicate item found with id {id}."
            yield says("OpenAI", _("has item {id} twice").format(id=id), words)


def _check_reasoning(items: list[JSON], output: list[JSON], stored: bool) -> Iterator[str]:
    """A reasoning item and the item after it go back together. `output` is an earlier reply's.

    A server knows its items by their ids, so a program that drops the ids may drop reasoning too.
    """
    if len(output) < 2 or kind_of(output[0]) != "reasoning":
        return
    id, next_id = output[0].get("id"), output[1].get("id")
    ids = [item.get("id") for item in items]
    if id not in ids:
        if next_id and next_id in ids:
            objection = _("has dropped the reasoning item {id}; send every output item back")
            words = (
                f"Item '{next_id}' of type '{kind_of(output[1])}' was provided "
                f"without its required 'reasoning' item: '{id}'."
            )
            yield says("OpenAI", objection.format(id=id), words)
        return
    index = ids.index(id)
    if index + 1 == len(items) or not is_from_the_model(items[index + 1]):
        objection = _("has the reasoning item {id} without the item that came after it")
        words = f"Item '{id}' of type 'reasoning' was provided without its required following item."
        yield says("OpenAI", objection.format(id=id), words)
    echoed = items[index].get("encrypted_content")
    if echoed != output[0].get("encrypted_content") and (echoed or not stored):
        objection = _("has dropped or changed encrypted_content in the reasoning item {id}")
        yield by("OpenAI", objection.format(id=id))
