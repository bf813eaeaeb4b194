"""The menu. A tool's name, description and schema go to the model; its function stays here."""

from files import read_file
from reply import JSON

TABLE: dict[str, JSON] = {
    "read_file": {
        "function": read_file,
        "description": "Read a text file in the project.",
        "parameters": {
            "type": "object",
            "properties": {
                "path": {"type": "string", "description": "Relative path, such as README.md"},
            },
            "required": ["path"],
            "additionalProperties": False,
        },
    },
}

SHOWN = ["description", "parameters"]
TOOLS = [
    {"type": "function", "function": {"name": name} | {field: tool[field] for field in SHOWN}}
    for name, tool in TABLE.items()
]
