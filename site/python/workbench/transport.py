"""Takes the SDK's requests where they would enter the network, and hands them to a function."""

import contextlib
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from unittest import mock

import httpx2

from agent_tutor.model.response import KEY
from agent_tutor.model.wire import JSON

HOST = "model.invalid"  # a name that can never exist: these requests stay inside Python


@dataclass
class Answer:
    status: int
    body: Any  # what the page shows as the reply
    pieces: Iterable[bytes]  # what the SDK reads
    content_type: str


Respond = Callable[[str, JSON], Answer]  # takes the path and the body of a request


def settings(model: str) -> dict[str, str]:
    """They lead either SDK here. The key is a placeholder: a real one never enters Python."""
    return {
        "OPENAI_BASE_URL": f"http://{HOST}/v1",
        "OPENAI_API_KEY": KEY,
        "OPENAI_MODEL": model,
        "ANTHROPIC_BASE_URL": f"http://{HOST}",
        "ANTHROPIC_API_KEY": KEY,
        "ANTHROPIC_MODEL": model,
    }


@contextlib.contextmanager
def answered_by(respond: Respond) -> Iterator[None]:
    usual = httpx2.HTTPTransport.handle_request

    def handle(transport: httpx2.HTTPTransport, request: httpx2.Request) -> httpx2.Response:
        if request.url.host != HOST:
            return usual(transport, request)
        answer = respond(request.url.path, json.loads(request.read() or "{}"))
        # The SDK must not try again by itself: a provider may charge for each try.
        headers = {"content-type": answer.content_type, "x-should-retry": "false"}
        return httpx2.Response(answer.status, headers=headers, content=iter(answer.pieces))

    with mock.patch.object(httpx2.HTTPTransport, "handle_request", handle):
        yield
