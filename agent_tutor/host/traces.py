"""Reading a --trace file: one JSON line for each exchange."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from agent_tutor.host.console import note
from agent_tutor.language import _
from agent_tutor.model import formats
from agent_tutor.model.errors import BadInput
from agent_tutor.model.wire import JSON, Pool, dig, parse_or_keep

START = '{"request":'


def open_text(file: Path) -> TextIO:
    with file.open("rb") as stream:
        utf16 = stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    return file.open(encoding="utf-16" if utf16 else "utf-8-sig", errors="replace", newline="\n")


def read_text(file: Path) -> str:
    with open_text(file) as stream:
        return stream.read()


def read_lines(file: Path) -> Iterator[str]:
    with open_text(file) as stream:
        yield from stream


def read_trace(file: Path) -> tuple[list[JSON], list[int]]:
    """The exchanges, and the numbers of the lines that could not be read."""
    exchanges, damaged = [], []
    pool = Pool()  # a long run repeats each message hundreds of times; keep it once
    for number, line in enumerate(read_lines(file), 1):
        exchange = parse_or_keep(line)
        if line.strip() and not is_exchange(exchange):
            damaged.append(number)
            # A later run may have appended a whole exchange to a torn line.
            exchange = parse_or_keep(START + line.rpartition(START)[2])
        if is_exchange(exchange):
            exchange["request"] = pool.share(exchange["request"])
            exchanges.append(exchange)
    if not exchanges:
        message = _("{file} holds no exchange with a model. Record some: demo ch03 --trace FILE")
        raise BadInput(message.format(file=file))
    if damaged:
        message = _("{file}: skipped what could not be read on line {lines}.")
        note(message.format(file=file, lines=", ".join(map(str, damaged))))
    return exchanges, damaged


def is_exchange(value: object) -> bool:
    if not isinstance(value, dict) or formats.format_of(value) not in formats.CODECS:
        return False
    key = formats.history_key(value)
    history = dig(value, "request", key)
    if key == "input" and isinstance(history, str):
        return True
    return isinstance(history, list) and all(isinstance(item, dict) for item in history)
