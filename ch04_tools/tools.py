"""The menu. A tool's name, description and schema go to the model; its function stays here."""

from files import edit_file, read_file, write_file
from reply import JSON
from shell import bash

TEXT, COUNT = {"type": "string"}, {"type": "integer", "minimum": 1}


def takes(required: JSON, **optional: JSON) -> JSON:
    schema = {"type": "object", "properties": required | optional, "required": list(required)}
    return schema | {"additionalProperties": False}


TABLE: dict[str, JSON] = {
    "read_file": {
        "function": read_file,
        "description": "Read a text file in the project.",
        "parameters": takes(
            {"path": TEXT | {"description": "Relative path, such as README.md"}},
            offset=COUNT | {"description": "First line, from 1"},
            limit=COUNT | {"description": "How many lines"},
        ),
    },
    "write_file": {
        "function": write_file,
        "description": "Create a file, or replace all of one. Makes parent folders.",
        "parameters": takes({"path": TEXT, "content": TEXT}),
    },
    "edit_file": {
        "function": edit_file,
        "description": "Replace old_text, which must match exactly one place. Read the file first.",
        "parameters": takes({"path": TEXT, "old_text": TEXT, "new_text": TEXT}),
    },
    "bash": {
        "function": bash,
        "description": "Run a command in the project's folder. Background jobs die with it.",
        "parameters": takes(
            {"command": TEXT},
            timeout=COUNT | {"maximum": 600, "description": "Seconds; default 60"},
        ),
    },
}

SHOWN = ["description", "parameters"]
TOOLS = [
    {"type": "function", "function": {"name": name} | {field: tool[field] for field in SHOWN}}
    for name, tool in TABLE.items()
]
