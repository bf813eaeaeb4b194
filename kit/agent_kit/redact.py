"""Masking (redacting) secrets, so that they reach neither the screen, a trace nor the model."""

import json
import re
from collections.abc import Iterable

SECRET_NAMES = ("KEY", "TOKEN", "SECRET", "PASSWORD", "HEADERS")  # how such a variable's name ends
_LOGIN_IN_URL = re.compile(r"//([^/]*)@")  # the me:password in https://me:password@host
_SHORTEST_KEY = 8  # characters. To mask a shorter key would damage ordinary text.
_LONG_KEY = 12  # characters. A key with this many is always masked.
_TELLING_START = 16  # characters. Many keys share a shorter start, such as sk-ant-api03-
_COUNTING = "01234567890123456789"


class Secrets:
    """The secrets among some variables, which are given as (name, value) pairs."""

    def __init__(self, variables: Iterable[tuple[str, str]] = ()) -> None:
        self._variables = list(variables)
        self._masks: dict[str, str] = {}  # each secret, and what is shown in its place
        for name, value in self._variables:
            self._add(name, value.strip())

        # One regular expression finds them all. Longest first, in case one is a part of another.
        longest_first = sorted(self._masks, key=len, reverse=True)
        self._pattern = re.compile("|".join(_pattern_for(secret) for secret in longest_first))

    def _add(self, name: str, value: str) -> None:
        mask = f"[REDACTED:{name}]"
        if name.upper().endswith(SECRET_NAMES) and not _is_placeholder(value):
            self._masks.setdefault(value, mask)
            self._masks.setdefault(json.dumps(value)[1:-1], mask)  # JSON escapes each " and \
        if name.endswith("_BASE_URL"):
            for login in _LOGIN_IN_URL.findall(value):
                self._masks.setdefault(f"//{login}@", f"//{mask}@")

    def plus(self, variables: Iterable[tuple[str, str]]) -> "Secrets":
        """These secrets, and those among some more variables."""
        return Secrets([*self._variables, *variables])

    def hide(self, text: str) -> str:
        """The text with each secret masked: sk-3f9a71c2 becomes [REDACTED:OPENAI_API_KEY]."""
        if not self._masks:
            return text
        text = self._pattern.sub(lambda secret: self._masks[secret[0]], text)
        for secret, mask in self._masks.items():
            text = _hide_start(text, secret, mask)
        return text

    def mask_in(self, text: str) -> str:
        """A mask that is in the text and stands for a real secret, or "" if there is none."""
        for replacement in self._masks.values():
            mask = replacement.strip("/@")
            if mask in text:
                return mask
        return ""

    def safe_length(self, text: str) -> int:
        """How much of an unfinished text can be masked now. The rest may be a secret's start."""
        if not self._masks:
            return len(text)
        length = len(text)
        for secret in self._masks:
            for start in range(max(len(text) - len(secret), 0), length):
                if secret.startswith(text[start:]):
                    length = start
                    break
        for whole_secret in self._pattern.finditer(text):
            if whole_secret.start() < length < whole_secret.end():  # never cut through one
                return whole_secret.start()
        return length


def is_example_key(key: str) -> bool:
    """Is this still the text from an example, such as sk-your-api-key-here?"""
    return bool(re.search(r"your.*key", key, re.IGNORECASE))


def _hide_start(text: str, key: str, mask: str) -> str:
    """Mask the start of a long key. A reply that breaks off may end in the middle of one."""
    start = key[:_TELLING_START]
    is_one_long_word = start != key and re.fullmatch(r"[\w-]+", key)  # not a path or a header
    if not is_one_long_word or start not in text:
        return text
    word = re.compile(re.escape(start) + r"[A-Za-z0-9_-]*")
    return word.sub(lambda found: mask if key.startswith(found[0]) else found[0], text)


def _pattern_for(secret: str) -> str:
    if secret.isdecimal() and len(secret) < _LONG_KEY:
        return rf"(?<!\d){secret}(?!\d)"  # the same digits inside a longer number are not the key
    return re.escape(secret)


def _is_placeholder(key: str) -> bool:
    """A local server takes any key, so people type ollama, lm-studio, EMPTY or 12345678.

    Such a key is no secret, and the same characters also appear in ordinary files.
    """
    if len(key) < _SHORTEST_KEY or is_example_key(key):
        return True
    if len(key) >= _LONG_KEY:
        return False
    if key.isdecimal():
        counts = key in _COUNTING or key[::-1] in _COUNTING  # 12345678 or 87654321
        repeats = len(set(key)) == 1  # 88888888
        return counts or repeats
    return bool(re.fullmatch(r"[a-z _-]+|[A-Z _-]+", key))  # only words
