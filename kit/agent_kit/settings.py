"""Settings: each comes from the environment, or else from a .env file, and is checked once."""

import functools
import json
import os
import re
from urllib.parse import urlsplit

from agent_kit.compat import FORMS, NO_SECRET, URL
from agent_kit.env_file import BadSettings, Found, find_dotenv, pick, read_dotenv
from agent_kit.redact import hide, is_example_key, masks

# What other files may import from here. Only the first line's names are defined in this file.
__all__ = [
    "REQUIRED", "WAYS_FORWARD", "extra_body", "find_settings", "load_settings",
    "BadSettings", "Found", "find_dotenv", "pick", "read_dotenv",
    "hide", "masks", "FORMS", "NO_SECRET", "URL",
]  # fmt: skip

REQUIRED = ["OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"]
WAYS_FORWARD = """
No key yet? Watch the offline demo, whose replies are scripted:
  python -m agent_tutor demo
Or put three lines like these in .env. docs/providers.md has other providers.
  OPENAI_BASE_URL=https://api.deepseek.com  # for Ollama: http://localhost:11434/v1
  OPENAI_API_KEY=sk-your-api-key-here       # for Ollama: ollama
  OPENAI_MODEL=deepseek-flash               # for Ollama: a model that you pulled"""

_CURLY_QUOTES = "“”‘’"  # a Chinese input method types these in place of " and '
_LONGEST_TIMEOUT = 1_000_000_000  # seconds. The operating system refuses much more.


@functools.cache
def load_settings() -> dict[str, str]:
    """Each setting's value. Raises BadSettings if one is missing or has the wrong form."""
    found = find_settings()
    missing = [name for name in REQUIRED if name not in found]
    if missing:
        names = ", ".join(missing)
        raise BadSettings(f"Missing from the environment and .env: {names}\n{WAYS_FORWARD}")

    settings = {}
    for name, (value, source) in found.items():
        expected = _expected_instead(name, value)
        if expected:
            raise BadSettings(f"Check {name} in {source}: it must be {expected}.")
        settings[name] = value
    return settings


def find_settings() -> Found:
    """Each setting's value and where it came from, not yet checked."""
    from_environment = pick(os.environ, "the environment")
    from_file = find_dotenv()

    # The key follows the URL: an old key left in the shell must not go to the host in .env.
    url_is_from_file = "OPENAI_BASE_URL" in from_file and "OPENAI_BASE_URL" not in from_environment
    if url_is_from_file and "OPENAI_API_KEY" in from_file:
        from_environment.pop("OPENAI_API_KEY", None)

    return from_file | from_environment  # where both have a setting, the right side wins


def extra_body() -> dict[str, object]:
    """The fields that the user wants added to every request, such as {"max_tokens": 8000}."""
    problem = 'OPENAI_EXTRA_BODY must be a JSON object, like {"seed": 1}.'
    try:
        body = json.loads(load_settings().get("OPENAI_EXTRA_BODY", "{}"))
    except ValueError as error:
        raise BadSettings(f"{problem} It is not valid JSON: {error}") from error
    if not isinstance(body, dict):
        raise BadSettings(problem)
    return body


def _expected_instead(name: str, value: str) -> str | None:
    """What the setting should look like, or None if its value is fine."""
    if name == "OPENAI_BASE_URL" and not _is_url(value):
        return "a URL such as https://host/v1 or http://host:8000/v1"
    if name == "OPENAI_API_KEY" and (is_example_key(value) or not _is_visible_ascii(value)):
        return "your own key: ASCII, no spaces or curly quotes"
    if name == "OPENAI_MODEL" and any(quote in value for quote in _CURLY_QUOTES):
        return "a model's name, without curly quotes"
    if name == "OPENAI_TIMEOUT" and not _is_seconds(value):
        return "a number of seconds above 0"
    return None


def _is_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        _ = url.port  # raises ValueError unless the port is a number
    except ValueError:
        return False
    if url.scheme not in ("http", "https") or any(char.isspace() for char in text):
        return False
    if not re.fullmatch(r"[\w.:%-]+", url.hostname or "", re.ASCII):  # IPv6 has the : and %
        return False
    return _is_visible_ascii(url.path + url.query + url.fragment)


def _is_visible_ascii(text: str) -> bool:
    return text.isascii() and text.isprintable() and " " not in text


def _is_seconds(text: str) -> bool:
    try:
        return 0 < float(text) < _LONGEST_TIMEOUT
    except ValueError:
        return False
