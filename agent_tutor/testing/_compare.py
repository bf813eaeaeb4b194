"""A short diff of two requests. It names each place that differs:

messages[3].content
- '{"id": 1, "price": 24}'
+ 'Error: no such table: orders'
"""

import hashlib
import os
import re
from collections.abc import Iterator
from typing import Any

from agent_tutor.language import _

_MAX_PLACES = 3
_WIDTH = 100  # how many characters of a value are shown
_LEAD = 30  # how many of those come before the first difference


class Comparison:
    def __init__(self, ignore: list[str], ignore_keys: list[str]) -> None:
        self.patterns = [re.compile(pattern) for pattern in ignore]
        self.ignore_keys = ignore_keys

    def fingerprint(self, request: Any) -> bytes:
        """The same for two requests between which there is no diff."""
        return hashlib.sha256(ascii(sorted(self._values(request, ""))).encode()).digest()

    def distance(self, recorded: Any, sent: Any) -> int:
        return len(set(self._values(recorded, "")) ^ set(self._values(sent, "")))

    def diff(self, recorded: Any, sent: Any) -> list[str]:
        """The lines of the diff. There are none if the two are the same."""
        old, new = dict(self._values(recorded, "")), dict(self._values(sent, ""))
        places = [place for place in old | new if old.get(place) != new.get(place)]
        lines = []
        for place in places[:_MAX_PLACES]:
            before, after = old.get(place, _("(nothing)")), new.get(place, _("(nothing)"))
            start = max(len(os.path.commonprefix([before, after])) - _LEAD, 0)
            lines.append(place.removeprefix("."))
            lines.append(f"- {_excerpt(before, start)}")
            lines.append(f"+ {_excerpt(after, start)}")
        if len(places) > _MAX_PLACES:
            lines.append(_("... and {count} more places").format(count=len(places) - _MAX_PLACES))
        return lines

    def _values(self, value: Any, place: str) -> Iterator[tuple[str, str]]:
        """Each value inside the JSON, with its place: {"a": [7]} gives (".a[0]", "7")."""
        if isinstance(value, dict) and value:
            for key, item in value.items():
                if key not in self.ignore_keys:
                    yield from self._values(item, f"{place}.{key}")
        elif isinstance(value, list) and value:
            for index, item in enumerate(value):
                yield from self._values(item, f"{place}[{index}]")
        elif isinstance(value, str):
            for pattern in self.patterns:
                value = pattern.sub("<ignored>", value)
            yield place, repr(value)
        else:
            yield place, repr(value)


def _excerpt(text: str, start: int) -> str:
    before = "..." if start else ""
    after = "..." if len(text) > start + _WIDTH else ""
    return before + text[start : start + _WIDTH] + after
