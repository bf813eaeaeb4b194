"""A trace as a model: each request must be a recorded one, and gets the response to that one."""

from pathlib import Path
from typing import Any

from agent_tutor.host.traces import is_exchange, read_lines
from agent_tutor.language import _
from agent_tutor.model import formats
from agent_tutor.model.response import Response, refusal
from agent_tutor.model.wire import JSON, Pool, dig, parse_or_keep
from agent_tutor.testing._compare import Comparison

# A trace holds each reply whole, so it can be played to a client that streams or one that does not.
_STREAM_KEYS = ["stream", "stream_options"]


def read_recording(file: Path) -> list[JSON]:
    """`view` skips a damaged line. A test must not, or it would check less than it seems to."""
    exchanges, pool = [], Pool()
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
        exchanges.append(exchange | {"request": pool.share(exchange["request"])})
    if not exchanges:
        raise ValueError(_("{file} is empty. Record a run in it first.").format(file=file))
    return exchanges


class Recording:
    """A request holds its whole history, so within one conversation the order is still checked."""

    def __init__(self, exchanges: list[JSON], ignore: list[str], ignore_keys: list[str]) -> None:
        self.exchanges = exchanges
        self.comparison = Comparison(ignore, ignore_keys)
        self.requests: list[JSON] = []
        self.objection = ""  # the first one. After it, every request is refused.
        self._pool = Pool()
        self._unused = {  # by their place in the trace
            index: self._key(formats.format_of(exchange), exchange["request"])
            for index, exchange in enumerate(exchanges)
        }

    def _key(self, format: str | None, request: Any) -> tuple[str | None, bytes]:
        return format, self.comparison.fingerprint(_comparable(request))

    def model_name(self) -> str:
        return str(self.exchanges[0]["request"].get("model", "scripted-model"))

    def handle(self, path: str, request: Any) -> Response:
        self.requests.append(self._pool.share(request))
        key = self._key(formats.format_at(path), request)
        index = next((index for index, each in self._unused.items() if each == key), None)
        if index is None or self.objection:
            self.objection = self.objection or self._why_not(path, request)
            return refusal(self.objection, code="script_mismatch")
        del self._unused[index]
        response = formats.replayed(self.exchanges[index], request)
        response.retry = key in self._unused.values()  # only where the recorded run tried again
        return response

    def _why_not(self, path: str, request: Any) -> str:
        """How the newest request differs from the recorded one that it was most likely to be."""
        number = len(self.requests)
        if not self._unused:
            return _("request {number} is one too many: the trace has ended").format(number=number)
        exchange = self._nearest(request)
        if formats.format_at(path) != formats.format_of(exchange):
            recorded = formats.CODECS[formats.format_of(exchange)].PATH
            message = _("request {number} went to {path}, but in the trace it went to {recorded}")
            return message.format(number=number, path=path, recorded=recorded)
        diff = self.comparison.diff(_comparable(exchange["request"]), _comparable(request))
        message = _("request {number} differs from the trace (- recorded, + sent now)")
        return "\n".join([message.format(number=number), *diff])

    def _nearest(self, request: Any) -> JSON:
        """The next one in the trace, or a later one that is as long and differs less."""
        first, *later = (self.exchanges[index] for index in self._unused)
        as_long = [each for each in later if _length(each["request"]) == _length(request)]
        return min(
            [first, *as_long], key=lambda each: self.comparison.distance(each["request"], request)
        )

    def problems(self) -> list[str]:
        if self.objection:
            return [self.objection]
        if self._unused:
            message = _("request {number} never came (replies left over: {unused})")
            return [message.format(number=min(self._unused) + 1, unused=len(self._unused))]
        return []


def _length(request: Any) -> int:
    history = dig(request, "messages") or dig(request, "input")
    return len(history) if isinstance(history, list) else 1


def _comparable(request: Any) -> Any:
    if not isinstance(request, dict):
        return repr(request)
    return {key: value for key, value in request.items() if key not in _STREAM_KEYS}
