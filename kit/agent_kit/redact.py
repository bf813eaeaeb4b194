"""Masking (redacting) secrets, so that they reach neither the screen, a trace nor the model."""

import functools
import json
import os
import re

from agent_kit.env_file import BadSettings, find_dotenv, pick

MASK = "***"

_SHORTEST_SECRET = 8  # characters. To mask a shorter key would damage ordinary text.
_LONG_KEY = 20  # characters. A provider's key has at least this many.
_COUNTING = "01234567890123456789"
_LOGIN_IN_URL = re.compile(r"//[^/]*@")  # the //me:password@ in https://me:password@host


def hide(text: str) -> str:
    """The text with each secret masked: "key = sk-3f9a71c2" becomes "key = ***"."""
    for secret, mask in masks().items():
        if secret.isdecimal() and len(secret) < _LONG_KEY:
            # The same digits inside a longer number, such as a timestamp, are not the key.
            text = re.sub(rf"(?<!\d){secret}(?!\d)", mask, text)
        else:
            text = text.replace(secret, mask)
    return text


@functools.cache
def masks() -> dict[str, str]:
    """Each secret, and what is shown in its place.

    Both the environment and .env count: a key that is not in use is still a secret.
    """
    try:
        from_file = find_dotenv()
    except BadSettings:
        from_file = {}  # load_settings() reports this, and printing its message calls hide()
    from_environment = pick(os.environ, "the environment")

    secrets = {}
    for name, (value, _source) in [*from_environment.items(), *from_file.items()]:
        if name == "OPENAI_API_KEY" and not _is_placeholder(value):
            secrets[value] = MASK
            secrets[json.dumps(value)[1:-1]] = MASK  # in JSON, each " and \ gets a backslash
        for login in _LOGIN_IN_URL.findall(value):
            secrets[login] = f"//{MASK}@"

    # Longest first, in case one secret is a part of another.
    longest_first = sorted(secrets, key=len, reverse=True)
    return {secret: secrets[secret] for secret in longest_first}


def is_example_key(key: str) -> bool:
    """Is this still the text from an example, such as sk-your-api-key-here?"""
    return bool(re.search(r"your.*key", key, re.IGNORECASE))


def _is_placeholder(key: str) -> bool:
    """A local server takes any key, so people type ollama, lm-studio, EMPTY or 12345678.

    Such a key is no secret, and the same characters also appear in ordinary files.
    """
    if len(key) < _SHORTEST_SECRET or is_example_key(key):
        return True
    if len(key) >= _LONG_KEY:
        return False
    if key.isdecimal():
        counts = key in _COUNTING or key[::-1] in _COUNTING  # 12345678 or 87654321
        repeats = len(set(key)) == 1  # 88888888
        return counts or repeats
    return bool(re.fullmatch(r"[a-z_-]+|[A-Z_-]+", key))  # only words
