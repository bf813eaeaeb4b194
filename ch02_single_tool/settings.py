"""Settings: from the environment, else from a .env file."""

import contextlib
import functools
import io
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from dotenv import dotenv_values

Found = dict[str, tuple[str, str]]  # each setting's value, and where it came from

NO_SECRET = re.compile(r".{,7}|[a-z_-]{,19}|[A-Z_-]{,19}|.*your.*key.*")  # such as lm-studio
URL = r"https?://([^/?#\s]*@)?([\w.-]+|\[[\w:.%]+\])(:\d*)?([/?#][!-~]*)?"
REQUIRED = ["OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"]
FORMS = {  # [!-~] is any visible ASCII character
    "OPENAI_BASE_URL": (URL, "a URL such as https://host/v1 or http://host:8000/v1"),
    "OPENAI_API_KEY": (r"(?!.*your.*key)[!-~]+", "your own key: ASCII, no spaces or curly quotes"),
    "OPENAI_MODEL": (r"[^“”‘’]+", "a model's name, without curly quotes"),
    "OPENAI_TIMEOUT": (r"(?=.*[1-9])\d{0,9}(\.\d+)?", "a number of seconds above 0"),
}
WAYS_FORWARD = """
No key yet? Watch the offline demo, whose replies are scripted:
  python -m agent_tutor demo
Or put three lines like these in .env. docs/providers.md has other providers.
  OPENAI_BASE_URL=https://api.deepseek.com  # for Ollama: http://localhost:11434/v1
  OPENAI_API_KEY=sk-your-api-key-here       # for Ollama: ollama
  OPENAI_MODEL=deepseek-flash               # for Ollama: a model that you pulled"""


class BadSettings(Exception):
    """A setting or a flag that the reader has to mend."""


def pick(values: Mapping[str, str | None], source: str) -> Found:
    ours = {name: value for name, value in values.items() if name.startswith(("OPENAI_", "AGENT_"))}
    return {name: (text, source) for name, value in ours.items() if (text := (value or "").strip())}


def read_dotenv(file: Path) -> Found:
    try:
        data = file.read_bytes() if file.is_file() else b""
    except OSError as error:
        raise BadSettings(f"Cannot read {file}: {error}") from error
    # Notepad may add a BOM, comments may be in GBK, and PowerShell's > writes UTF-16.
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    text = data.decode(encoding, "replace").replace("\0", "")  # its >> appends UTF-16 to anything
    values = dotenv_values(stream=io.StringIO(text))
    for name in re.findall(r"(?m)^ *(?:export )?((?:OPENAI_|AGENT_SHELL)[A-Z_]*)\b", text):
        if values.get(name) is None:  # a line that dotenv skips could be the sandbox
            raise BadSettings(f"{name} in {file} must be written as {name}=value.")
    return pick(values, str(file))


def find_dotenv() -> Found:
    chapter = Path(__file__).resolve().parent
    fallback: Found = {}  # a file that holds only AGENT_SHELL
    for folder in (chapter, chapter.parent, Path.cwd()):
        found = read_dotenv(folder / ".env")
        if any(name.startswith("OPENAI_") for name in found):
            return found
        fallback = fallback or found
    return fallback


def find_settings() -> Found:
    shell, dotenv = pick(os.environ, "the environment"), find_dotenv()
    # The key follows the URL: an old key in the shell must not go to the host in .env.
    if "OPENAI_BASE_URL" not in shell and {"OPENAI_BASE_URL", "OPENAI_API_KEY"} <= dotenv.keys():
        shell.pop("OPENAI_API_KEY", None)
    return dotenv | shell


@functools.cache
def load_settings() -> dict[str, str]:
    found = find_settings()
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
        raise BadSettings('OPENAI_EXTRA_BODY must be a JSON object, like {"seed": 1}.') from error


@functools.cache
def masks() -> dict[str, str]:
    """What stands for each key and each URL's password that can be found, in use or not."""
    found = [*pick(os.environ, "").items()]
    with contextlib.suppress(BadSettings):
        found += find_dotenv().items()
    keys = [v for name, (v, _) in found if name == "OPENAI_API_KEY" and not NO_SECRET.fullmatch(v)]
    logins = [login for _, (value, _) in found for login in re.findall(r"//[^/]*@", value)]
    return dict.fromkeys(keys, "***") | dict.fromkeys(logins, "//***@")


def hide(text: str) -> str:
    for secret, mask in masks().items():
        text = text.replace(secret, mask)
    return text
