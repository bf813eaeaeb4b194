"""The five tools of a coding agent, as a table that an Agent takes."""

from agent_kit.coding.edit import edit_file
from agent_kit.coding.files import read_file, write_file
from agent_kit.coding.search import search
from agent_kit.coding.shell import bash
from agent_kit.tools.table import COUNT, JSON, TEXT, takes

CODING_TOOLS: dict[str, JSON] = {
    "read_file": {
        "function": read_file,
        "description": "Read a text file in the project, or list a folder.",
        "parameters": takes(
            {"path": TEXT | {"description": "Relative path, such as README.md"}},
            offset=COUNT | {"description": "First line, from 1"},
            limit=COUNT | {"description": "How many lines"},
        ),
        "read_only": True,
    },
    "search": {
        "function": search,
        "description": "Find the lines that contain this exact text. Not a regex; case matters.",
        "parameters": takes(
            {"text": TEXT},
            path=TEXT | {"description": "A file or a folder; default the whole project"},
        ),
        "read_only": True,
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
