"""Serve a script or a recording for the length of a `with` block, and then judge the run."""

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from agent_tutor.host.server import Handler, serving
from agent_tutor.host.start import environment
from agent_tutor.host.traces import START
from agent_tutor.language import _
from agent_tutor.model.response import KEY, Response, refusal
from agent_tutor.model.wire import JSON


@dataclass(frozen=True)
class Model:
    """What `scripted` and `replay` give to a test."""

    url: str  # the base URL, for OpenAI's SDK and for Anthropic's alike
    name: str  # the model's name. In a replay, it is the name in the trace.
    key: str  # an API key for a client that demands one. It is no secret.
    requests: list[JSON]  # the body of each request so far, exactly as it was sent
    env: dict[str, str] = field(repr=False)  # a whole environment, for an agent in a process


class Player(Protocol):
    """A script or a recording."""

    requests: list[JSON]

    def handle(self, path: str, request: Any) -> Response: ...
    def problems(self) -> list[str]: ...


class _AnySdk(Handler):
    """Anthropic's SDK adds /v1 to the base URL, and OpenAI's does not. One URL serves both."""

    def do_POST(self) -> None:
        if not self.path.startswith("/v1/"):
            self.path = f"/v1{self.path}"
        super().do_POST()


@contextlib.contextmanager
def serve(player: Player, name: str, trace: Path | None) -> Iterator[Model]:
    __tracebackhide__ = True  # pytest then shows the reader's test, and not this function
    crashes: list[Exception] = []  # raised by a function in the script, in the server's thread

    def handle(path: str, request: Any) -> Response:
        try:
            return player.handle(path, request)
        except Exception as error:
            crashes.append(error)
            return refusal(_("A step of the script raised {error!r}").format(error=error))

    with _replacing(trace), serving(handle=handle, trace=trace) as server:
        server.RequestHandlerClass = _AnySdk
        url = server.url.removesuffix("/v1")
        env = environment(server.settings(name) | {"OPENAI_BASE_URL": url})
        try:
            yield Model(url, name, KEY, player.requests, env)
        except Exception as error:
            problems = server.turned_away + player.problems()
            if problems and sys.version_info >= (3, 11):
                error.add_note(_verdict(problems[0]))  # it may be the cause of the test's error
            raise
        if crashes:
            raise crashes[0]
        if problems := server.turned_away + player.problems():
            raise AssertionError(_verdict(problems[0]))


@contextlib.contextmanager
def _replacing(trace: Path | None) -> Iterator[None]:
    """Start with an empty trace. If the run fails, the earlier trace is put back."""
    earlier = b""
    if trace and trace.exists():
        earlier = trace.read_bytes()
        if earlier and not earlier.startswith(START.encode()):
            message = _(
                "{file} exists and is not a trace, so it was left alone. Choose another name."
            )
            raise ValueError(message.format(file=trace))
        trace.write_bytes(b"")
    try:
        yield
    except BaseException:
        if trace and earlier:
            trace.write_bytes(earlier)
        raise


def _verdict(problem: str) -> str:
    return _("The agent did not do what the test expects: {problem}").format(problem=problem)
