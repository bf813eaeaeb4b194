"""Tool calls as servers really send them, made fit to run and to send back."""

import json
import re
import secrets

from advice import PARSER
from errors import Malformed
from reply import JSON, NoAnswer, fields, text_of
from terminal import note

# A model's own markup for a call, which the server should have turned into tool_calls. Its tag
# opens the reply or names a tool, and its line does not go on as a sentence.
TAG = r"(<[^\s<>]*(tool.?(call|use)|function(.?call|=)|invoke )[^<>]*>|\[TOOL_CALLS\])"
NAMED = r"(?s:.{,200}?)(name\W{1,4}\w|[=>\]]\n?[\w.]+\s*[\n<>\[({])"
NO_SENTENCE = r"([\w.]*|.*[>}\]]|\s*[{\[][^<\n]*[^<\n.。])\s*$"
BARE = r'\A(<[^<>]*>)?\s*\[?\s*\{\s*"name": *"[\w.-]+",\s*"(arguments|parameters)":'
MARKUP = re.compile(rf"(\A|(?=[<\[])(?={NAMED})){TAG}{NO_SENTENCE}|{BARE}", re.ASCII | re.MULTILINE)
QUOTED = re.compile(r"```.*?```|`[^`\n]*`|<think>.*?</think>", re.DOTALL)


def wants_a_tool(reply: JSON) -> bool:
    return "tool_calls" in reply or bool(MARKUP.search(QUOTED.sub("", text_of(reply)).strip()))


def mend(reply: JSON) -> JSON:
    """Give each call an id of its own, a name, and arguments as a string. The rest is kept."""
    if not wants_a_tool(reply):
        return reply
    if text := text_of(reply).strip():
        note(f"[text]   {text}")
    if not isinstance(reply.get("tool_calls"), list):
        raise NoAnswer(f"The call came as text, so it was not run.\n{PARSER}")
    calls: list[JSON] = []
    for call in map(fields, reply["tool_calls"]):
        taken = [earlier["id"] for earlier in calls]
        if not isinstance(call.get("id"), str) or call["id"] in ["", *taken]:
            call["id"] = secrets.token_hex(5)[:9]  # Mistral takes only 9 letters and digits
        function = fields(call.get("function"))
        function["name"] = str(function.get("name") or "").strip() or "unnamed"
        if not isinstance(arguments := function.get("arguments") or {}, str):
            function["arguments"] = json.dumps(arguments, ensure_ascii=False)  # from llama.cpp
        calls.append({**call, "type": "function", "function": function})
    return {**reply, "tool_calls": calls}


def parse(text: str) -> JSON:
    try:
        arguments = json.loads(text)
        # Python lets NaN and half an emoji through. Files and providers do not.
        json.dumps(arguments, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError) as error:
        cause = f"The arguments are not valid JSON ({error}). They end in {text[-60:]!r}."
        raise Malformed(f"{cause} Send the call again, shorter if it was cut off.") from error
    if not isinstance(arguments, dict):
        raise Malformed(f"The arguments must be a JSON object, not {text[:60]!r}. Try again.")
    return arguments


def echo(reply: JSON) -> JSON:
    """The reply as it goes back: whole, because providers check fields that we never read."""
    if "tool_calls" not in reply:
        return reply
    return {**reply, "tool_calls": [sendable(call) for call in reply["tool_calls"]]}


def sendable(call: JSON) -> JSON:
    try:
        parse(call["function"]["arguments"])
    except Malformed:  # broken JSON in the history would fail every later request
        return {**call, "function": {**call["function"], "arguments": "{}"}}
    return call
