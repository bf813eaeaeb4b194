"""The three wire formats: Chat Completions, OpenAI's Responses, and Anthropic's Messages.

A script is written in the Chat Completions form. Each format has a module here, its codec, which
converts to that form and from it. A request is checked before it is converted, because converting
would hide the very mistakes that a real server refuses.

An exchange is one line of a trace: {"request": ..., "response": ...}. Its "format" is "responses"
or "messages"; without one it is Chat Completions. Its "status" is there if that was not 200.
If the reply never ended, "failure" says why, and "response" is the text that did come, or null.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from agent_tutor.language import _
from agent_tutor.model.formats import chat, messages, responses
from agent_tutor.model.response import Response
from agent_tutor.model.wire import JSON, dig, objects, parse_or_keep

CHAT = "chat"


class Codec(Protocol):
    """`earlier` is the exchanges in this format that came before, oldest first."""

    TITLE: str
    PATH: str

    def request_to_chat(self, request: Any, earlier: Sequence[JSON]) -> Any: ...
    def response_to_chat(self, body: Any) -> Any: ...
    def response_from_chat(self, body: JSON, request: JSON, earlier: Sequence[JSON]) -> JSON: ...
    def error_from_chat(self, body: JSON, status: int) -> JSON: ...
    def is_reply(self, body: Any) -> bool: ...
    def events(self, body: JSON, request: JSON) -> Iterator[Any]: ...
    def joined(self, events: list[JSON]) -> JSON | None:
        """The whole reply that a stream's events add up to, or None if it has no proper end."""


CODECS: dict[str, Codec] = {CHAT: chat, "responses": responses, "messages": messages}


def format_at(path: str) -> str | None:
    """The format that is served at this path, such as "responses" at /v1/responses."""
    path = path.partition("?")[0]
    if "/v1/v1/" in path:
        return None
    return next((name for name, codec in CODECS.items() if path.endswith(codec.PATH)), None)


def what_is_served(path: str, method: str = "POST") -> str:
    """The sentence for a path that has no format."""
    sentence = _(
        "The scripted model does not serve {method} {path}. It serves POST to "
        "/v1/chat/completions, /v1/responses and /v1/messages."
    ).format(method=method, path=path)
    if "/v1/v1/" in path:
        return f"{sentence} {_('The path has /v1 twice: leave it off the base URL.')}"
    return sentence


def format_of(exchange: JSON) -> str:
    return str(exchange.get("format", CHAT))


def history_key(exchange: JSON) -> str:
    """Where its request holds the history."""
    return "input" if format_of(exchange) == "responses" else "messages"


def to_chat(exchange: JSON, earlier: Sequence[JSON] = ()) -> JSON:
    """The exchange with its request and its response in Chat Completions form.

    `earlier` is needed only for a Responses request that points back with previous_response_id.
    """
    codec = CODECS[format_of(exchange)]
    converted = {
        "request": codec.request_to_chat(exchange.get("request"), earlier),
        "response": codec.response_to_chat(exchange.get("response")),
    }
    return {name: value for name, value in exchange.items() if name != "format"} | converted


def all_to_chat(exchanges: Sequence[JSON]) -> list[JSON]:
    return [to_chat(exchange, exchanges[:index]) for index, exchange in enumerate(exchanges)]


def whole_reply(format: str, stream: str) -> JSON | None:
    """The reply that the text of a stream adds up to. None if it broke off, or makes no sense."""
    lines = stream.replace("\r", "\n").split("\n")
    data = [parse_or_keep(line.removeprefix("data:")) for line in lines if line.startswith("data:")]
    try:
        return CODECS[format].joined(objects(data))
    except (LookupError, TypeError, AttributeError):
        return None


def replayed(exchange: JSON, request: JSON) -> Response:
    """The recorded response, as an answer to `request`: streamed, if that asks for a stream.

    A trace holds every response whole. An error that was recorded without its status gets 400.
    """
    codec, body = CODECS[format_of(exchange)], exchange.get("response")
    if failure := exchange.get("failure"):
        return Response(body, events=None if body is None else [body], failure=failure, after=1)
    status = exchange.get("status")
    if not isinstance(status, int):
        status = 400 if dig(body, "error") and not codec.is_reply(body) else 200
    if status == 200 and isinstance(body, dict) and codec.is_reply(body):
        events = codec.events(body, request) if dig(request, "stream") else None
        return Response(body, events=events)
    return Response(body, status)
