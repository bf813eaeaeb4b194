"""The menu. A tool's name, description and schema go to the model; its function stays here."""

from files import edit_file, read_file, write_file
from reply import JSON
from shell import bash

TABLE: dict[str, JSON] = {
    "read_file": {
        "function": read_file,
        "description": "Read a text file in the project.",
        "parameters": {
            "type": "object",
            "properties": {
                "path": {"type": "string", "description": "Relative path, such as README.md"},
                "offset": {"type": "integer", "minimum": 1, "description": "First line, from 1"},
                "limit": {"type": "integer", "minimum": 1, "description": "How many lines"},
            },
            "required": ["path"],
            "additionalProperties": False,
        },
    },
    "write_file": {
        "function": write_file,
        "description": "Create a file, or replace all of one. Makes parent folders.",
        "parameters": {
            "type": "object",
            "properties": {"path": {"type": "string"}, "content": {"type": "string"}},
            "required": ["path", "content"],
            "additionalProperties": False,
        },
    },
    "edit_file": {
        "function": edit_file,
        "description": "Replace one piece of text in a file. Read the file first.",
        "parameters": {
            "type": "object",
            "properties": {
                "path": {"type": "string"},
                "old_text": {"type": "string", "description": "Must match exactly one place"},
                "new_text": {"type": "string"},
            },
            "required": ["path", "old_text", "new_text"],
            "additionalProperties": False,
        },
    },
    "bash": {
        "function": bash,
        "description": "Run a command in the project's folder. Background jobs die with it.",
        "parameters": {
            "type": "object",
            "properties": {
                "command": {"type": "string"},
                "timeout": {
                    "type": "integer",
                    "minimum": 1,
                    "maximum": 600,
                    "description": "Seconds; default 60",
                },
            },
            "required": ["command"],
            "additionalProperties": False,
        },
    },
}

TOOLS = [
    {
        "type": "function",
        "function": {
            "name": name,
            "description": tool["description"],
            "parameters": tool["parameters"],
        },
    }
    for name, tool in TABLE.items()
]
