"""Serve a script or a recording for the length of a `with` block, and then judge the run."""

import contextlib
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from agent_tutor.host.server import Handler, Server, serving
from agent_tutor.host.start import environment
from agent_tutor.host.trace_writer import start_trace
from agent_tutor.language import _
from agent_tutor.model.errors import BadInput
from agent_tutor.model.response import KEY, Response, refusal
from agent_tutor.model.script import ScriptedModel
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
            if sys.version_info >= (3, 11):
                for remark in _remarks(server, player):
                    error.add_note(remark)  # it may be the cause of the test's error
            raise
        if crashes:
            raise crashes[0]
        if server.turned_away or player.problems():
            raise AssertionError("\n".join(_remarks(server, player)))


@contextlib.contextmanager
def _replacing(trace: Path | None) -> Iterator[None]:
    """Start with an empty trace. If the run fails, the earlier trace is put back."""
    if not trace or not trace.is_file() or not trace.stat().st_size:
        yield
        return
    try:
        start_trace(trace)
    except BadInput as error:
        raise ValueError(str(error)) from None
    with tempfile.TemporaryDirectory() as folder:
        earlier = shutil.copyfile(trace, Path(folder, "earlier"))
        trace.write_bytes(b"")
        try:
            yield
        except BaseException:
            shutil.copyfile(earlier, trace)
            raise


def _remarks(server: Server, player: Player) -> Iterator[str]:
    """The first problem, and whether the order of the requests may be behind a failure."""
    problems = server.turned_away + player.problems()
    if problems:
        yield _("The agent did not do what the test expects: {problem}").format(problem=problems[0])
    if not isinstance(player, ScriptedModel) or player.conversations < 2:
        return
    if not player.objections or player.objections[0] in player.mismatches:
        yield _(
            "The requests belong to {count} conversations. If those ran at the same time, that may "
            "be the cause: a script gives its replies in one order, whoever asks. Use replay(), or "
            "steps that are functions of the request."
        ).format(count=player.conversations)
