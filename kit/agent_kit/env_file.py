"""Reading a .env file, which holds settings as NAME=value lines."""

import codecs
import contextlib
import io
import re
from pathlib import Path

from dotenv.parser import Binding, parse_stream

# The name at the start of a line such as `export OPENAI_MODEL=qwen3:8b`.
_OUR_NAME = re.compile(r"\s*(?:export )?((?:OPENAI_|AGENT_SHELL)[A-Z_]*)\b")


class BadSettings(Exception):
    """A setting that the user has to fix."""


def read_dotenv(file: Path) -> dict[str, str]:
    """The variables in the file, as they are written. A file that does not exist has none."""
    try:
        lines = _parse(file)
    except OSError as error:
        raise BadSettings(f"Cannot read {file}: {error}") from error

    variables = {}
    for line in lines:
        ours = _OUR_NAME.match(line.original.string)
        if line.key and line.value is not None:
            variables[line.key] = line.value
        if ours and (line.key != ours[1] or line.value is None):
            # To skip the line would be dangerous. If it were AGENT_SHELL, commands would run
            # outside the sandbox that it names.
            raise BadSettings(f"{ours[1]} in {file} must be written as {ours[1]}=value.")
    return variables


def readable_variables(file: Path) -> list[tuple[str, str]]:
    """Whatever can be read from the file. This is for masking, so a bad line is no error."""
    variables = []
    with contextlib.suppress(OSError):
        for line in _parse(file):
            if line.key and line.value:
                variables.append((line.key, line.value))
    return variables


def _parse(file: Path) -> list[Binding]:
    if not file.is_file():
        return []
    data = file.read_bytes()
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"  # what PowerShell's > writes
    else:
        encoding = "utf-8-sig"  # UTF-8, with or without Notepad's byte order mark (BOM)
    text = data.decode(encoding, errors="replace")  # a comment in GBK does no harm
    text = text.replace("\0", "")  # PowerShell's >> appends UTF-16, even to a UTF-8 file
    return list(parse_stream(io.StringIO(text)))
