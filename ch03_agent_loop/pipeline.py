"""The executor. Every call takes the same road, and always ends in a result."""

import json
from argparse import Namespace

from calls import parse
from errors import Malformed, NotAllowed, NotApplicable
from reply import JSON
from schema import validate
from terminal import brief, note
from tools import TABLE


def execute(call: JSON, args: Namespace) -> str:
    name, text = call["function"]["name"], call["function"]["arguments"]
    note(f"[call]   {brief(f'{name} {readable(text)}')}")
    try:
        tool = find(name)
        arguments = validate(parse(text), tool["parameters"])
        result: str = tool["function"](args.dir, **arguments)
    except (Malformed, NotApplicable, NotAllowed) as error:
        result = f"Error: {type(error).__name__}: {error}"
    except Exception as error:  # the model is owed a result, whatever happened
        result = f"Error: {type(error).__name__}: {error}. Try another way, or tell the user."
    note(f"[result] {brief(result)}")
    return result


def find(name: str) -> JSON:
    if name not in TABLE:
        raise Malformed(f"There is no tool {name!r}. Use one of: {', '.join(TABLE)}.")
    return TABLE[name]


def readable(text: str) -> str:
    try:
        return json.dumps(parse(text), ensure_ascii=False)  # some models write 北 as \u5317
    except Malformed:
        return text
