"""What a model gives back for one request, before any server sends it."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

KEY = "sk-scripted-not-a-secret"


@dataclass
class Response:
    body: Any  # a string is sent as it is, anything else as JSON
    status: int = 200
    retry: bool = False  # whether the SDK may try again after an error
    events: Iterable[Any] | None = None  # if given, these are streamed, and `body` is their sum
    headers: dict[str, str] | None = None  # for an error, in place of those that `retry` gives
    pause: float = 0  # seconds that the server waits after each event


def refusal(message: str, status: int = 400, **fields: Any) -> Response:
    error = {"message": message, "type": "invalid_request_error", **fields}
    return Response({"error": error}, status)


def headers_of(response: Response) -> dict[str, str]:
    """The HTTP headers that go with it."""
    if response.events is not None:
        return {"Content-Type": "text/event-stream"}
    headers = response.headers
    if headers is None:
        headers = {"retry-after-ms": "1"} if response.retry else {"x-should-retry": "false"}
    kind = "text/html" if isinstance(response.body, str) else "application/json"
    return {**headers, "Content-Type": kind}


def bytes_of(response: Response) -> Iterator[bytes]:
    """The HTTP body: one piece for a whole reply, and one for each event of a stream."""
    if response.events is None:
        body = response.body
        yield (body if isinstance(body, str) else json.dumps(body)).encode()
        return
    for event in response.events:
        yield (event if isinstance(event, str) else f"data: {json.dumps(event)}\n\n").encode()
