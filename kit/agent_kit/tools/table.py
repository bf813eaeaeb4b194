"""What you need to write a tool: the table, schemas, plans, and the errors that refuse a call.

A table maps each tool's name to its entry. The model sees the name, the description and the
schema. The function stays here.

    TABLE = {
        "find_order": {
            "function": find_order,
            "description": "Look up an order by its number.",
            "parameters": takes({"order_id": {"type": "integer"}}),
        },
    }
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agent_kit.redact import Secrets

JSON = dict[str, Any]  # a JSON object, such as a message or a schema

MAX_RESULT = 32_000  # bytes. A result is sent again with every later request.
TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")  # providers refuse any other name

# The schemas of single arguments. TEXT | {...} makes a copy of TEXT with more keys.
TEXT: JSON = {"type": "string"}
COUNT: JSON = {"type": "integer", "minimum": 1}

_REQUIRED_KEYS = ["function", "description", "parameters"]
_SWITCHES = [
    "strict",  # ask the provider to make the model obey the schema
    "parallel",  # the tool may run in a thread, at the same time as other parallel tools
    "read_only",  # the tool changes nothing, so --read-only keeps it
]
_KEYS = [*_REQUIRED_KEYS, *_SWITCHES, "timeout"]  # timeout: how many seconds we wait for it


class Refusal(Exception):
    """A call was refused, and changed nothing. The message tells the model what to do next."""


class Malformed(Refusal):
    """The call's name or arguments do not fit the schema: read_file has no path, for example."""


class NotApplicable(Refusal):
    """The call is well-formed, but it cannot work: the file does not exist, for example."""


class NotAllowed(Refusal):
    """The call might work, but it must not: the path leads out of the project, for example."""


class BadTable(ValueError):
    """A mistake in the table, which its author has to fix."""


@dataclass
class Plan:
    """What a tool would do. Nothing has changed until run() is called."""

    run: Callable[[], object]
    preview: str = ""  # what the user must approve; empty if the call changes nothing
    repeatable: bool = False  # whether the user may answer "always"


@dataclass
class Context:
    """What a tool knows besides its arguments. To get it, name the first parameter `context`."""

    folder: Path  # the project folder
    memory: JSON = field(default_factory=dict)  # the session's own notes, which no model sees
    secrets: Secrets = field(default_factory=Secrets)
    shell: str = ""  # the AGENT_SHELL setting


def takes(required: JSON, **optional: JSON) -> JSON:
    """A tool's whole schema. In takes({"path": TEXT}, limit=COUNT), limit is optional."""
    return {
        "type": "object",
        "properties": required | optional,
        "required": list(required),
        "additionalProperties": False,
    }


def definitions(table: dict[str, JSON]) -> list[JSON]:
    """The table in the form that a request's "tools" list takes."""
    tools = []
    for name, entry in table.items():
        function = {"name": name}
        for key in ("description", "parameters", "strict"):
            if key in entry:
                function[key] = entry[key]
        tools.append({"type": "function", "function": function})
    return tools


def check_table(table: dict[str, JSON]) -> None:
    """Raise BadTable now, so that a typing mistake does not wait for a customer to find it."""
    for name, entry in table.items():
        problem = _problem_with(name, entry)
        if problem:
            raise BadTable(f"The tool {name!r} {problem}.")


def _problem_with(name: str, entry: JSON) -> str:
    if not isinstance(name, str) or not TOOL_NAME.fullmatch(name):
        return "has a name that providers refuse. Use 1 to 64 of A-Z, a-z, 0-9, _ and -"
    if not isinstance(entry, dict):
        return f"must be a dict with the keys {', '.join(_REQUIRED_KEYS)}"
    for key, value in entry.items():
        if key not in _KEYS:
            return f"has the unknown key {key!r}. The keys are {', '.join(_KEYS)}"
        expected = _expected_instead(key, value)
        if expected:
            return f"needs {expected} as its {key!r}"
    for key in _REQUIRED_KEYS:
        if key not in entry:
            return f"has no {key!r}"
    return ""


def _expected_instead(key: str, value: Any) -> str:
    if key == "function" and not callable(value):
        return "a function, without () after its name,"
    if key == "description" and not isinstance(value, str):
        return "text"
    if key == "parameters" and not is_schema(value):
        return 'a schema, such as takes({"city": {"type": "string"}}),'
    if key in _SWITCHES and not isinstance(value, bool):
        return "True or False"
    if key == "timeout" and not (type(value) in (int, float) and 0 < value <= 86_400):
        return "a number of seconds, above 0 and up to a day,"
    return ""


def is_schema(value: Any) -> bool:
    """False for the usual slips, such as takes({"city": str}) and takes({"city": "string"})."""
    try:
        json.dumps(value)
        return all(isinstance(rule, dict | bool) for rule in value.get("properties", {}).values())
    except (TypeError, AttributeError):
        return False
