"""Writing a trace: one JSON line for each exchange. traces.py reads it."""

import codecs
from pathlib import Path
from typing import Any

from agent_tutor.host.console import note
from agent_tutor.language import _
from agent_tutor.model import formats
from agent_tutor.model.errors import BadInput
from agent_tutor.model.wire import JSON


def exchange_of(
    format: str | None, request: Any, response: Any, seconds: float, status: int, failure: str
) -> JSON:
    if isinstance(request, bytes):  # it was no JSON
        request = request.decode(errors="replace")
    exchange = {"request": request, "response": response, "seconds": round(seconds, 3)}
    if format and format != formats.CHAT:
        exchange["format"] = format
    if status != 200:
        exchange["status"] = status
    if failure:
        exchange["failure"] = failure
    return exchange


def start_trace(file: Path) -> None:
    """Make the file now, so that a bad path does not fail in the middle of a run."""
    if file.is_file():
        with file.open("rb") as stream:
            start = stream.read(20).removeprefix(codecs.BOM_UTF8)
        if start and not start.startswith(b'{"request":'):
            message = _(
                "{file} exists and is not a trace, so it was left alone. Choose another name."
            )
            raise BadInput(message.format(file=file))
    file.open("a").close()


def add_to_trace(file: Path, line: str) -> None:
    try:
        with file.open("a", encoding="utf-8", errors="backslashreplace") as stream:
            print(line, file=stream)
    except OSError as error:
        note(_("Cannot write the --trace file: {error}").format(error=error))
