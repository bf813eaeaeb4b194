"""Tool calls as servers really send them, repaired so that we can run them and send them back.

A well-formed call looks like this. Note that `arguments` is a string that holds JSON.

    {"id": "k7Qz3", "type": "function",
     "function": {"name": "read_file", "arguments": '{"path": "a.txt"}'}}
"""

import json
import re
import secrets

from agent_kit.provider.advice import PARSER
from agent_kit.provider.markup import has_call
from agent_kit.provider.reply import NoAnswer, Reply, fields
from agent_kit.tools.table import JSON, Malformed

_ID_LENGTH = 9  # Mistral takes only ids of 9 letters and digits
_NAME_LENGTH = 64  # the longest name that providers take
_EXCERPT_LENGTH = 60  # characters of bad arguments that an error quotes


def repair(reply: Reply, tool_names: list[str]) -> None:
    """Give each call in the reply a unique id, a name, and its arguments as a string.

    Every other field is kept. Raises NoAnswer if a call came as text.
    """
    entries = reply.message.get("tool_calls")
    if entries is None and not has_call(reply.text, tool_names):
        return
    if not isinstance(entries, list):
        raise NoAnswer(f"The call came as text, so it was not run:\n{reply.text}\n{PARSER}")

    calls: dict[str, JSON] = {}  # by their ids
    for entry in entries:
        call = fields(entry)
        call_id = call.get("id")
        if not isinstance(call_id, str) or not call_id.isprintable() or call_id in ("", *calls):
            call_id = secrets.token_hex()[:_ID_LENGTH]
        function = _repair_function(fields(call.get("function")), reply.was_cut)
        calls[call_id] = {**call, "id": call_id, "type": "function", "function": function}
    reply.message["tool_calls"] = list(calls.values())


def _repair_function(function: JSON, was_cut: bool) -> JSON:
    name = str(function.get("name") or "").strip()
    arguments = function.get("arguments")
    if not arguments:
        # This means "no arguments", unless the reply was cut before they began. Then we leave
        # them invalid, so that the call does not run.
        arguments = "" if was_cut else "{}"
    elif not isinstance(arguments, str):  # llama.cpp has sent an object here
        arguments = json.dumps(arguments, ensure_ascii=False)
    # No tool is called "unnamed", so the model gets an error.
    return {**function, "name": name or "unnamed", "arguments": arguments}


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


def echo(message: JSON) -> JSON:
    """A message with calls, as it goes into the history to be sent with every later request.

    It keeps all its fields, because providers check some that we never read.
    """
    calls = [_sendable(call) for call in message["tool_calls"]]
    return {**message, "tool_calls": calls}


def _sendable(call: JSON) -> JSON:
    """The call, without a name or arguments that would make every later request fail."""
    function = dict(call["function"])
    # Models invent names such as multi_tool_use.parallel, and providers refuse the dot.
    function["name"] = re.sub(r"[^A-Za-z0-9_-]", "_", function["name"])[:_NAME_LENGTH]
    try:
        parse(function["arguments"])
    except Malformed:
        function["arguments"] = "{}"
    return {**call, "function": function}
