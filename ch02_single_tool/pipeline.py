"""The executor. Every call takes the same road, and always ends in a result."""

import inspect
import json
from argparse import Namespace

from calls import parse
from errors import Malformed, NotAllowed, NotApplicable
from reply import JSON
from schema import validate
from settings import hide
from terminal import brief, note
from tools import TABLE


def execute(call: JSON, args: Namespace) -> str:
    name, text = call["function"]["name"], call["function"]["arguments"]
    note(f"[call]   {brief(f'{name} {readable(text)}')}")
    try:
        tool = find(name)
        arguments = validate(parse(text), tool["parameters"])
        result = tool["function"](*workspace_for(tool, args), **arguments)
        if not isinstance(result, str):
            result = json.dumps(result, ensure_ascii=False, default=str)
    except (Malformed, NotApplicable, NotAllowed) as error:
        result = f"Error: {type(error).__name__}: {error}"
    except Exception as error:  # the model is owed a result, whatever happened
        result = f"Error: {type(error).__name__}: {error}. Try another way, or tell the user."
    result = hide(result)
    note(f"[result] {brief(result)}")
    return result


def find(name: str) -> JSON:
    if name not in TABLE:
        raise Malformed(f"There is no tool {name!r}. Use one of: {', '.join(TABLE)}.")
    return TABLE[name]


def workspace_for(tool: JSON, args: Namespace) -> list[object]:
    """A function gets the workspace first, unless its first parameter is the model's to fill."""
    first = list(inspect.signature(tool["function"]).parameters.values())[:1]
    declared = tool["parameters"].get("properties", {})
    return [args.dir for p in first if p.name not in declared and p.kind < p.KEYWORD_ONLY]


def readable(text: str) -> str:
    try:
        return json.dumps(parse(text), ensure_ascii=False)  # some models write 北 as \u5317
    except Malformed:
        return text
