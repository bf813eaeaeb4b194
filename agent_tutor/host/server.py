"""An HTTP server on this machine. What it replies is up to a function."""

import contextlib
import socketserver
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from agent_tutor.host.connection import Connection, Threads, in_background
from agent_tutor.host.trace_writer import add_to_trace, exchange_of, start_trace
from agent_tutor.language import _
from agent_tutor.model import formats
from agent_tutor.model.response import KEY, Response, bytes_of, headers_of, refusal
from agent_tutor.model.wire import dump, parse_or_keep

_Respond = Callable[[Any], Response]  # given a Chat Completions request
_Handle = Callable[[str, Any], Response]  # given the path, and a request in any format


class Handler(Connection):
    server: "Server"

    def do_POST(self) -> None:
        request = parse_or_keep(self.read_body())
        with self.server.lock:
            self.server.path = self.path
            self.server.authorization = self.headers.get("Authorization", "")
            started = time.perf_counter()
            response = self.server.last_response = self._answer(request)
            self._record(request, response, time.perf_counter() - started)
        self._send(response)

    def do_GET(self) -> None:
        self._send(self.server.turn_away(self.path, self.command))

    do_DELETE = do_GET

    def _answer(self, request: Any) -> Response:
        server, name = self.server, formats.format_at(self.path)
        if name is None or (name != formats.CHAT and not server.handle):
            return server.turn_away(self.path, "POST")
        if self.headers.get_content_type() != "application/json":
            server.turned_away.append(_("Send the header Content-Type: application/json"))
            return refusal(server.turned_away[-1], 415)
        if server.handle:
            return server.handle(self.path, request)
        assert server.respond
        return server.respond(request)

    def _record(self, request: Any, response: Response, seconds: float) -> None:
        if not self.server.trace:
            return
        body, format = response.body, formats.format_at(self.path)
        if response.failure and body is not None:
            body = b"".join(bytes_of(response)).decode()
        exchange = exchange_of(format, request, body, seconds, response.status, response.failure)
        add_to_trace(self.server.trace, dump(exchange))

    def _send(self, response: Response) -> None:
        is_stream = response.events is not None
        if not is_stream and not response.failure:
            self.send_whole(response.status, headers_of(response), b"".join(bytes_of(response)))
            return
        if is_stream or response.body is not None:
            self.start_body(response.status, headers_of(response))
            for piece in bytes_of(response):
                self.send_chunk(piece)
                time.sleep(response.pause)
        if response.failure in ("", "break_off"):
            self.end_body()
        elif response.failure == "hang":
            self._wait_until_the_client_leaves()

    def _wait_until_the_client_leaves(self) -> None:
        self.connection.settimeout(0.05)
        while not self.server.is_closed:
            with contextlib.suppress(TimeoutError):
                if not self.connection.recv(1024):
                    return


class Server(socketserver.TCPServer):
    """Give it `respond` to serve Chat Completions alone, or `handle` to serve all three formats.

    A ScriptedModel has a method of each name. The function is called for one request at a time.
    """

    def __init__(
        self,
        respond: _Respond | None = None,
        trace: Path | None = None,
        *,
        handle: _Handle | None = None,
    ) -> None:
        if (respond is None) == (handle is None):
            raise TypeError("A server needs either respond or handle.")
        if trace:
            start_trace(trace)
        self.respond, self.handle = respond, handle
        self.trace = trace and trace.absolute()  # a program in this process may change folder
        self.lock, self.is_closed = threading.Lock(), False
        self.authorization = self.path = ""  # of the last request
        self.last_response: Response | None = None
        self.turned_away: list[str] = []  # why, for each request that never reached the function
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}/v1"

    def settings(self, model: str = "scripted-model") -> dict[str, str]:
        """The three settings that lead a chapter here."""
        return {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": KEY, "OPENAI_MODEL": model}

    def turn_away(self, path: str, method: str) -> Response:
        name = formats.format_at(path)
        if self.handle:
            sentence = formats.what_is_served(path, method)
        elif name and name != formats.CHAT:
            sentence = _(
                "This server speaks only Chat Completions, and the program used the {api} API. "
                "POST to /v1/chat/completions, not to {path}"
            ).format(api=formats.CODECS[name].TITLE, path=path)
        else:
            sentence = _("POST to /v1/chat/completions, not to {path}").format(path=path)
        self.turned_away.append(sentence)
        return refusal(sentence, 404)

    def server_close(self) -> None:
        with self.lock:  # a request that is being answered still reaches the trace
            self.is_closed = True
        super().server_close()


class _ThreadedServer(Threads, Server):
    pass


@contextlib.contextmanager
def serving(
    respond: _Respond | None = None, trace: Path | None = None, *, handle: _Handle | None = None
) -> Iterator[Server]:
    """A Server that runs in the background until the block ends."""
    server = _ThreadedServer(respond, trace, handle=handle)
    with in_background(server):
        yield server
