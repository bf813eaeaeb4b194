"""A trace: a file with one line of JSON for each request, which `agent_tutor view` can show."""

import json
import threading
from pathlib import Path

from agent_kit.env_file import BadSettings
from agent_kit.events import Reporter
from agent_kit.tools.table import JSON


class Trace:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self._lock = threading.Lock()  # so that the lines of two threads do not mix
        try:
            self.path.open("a").close()  # find out now, before a request has been paid for
        except OSError as error:
            raise BadSettings(f"Cannot write the trace file: {error}") from error

    def add(self, exchange: JSON, reporter: Reporter) -> None:
        line = reporter.secrets.hide(json.dumps(exchange, ensure_ascii=False)) + "\n"
        try:
            with self._lock, self.path.open("ab") as file:
                file.write(line.encode(errors="backslashreplace"))
        except OSError as error:  # this is no reason to throw the reply away
            reporter.tell("notice", f"Cannot write the trace file: {error}")
