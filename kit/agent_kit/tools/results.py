"""Turning what a tool returned into the text that the model gets."""

import dataclasses
import json
import re
from typing import Any

from agent_kit.redact import Secrets
from agent_kit.tools.table import MAX_RESULT, Plan

_MASK_NOTICE = (
    "\n[Masked: each [REDACTED:...] stands for a secret, such as an API key. "
    "The real text is different, so do not copy the mask into a file or a command.]"
)


def as_text(returned: object) -> str:
    """A result has to be text, so anything else is sent as JSON."""
    if isinstance(returned, str):
        return returned
    try:
        return json.dumps(returned, ensure_ascii=False, default=_for_json)
    except (TypeError, ValueError) as error:
        raise TypeError(
            f"The tool ran, but what it returned cannot be sent ({error}). "
            "Its function must return text, a dict or a list"
        ) from error


def _for_json(value: Any) -> object:
    """What to send for a value that JSON has no form for, such as a date or a database row."""
    if hasattr(value, "keys"):  # it works like a dict, as sqlite3.Row does
        return dict(value)
    if hasattr(value, "model_dump"):  # a Pydantic model
        return value.model_dump()
    if dataclasses.is_dataclass(value) and not isinstance(value, Plan):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    text = str(value)
    only_an_address = re.fullmatch(r"<.* at 0x\w+>", text)  # which tells the model nothing
    if only_an_address or isinstance(value, bytes | bytearray | Plan):
        raise TypeError(f"it holds a value of type {type(value).__name__}")
    return text


def for_the_model(text: str, secrets: Secrets) -> str:
    """The text with secrets masked, and then cut. In the other order, half a key could stay."""
    masked = secrets.hide(text)
    notice = _MASK_NOTICE if secrets.mask_in(masked) else ""  # a tool may have masked it too
    return clip(masked, MAX_RESULT - len(notice)) + notice


def clip(text: str, limit: int = MAX_RESULT) -> str:
    """Make a long text fit `limit` bytes, by cutting out its middle.

    The start says what a tool did, and the end says why it failed, so we keep both.
    """
    data = text.encode(errors="replace")
    if len(data) > limit:
        notice = (
            f"\n[Cut: the middle is missing. The result has {len(data)} bytes. Ask for less.]\n"
        )
        half = (limit - len(notice)) // 2
        data = data[:half] + notice.encode() + data[-half:]
    return data.decode(errors="ignore")  # drops a character that was cut in two
