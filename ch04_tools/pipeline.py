"""The executor. Every call takes the same road, and always ends in a result."""

import inspect
import json
from argparse import Namespace

from approval import Plan, approve
from calls import parse
from errors import Malformed, NotAllowed, NotApplicable
from reply import JSON
from schema import validate
from settings import hide
from terminal import brief, note
from tools import TABLE

MAX_RESULT = 32_000


def execute(call: JSON, args: Namespace) -> str:
    name, text = call["function"]["name"], call["function"]["arguments"]
    note(f"[call]   {brief(f'{name} {readable(text)}')}")
    try:
        tool = find(name)
        arguments = validate(parse(text), tool["parameters"])
        result = tool["function"](*workspace_for(tool, args), **arguments)
        if isinstance(result, Plan):
            approve(result, args.yes)
            result = result.run()
        if not isinstance(result, str):
            result = json.dumps(result, ensure_ascii=False, default=str)
    except (Malformed, NotApplicable, NotAllowed) as error:
        result = f"Error: {type(error).__name__}: {error}"
    except Exception as error:  # the model is owed a result, whatever happened
        result = f"Error: {type(error).__name__}: {error}. Try another way, or tell the user."
    result = hide(result)
    note(f"[result] {brief(result)}")
    if name == "bash" and len(result) > 160:  # a command's verdict comes last
        note("\n".join(f"       > {brief(line)}" for line in result.rstrip().split("\n")[-5:]))
    return clip(result)


def find(name: str) -> JSON:
    if name not in TABLE:
        raise Malformed(f"There is no tool {name!r}. Use one of: {', '.join(TABLE)}.")
    return TABLE[name]


def workspace_for(tool: JSON, args: Namespace) -> list[object]:
    """A function gets the workspace first, unless its first parameter is the model's to fill."""
    first = list(inspect.signature(tool["function"]).parameters.values())[:1]
    declared = tool["parameters"].get("properties", {})
    return [args.dir for p in first if p.name not in declared and p.kind < p.KEYWORD_ONLY]


def clip(result: str) -> str:
    """Keep the start and the end: a command says what it does first, and why it failed last."""
    data = result.encode(errors="replace")
    if len(data) > MAX_RESULT:
        mark = b"\n[Cut: the middle is missing. Ask for less, as with grep, head or tail.]\n"
        half = (MAX_RESULT - len(mark)) // 2
        data = data[:half] + mark + data[-half:]
    return data.decode(errors="ignore")  # drops a character that was cut in two


def readable(text: str) -> str:
    try:
        return json.dumps(parse(text), ensure_ascii=False)  # some models write 北 as \u5317
    except Malformed:
        return text
