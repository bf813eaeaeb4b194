"""Settings: from the environment, else from a .env file."""

import functools
import io
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from dotenv import dotenv_values

REQUIRED = ["OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"]
FORMS = {  # [!-~] is any visible ASCII character
    "OPENAI_BASE_URL": (r"https?://[\w\[][!-~]*", "a URL that starts with https:// or http://"),
    "OPENAI_API_KEY": (r"(?!.*your.*key)[!-~]+", "your own key: ASCII, no spaces or curly quotes"),
    "OPENAI_MODEL": (r"[^“”‘’]+", "a model's name, without curly quotes"),
    "OPENAI_TIMEOUT": (r"(?=.*[1-9])\d{0,9}(\.\d+)?", "a number of seconds above 0"),
}
WAYS_FORWARD = """
No key yet? Watch the offline demo, whose replies are scripted:
  python -m agent_tutor demo
A hosted provider, such as DeepSeek (put in your own key):
  echo OPENAI_BASE_URL=https://api.deepseek.com >> .env
  echo OPENAI_API_KEY=sk-your-api-key-here >> .env
  echo OPENAI_MODEL=deepseek-flash >> .env
A local server, such as Ollama (after `ollama pull qwen3:8b`):
  echo OPENAI_BASE_URL=http://localhost:11434/v1 >> .env
  echo OPENAI_API_KEY=ollama >> .env
  echo OPENAI_MODEL=qwen3:8b >> .env"""


class BadSettings(Exception):
    """A setting or a flag that the reader has to mend."""


def pick(values: Mapping[str, str | None], source: str) -> dict[str, tuple[str, str]]:
    ours = {name: value for name, value in values.items() if name.startswith(("OPENAI_", "AGENT_"))}
    return {name: (text, source) for name, value in ours.items() if (text := (value or "").strip())}


def read_dotenv() -> dict[str, tuple[str, str]]:
    chapter = Path(__file__).resolve().parent
    for file in (chapter / ".env", chapter.parent / ".env", Path.cwd() / ".env"):
        data = file.read_bytes() if file.is_file() else b""
        # PowerShell's > writes UTF-16, Notepad may add a BOM, and comments may be in GBK.
        encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        found = pick(dotenv_values(stream=io.StringIO(data.decode(encoding, "replace"))), str(file))
        if any(name.startswith("OPENAI_") for name in found):
            return found
    return {}


def find_settings() -> dict[str, tuple[str, str]]:
    """Each setting's value, and where it came from."""
    shell, dotenv = pick(os.environ, "the environment"), read_dotenv()
    # The key follows the URL: an old key in the shell must not go to the host in .env.
    if "OPENAI_BASE_URL" not in shell and {"OPENAI_BASE_URL", "OPENAI_API_KEY"} <= dotenv.keys():
        shell.pop("OPENAI_API_KEY", None)
    return dotenv | shell


@functools.cache
def load_settings() -> dict[str, str]:
    try:
        found = find_settings()
    except OSError as error:
        raise BadSettings(f"Cannot read .env: {error}") from error
    if missing := [name for name in REQUIRED if name not in found]:
        raise BadSettings(
            f"Missing from the environment and .env: {', '.join(missing)}\n{WAYS_FORWARD}"
        )
    for name, (pattern, form) in FORMS.items():
        if name in found and not re.fullmatch(pattern, found[name][0], re.ASCII | re.IGNORECASE):
            raise BadSettings(f"{name} in {found[name][1]} must be {form}.")
    return {name: value for name, (value, _) in found.items()}


def extra_body() -> dict[str, object]:
    try:
        return {**json.loads(load_settings().get("OPENAI_EXTRA_BODY", "{}"))}
    except (ValueError, TypeError) as error:
        example = '{"reasoning_effort": "none"}'
        raise BadSettings(f"OPENAI_EXTRA_BODY must be a JSON object, such as {example}.") from error
