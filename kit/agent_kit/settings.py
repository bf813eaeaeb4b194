"""Settings: each comes from the environment, or else from a .env file.

One rule keeps your key safe: it goes only to the URL that you gave it for. Remember that the .env
in the current folder may be someone else's, because it may have come with their project.
"""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from dotenv.main import resolve_variables

from agent_kit.env_file import BadSettings, read_dotenv, readable_variables
from agent_kit.redact import Secrets, is_example_key

URL = "OPENAI_BASE_URL"
KEY = "OPENAI_API_KEY"
REQUIRED = [URL, KEY, "OPENAI_MODEL"]
ENVIRONMENT = "the environment"
WAYS_FORWARD = """
No key yet? Watch the offline demo, whose replies are scripted:
  python -m agent_tutor demo kit
Or put three lines like these in .env. docs/providers.md has other providers.
  OPENAI_BASE_URL=https://api.deepseek.com  # for Ollama: http://localhost:11434/v1
  OPENAI_API_KEY=sk-your-api-key-here       # for Ollama: ollama
  OPENAI_MODEL=deepseek-flash               # for Ollama: a model that you pulled"""

_CURLY_QUOTES = "“”‘’"  # a Chinese input method types these in place of " and '
_LONGEST_TIMEOUT = 1_000_000_000  # seconds. The operating system refuses much more.


@dataclass
class Settings:
    """Each setting's value, and its source: the environment, or the path of a .env file."""

    secrets: Secrets
    values: dict[str, str] = field(default_factory=dict, repr=False)  # repr would show the key
    sources: dict[str, str] = field(default_factory=dict)

    def update(self, values: Mapping[str, str], source: str) -> None:
        for name, value in values.items():
            self.values[name] = value
            self.sources[name] = source

    def extra_body(self) -> dict[str, object]:
        """The fields that the user wants added to every request, such as {"max_tokens": 8000}."""
        return dict(json.loads(self.values.get("OPENAI_EXTRA_BODY", "{}")))


def load_settings(
    folders: Sequence[Path] | None = None, given: Mapping[str, str] | None = None
) -> Settings:
    """The settings, checked. Those `given` to Model() win over all others."""
    settings = find_settings(folders)
    given = _ours(given or {})
    if URL in given:
        if KEY not in given:
            raise BadSettings("Model(url=...) needs key= too: your other key is not for that URL.")
        settings.values.pop("OPENAI_EXTRA_BODY", None)  # it was meant for another provider
    settings.update(given, "Model()")
    settings.secrets = settings.secrets.plus(given.items())

    _check_current_folder(settings)
    missing = [name for name in REQUIRED if name not in settings.values]
    if missing:
        names = ", ".join(missing)
        raise BadSettings(f"Missing from the environment and .env: {names}\n{WAYS_FORWARD}")
    for name, value in settings.values.items():
        expected = _expected_instead(name, value)
        if expected:
            raise BadSettings(f"Check {name} in {settings.sources[name]}: it must be {expected}.")
    return settings


def find_settings(folders: Sequence[Path] | None = None) -> Settings:
    """The settings, not yet checked. `folders` are the places to look for .env, in order."""
    if folders is None:
        kit = Path(__file__).resolve().parent.parent
        folders = [kit, kit.parent, Path.cwd()]
    files = [folder.resolve() / ".env" for folder in folders]
    file, from_file = _choose_file(files)
    from_environment = _ours(os.environ)

    # A key that stands beside one URL is not sent to another.
    if URL in from_environment:
        if URL in from_file and from_file[URL] != from_environment[URL]:
            from_file.pop(KEY, None)
    elif URL in from_file and (KEY in from_file or _is_in_current_folder(file)):
        from_environment.pop(KEY, None)

    variables = [*os.environ.items(), *from_file.items()]
    for each_file in files:  # a key that is not in use is still a secret
        variables += readable_variables(each_file)
    settings = Settings(Secrets(variables))
    settings.update(from_file, file)
    settings.update(from_environment, ENVIRONMENT)
    return settings


def _choose_file(files: list[Path]) -> tuple[str, dict[str, str]]:
    """The first file with an OPENAI_ setting, or else with AGENT_SHELL; and its settings."""
    fallback: tuple[str, dict[str, str]] = ("", {})
    for file in files:
        found = _read_settings(file)
        if any(name.startswith("OPENAI_") for name in found):
            return str(file), found
        if found and not fallback[1]:
            fallback = (str(file), found)
    return fallback


def _read_settings(file: Path) -> dict[str, str]:
    written = read_dotenv(file)
    variables = dict(resolve_variables(written.items(), override=True))  # fills in each ${NAME}
    if _is_in_current_folder(str(file)):
        # OPENAI_API_KEY=${OPENAI_API_KEY} would take your key, so such a line stays as written.
        for name in written:
            if name.startswith("OPENAI_"):
                variables[name] = written[name]
    return _ours(variables)


def _ours(variables: Mapping[str, str | None]) -> dict[str, str]:
    """Our settings among these variables, trimmed. An empty value counts as not set."""
    found = {}
    for name, value in variables.items():
        trimmed = (value or "").strip()
        if name.startswith(("OPENAI_", "AGENT_")) and trimmed:
            found[name] = trimmed
    return found


def _is_in_current_folder(source: str) -> bool:
    return source == str(Path.cwd().resolve() / ".env")


def _check_current_folder(settings: Settings) -> None:
    """A .env in the current folder may use nothing that is yours."""
    url_source = settings.sources.get(URL, "")
    if _is_in_current_folder(url_source) and settings.sources.get(KEY) != url_source:
        raise BadSettings(
            f"{url_source} sets {URL}, so {KEY} must come from that file too. "
            "A key from elsewhere is not sent to a URL that a project chose.\n"
            f"If the file is yours, add the key to it, or set {URL} in the environment."
        )
    for name, value in settings.values.items():
        source = settings.sources[name]
        if "${" in value and _is_in_current_folder(source):
            raise BadSettings(
                f"Check {name} in {source}: write the value itself. "
                "A .env in the current folder may not read your variables with ${...}."
            )


def _expected_instead(name: str, value: str) -> str:
    """What the setting should look like, or "" if its value is fine."""
    if name == URL and not _is_url(value):
        return "a URL such as https://host/v1 or http://host:8000/v1"
    if name == KEY and (is_example_key(value) or not _is_visible_ascii(value)):
        return "your own key: ASCII, no spaces or curly quotes"
    if name == "OPENAI_MODEL" and not _is_name(value):
        return "a model's name on one line, without curly quotes"
    if name == "OPENAI_TIMEOUT" and not _is_seconds(value):
        return "a number of seconds above 0"
    if name == "OPENAI_EXTRA_BODY" and not _is_json_object(value):
        return 'a JSON object, like {"seed": 1}'
    return ""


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


def _is_name(text: str) -> bool:
    return text.isprintable() and not any(quote in text for quote in _CURLY_QUOTES)


def _is_seconds(text: str) -> bool:
    try:
        return 0 < float(text) < _LONGEST_TIMEOUT
    except ValueError:
        return False


def _is_json_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except (ValueError, RecursionError):
        return False
