"""Tool calls as servers really send them, repaired so that we can run them and send them back.

A well-formed call looks like this. Note that `arguments` is a string that holds JSON.

    {"id": "k7Qz3", "type": "function",
     "function": {"name": "read_file", "arguments": '{"path": "a.txt"}'}}
"""

import json
import secrets

from agent_kit.compat import BARE, MARKUP, NAMED, NO_SENTENCE, QUOTED, TAG  # noqa: F401 (see compat.py)
from agent_kit.provider.advice import PARSER
from agent_kit.provider.markup import has_call
from agent_kit.provider.reply import JSON, NoAnswer, fields, text_of
from agent_kit.terminal import note
from agent_kit.tools.errors import Malformed

_ID_LENGTH = 9  # Mistral takes only ids of 9 letters and digits
_EXCERPT_LENGTH = 60  # characters of bad arguments that an error quotes


def repair(reply: JSON, tools: list[JSON] | None = None) -> JSON:
    """Normalise the reply's calls: each gets a unique id, a name, and arguments as a string.

    Every other field is kept. Raises NoAnswer if a call to one of `tools` came as text.
    """
    if not wants_a_tool(reply, tools):
        return reply
    text = text_of(reply).strip()
    if text:
        note(f"[text]   {text}")
    if not isinstance(reply.get("tool_calls"), list):
        raise NoAnswer(f"The call came as text, so it was not run.\n{PARSER}")

    calls: list[JSON] = []
    for call in reply["tool_calls"]:
        used_ids = [earlier["id"] for earlier in calls]
        calls.append(_repair_call(fields(call), used_ids))
    return {**reply, "tool_calls": calls}


def _repair_call(call: JSON, used_ids: list[str]) -> JSON:
    call_id = call.get("id")
    if not isinstance(call_id, str) or call_id == "" or call_id in used_ids:
        call_id = secrets.token_hex()[:_ID_LENGTH]

    function = fields(call.get("function"))
    name = str(function.get("name") or "").strip()
    function["name"] = name or "unnamed"  # no tool has this name, so the model gets an error

    arguments = function.get("arguments") or {}
    if not isinstance(arguments, str):  # llama.cpp has sent an object here
        function["arguments"] = json.dumps(arguments, ensure_ascii=False)

    return {**call, "id": call_id, "type": "function", "function": function}


def wants_a_tool(reply: JSON, tools: list[JSON] | None = None) -> bool:
    """Does the reply call a tool, either in `tool_calls` or as markup in its text?

    Pass `tools`, the list that the request had. Without it, markup with any name counts.
    """
    if "tool_calls" in reply:
        return True
    if tools is None:
        return has_call(text_of(reply), tool_names=None)
    tool_names = [tool["function"]["name"] for tool in tools]
    return has_call(text_of(reply), tool_names)


def parse(text: str) -> JSON:
    """A call's arguments as a dict. Raises Malformed unless they are a valid JSON object."""
    try:
        arguments = json.loads(text)
        # json.loads() accepts NaN and half of an emoji, but files and providers do not.
        # This line raises a ValueError for either.
        json.dumps(arguments, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError) as error:
        ending = text[-_EXCERPT_LENGTH:]
        raise Malformed(
            f"The arguments are not valid JSON ({error}). They end in {ending!r}. "
            "Send the call again, shorter if it was cut off."
        ) from error
    if not isinstance(arguments, dict):
        start = text[:_EXCERPT_LENGTH]
        raise Malformed(f"The arguments must be a JSON object, not {start!r}. Try again.")
    return arguments


def echo(reply: JSON) -> JSON:
    """The reply as it goes into the history, to be sent back with every later request.

    It keeps all its fields, because providers check some that we never read.
    """
    if "tool_calls" not in reply:
        return reply
    calls = [sendable(call) for call in reply["tool_calls"]]
    return {**reply, "tool_calls": calls}


def sendable(call: JSON) -> JSON:
    """The call, with "{}" in place of broken arguments, which would fail every later request."""
    try:
        parse(call["function"]["arguments"])
    except Malformed:
        function = {**call["function"], "arguments": "{}"}
        return {**call, "function": function}
    return call


def mend(reply: JSON) -> JSON:
    """Another name for repair(), kept for programs written for an earlier release."""
    return repair(reply)
