"""Reading a --trace file: one JSON line for each exchange."""

import codecs
from pathlib import Path

from agent_tutor.console import BadInput, note
from agent_tutor.wire import JSON, dig, parse_or_keep

START = '{"request":'


def read_text(file: Path) -> str:
    data = file.read_bytes()
    utf16 = data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    return data.decode("utf-16" if utf16 else "utf-8-sig", "replace")


def read_trace(file: Path) -> tuple[list[JSON], list[int]]:
    """The exchanges, and the numbers of the lines that could not be read."""
    exchanges, damaged = [], []
    for number, line in enumerate(read_text(file).split("\n"), 1):
        exchange = parse_or_keep(line)
        if line.strip() and not is_exchange(exchange):
            damaged.append(number)
            # A later run may have appended a whole exchange to a torn line.
            exchange = parse_or_keep(START + line.rpartition(START)[2])
        if is_exchange(exchange):
            exchanges.append(exchange)
    if not exchanges:
        raise BadInput(f"{file} holds no exchange. Record some with: demo ch03 --trace FILE")
    if damaged:
        note(f"{file}: skipped what could not be read on line {', '.join(map(str, damaged))}.")
    return exchanges, damaged


def is_exchange(value: object) -> bool:
    messages = dig(value, "request", "messages")
    return isinstance(messages, list) and all(isinstance(item, dict) for item in messages)
