"""Finding and reading the .env file, which holds settings as NAME=value lines."""

import codecs
import io
import re
from collections.abc import Mapping
from pathlib import Path

from dotenv import dotenv_values

# For each setting: its value, and where it came from.
# For example: {"OPENAI_MODEL": ("qwen3:8b", "the environment")}
Found = dict[str, tuple[str, str]]

_OUR_PREFIXES = ("OPENAI_", "AGENT_")
# The name at the start of a line such as `export OPENAI_MODEL=qwen3:8b`.
_NAME_AT_LINE_START = re.compile(r"^ *(?:export )?((?:OPENAI_|AGENT_SHELL)[A-Z_]*)\b", re.MULTILINE)


class BadSettings(Exception):
    """A setting or a flag that the user has to fix."""


def find_dotenv() -> Found:
    """The settings in one .env file: the first that has an OPENAI_ setting.

    If no file has one, a file that holds only AGENT_SHELL is used.
    """
    chapter = Path(__file__).resolve().parent
    fallback: Found = {}
    for folder in (chapter, chapter.parent, Path.cwd()):
        found = read_dotenv(folder / ".env")
        if any(name.startswith("OPENAI_") for name in found):
            return found
        if not fallback:
            fallback = found
    return fallback


def read_dotenv(file: Path) -> Found:
    """Our settings in this file. A file that does not exist has none."""
    try:
        if not file.is_file():
            return {}
        text = _decode(file.read_bytes())
    except OSError as error:
        raise BadSettings(f"Cannot read {file}: {error}") from error

    values = dotenv_values(stream=io.StringIO(text))
    # dotenv skips a line that it cannot parse. We stop instead: if the line were AGENT_SHELL,
    # commands would run outside the sandbox that it names.
    for name in _NAME_AT_LINE_START.findall(text):
        if values.get(name) is None:
            raise BadSettings(f"{name} in {file} must be written as {name}=value.")
    return pick(values, str(file))


def pick(values: Mapping[str, str | None], source: str) -> Found:
    """Our settings among these variables, trimmed. An empty value counts as not set."""
    found: Found = {}
    for name, value in values.items():
        trimmed = (value or "").strip()
        if name.startswith(_OUR_PREFIXES) and trimmed:
            found[name] = (trimmed, source)
    return found


def _decode(data: bytes) -> str:
    """The text of a .env file, as Windows programs save it too."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"  # what PowerShell's > writes
    else:
        encoding = "utf-8-sig"  # UTF-8, with or without Notepad's byte order mark (BOM)
    text = data.decode(encoding, errors="replace")  # a comment in GBK does no harm
    return text.replace("\0", "")  # PowerShell's >> appends UTF-16, even to a UTF-8 file
