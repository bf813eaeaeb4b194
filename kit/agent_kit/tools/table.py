"""The table of tools. The model gets each name, description and schema. The function stays here.

To add a tool, write a function and give it an entry in TABLE.
"""

from agent_kit.coding.files import edit_file, read_file, write_file
from agent_kit.coding.shell import bash
from agent_kit.provider.reply import JSON

# The schemas of single arguments. TEXT | {...} makes a copy of TEXT with more keys.
TEXT = {"type": "string"}
COUNT = {"type": "integer", "minimum": 1}


def takes(required: JSON, **optional: JSON) -> JSON:
    """A tool's whole schema. In takes({"path": TEXT}, limit=COUNT), limit is optional."""
    return {
        "type": "object",
        "properties": required | optional,
        "required": list(required),
        "additionalProperties": False,
    }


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

SHOWN = ["description", "parameters"]  # the parts of an entry that the model sees


def _definition(name: str, entry: JSON) -> JSON:
    """One tool, in the form that a request's "tools" list takes."""
    function = {"name": name}
    for field in SHOWN:
        function[field] = entry[field]
    return {"type": "function", "function": function}


TOOLS = [_definition(name, entry) for name, entry in TABLE.items()]
