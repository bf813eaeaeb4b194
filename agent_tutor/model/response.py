"""What a model gives back for one request, before any server sends it."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from agent_tutor.language import _

KEY = "sk-scripted-not-a-secret"


@dataclass
class Response:
    body: Any  # a string is sent as it is, anything else as JSON
    status: int = 200
    retry: bool = False  # whether the SDK may try again after an error
    events: Iterable[Any] | None = None  # if given, these are streamed, and `body` is their sum
    headers: dict[str, str] | None = None  # for an error, in place of those that `retry` gives
    pause: float = 0  # seconds that the server waits after each event
    # "hang", "disconnect" or "break_off": what happens once a part of the reply has been sent.
    # If there is no body, not even the status is sent.
    failure: str = ""
    after: int | None = None  # how many events that part has, if not half of them
    mismatch: str = ""  # why the request does not fit the script. No provider's rule is broken.


def refusal(
    message: str,
    status: int = 400,
    *,
    retry_after: float | None = None,
    code: str | None = None,
    type: str = "invalid_request_error",
    param: str | None = None,
) -> Response:
    """An error. With `retry_after`, the SDK tries again after that many seconds."""
    error = {"message": message, "type": type, "param": param, "code": code}
    response = Response({"error": error}, status)
    if retry_after is not None:
        if status not in (408, 409, 429) and status < 500:
            problem = _("retry_after would do nothing: the SDKs never retry status {status}.")
            raise TypeError(problem.format(status=status))
        if retry_after < 0:
            raise ValueError(_("{name} cannot be negative.").format(name="retry_after"))
        # The SDKs ignore a wait of 0, and choose a longer one themselves.
        milliseconds = max(round(retry_after * 1000), 1)
        response.headers = {"Retry-After": f"{retry_after:g}", "retry-after-ms": str(milliseconds)}
    return response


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
    """The HTTP body, as far as it is sent: one piece, or one for each event of a stream."""
    body, events = response.body, response.events
    if events is None:
        if response.failure and body is None:
            return
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        yield data[: len(data) // 2] if response.failure else data
        return
    if response.failure:
        events = list(events)
        events = events[: len(events) // 2 if response.after is None else response.after]
    for event in events:
        yield (event if isinstance(event, str) else f"data: {json.dumps(event)}\n\n").encode()
