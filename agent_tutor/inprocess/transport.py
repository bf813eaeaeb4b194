"""Takes an SDK's requests where they would enter the network, and hands them to a function."""

import importlib
import importlib.util
import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from agent_tutor.inprocess.patch import replaced
from agent_tutor.model.response import KEY, Response, bytes_of, headers_of

HOST = "model.invalid"  # a name that can never exist

Respond = Callable[[str, Any], Response]  # takes a request's path and body, as a model's `handle`


def settings(model: str = "scripted-model") -> dict[str, str]:
    """Environment variables for either SDK. The key is a placeholder."""
    return {
        "OPENAI_BASE_URL": f"http://{HOST}/v1",
        "OPENAI_API_KEY": KEY,
        "OPENAI_MODEL": model,
        "ANTHROPIC_BASE_URL": f"http://{HOST}",
        "ANTHROPIC_API_KEY": KEY,
        "ANTHROPIC_MODEL": model,
    }


@contextmanager
def answered_by(respond: Respond) -> Iterator[None]:
    """Every request goes to `respond`, whichever host the program names."""
    with ExitStack() as stack:
        # The SDKs use one of these two, by their version.
        for library in filter(importlib.util.find_spec, ["httpx", "httpx2"]):
            for name, method in _methods(importlib.import_module(library), respond).items():
                stack.enter_context(replaced(f"{library}.HTTPTransport.{name}", method))
        yield


def _methods(httpx: Any, respond: Respond) -> dict[str, Callable[..., Any]]:
    def handle_request(_transport: object, request: Any) -> Any:
        response = respond(request.url.path, json.loads(request.read() or "{}"))
        headers = headers_of(response)
        return httpx.Response(response.status, headers=headers, content=body_of(response))

    def body_of(response: Response) -> Iterator[bytes]:
        yield from bytes_of(response)
        if response.failure == "hang":  # nothing here can wait, so the time is up at once
            raise httpx.ReadTimeout("The model sent nothing more.")
        if response.failure == "disconnect":
            raise httpx.ReadError("The model dropped the connection.")

    def nothing(*_arguments: object, **_options: object) -> None:
        """There is no connection to open or to close. Loading certificates is slow, too."""

    return {
        "handle_request": handle_request,
        **dict.fromkeys(["__init__", "__enter__", "__exit__", "close"], nothing),
    }
