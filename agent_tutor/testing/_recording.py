"""A trace as a model: each request must be the recorded one, and gets the recorded response."""

from pathlib import Path
from typing import Any

from agent_tutor.host.traces import is_exchange, read_lines
from agent_tutor.language import _
from agent_tutor.model import formats
from agent_tutor.model.response import Response, refusal
from agent_tutor.model.wire import JSON, parse_or_keep
from agent_tutor.testing._compare import Comparison

# A trace holds each reply whole, so it can be played to a client that streams or one that does not.
_STREAM_KEYS = ["stream", "stream_options"]


def read_recording(file: Path) -> list[JSON]:
    """`view` skips a damaged line. A test must not, or it would check less than it seems to."""
    exchanges = []
    for number, line in enumerate(read_lines(file), 1):
        if not line.strip():
            continue
        exchange = parse_or_keep(line)
        if not is_exchange(exchange) or "response" not in exchange:
            message = _(
                "Line {number} of {file} is not a JSON object with a request and a response. "
                "The file is damaged, or is not a trace. Record it again."
            )
            raise ValueError(message.format(number=number, file=file))
        exchanges.append(exchange)
    if not exchanges:
        raise ValueError(_("{file} is empty. Record a run in it first.").format(file=file))
    return exchanges


class Recording:
    def __init__(self, exchanges: list[JSON], ignore: list[str], ignore_keys: list[str]) -> None:
        self.exchanges = exchanges
        self.comparison = Comparison(ignore, ignore_keys)
        self.requests: list[JSON] = []
        self.objection = ""  # the first one. After it, every request is refused.

    def model_name(self) -> str:
        return str(self.exchanges[0]["request"].get("model", "scripted-model"))

    def handle(self, path: str, request: Any) -> Response:
        self.requests.append(request)
        self.objection = self.objection or self._check(path, request)
        if self.objection:
            return refusal(self.objection)
        return formats.replayed(self.exchanges[len(self.requests) - 1], request)

    def _check(self, path: str, request: Any) -> str:
        """Why the newest request is not the recorded one, or "" if it is."""
        number = len(self.requests)
        if number > len(self.exchanges):
            return _("request {number} is one too many: the trace has ended").format(number=number)
        exchange = self.exchanges[number - 1]
        if formats.format_at(path) != formats.format_of(exchange):
            recorded = formats.CODECS[formats.format_of(exchange)].PATH
            message = _("request {number} went to {path}, but in the trace it went to {recorded}")
            return message.format(number=number, path=path, recorded=recorded)
        if diff := self.comparison.diff(_comparable(exchange["request"]), _comparable(request)):
            message = _("request {number} differs from the trace (- recorded, + sent now)")
            return "\n".join([message.format(number=number), *diff])
        return ""

    def problems(self) -> list[str]:
        if self.objection:
            return [self.objection]
        if unused := len(self.exchanges) - len(self.requests):
            message = _("request {number} never came (replies left over: {unused})")
            return [message.format(number=len(self.requests) + 1, unused=unused)]
        return []


def _comparable(request: Any) -> Any:
    if not isinstance(request, dict):
        return repr(request)
    return {key: value for key, value in request.items() if key not in _STREAM_KEYS}
