"""An HTTP server on this machine. What it replies is up to a function."""

import contextlib
import socketserver
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any

from agent_tutor.host.console import note
from agent_tutor.host.streams import _paced
from agent_tutor.language import _
from agent_tutor.model import formats
from agent_tutor.model.response import KEY as KEY
from agent_tutor.model.response import Response as Response
from agent_tutor.model.response import bytes_of, headers_of
from agent_tutor.model.response import refusal as refusal
from agent_tutor.model.wire import dump, parse_or_keep

_Respond = Callable[[Any], Response]  # given a Chat Completions request
_Handle = Callable[[str, Any], Response]  # given the path, and a request in any format


class Handler(BaseHTTPRequestHandler):
    server: "Server"

    def do_POST(self) -> None:
        self.server.path = self.path
        self.server.authorization = self.headers.get("Authorization", "")
        request, started = parse_or_keep(self.read_body()), time.perf_counter()
        response = self._answer(request)
        self.server.last_response = response
        self.server.record(request, response.body, time.perf_counter() - started, response.status)
        self._send(response)

    def do_GET(self) -> None:
        self._send(self.server._turn_away(self.path, self.command))

    do_DELETE = do_GET

    def _answer(self, request: Any) -> Response:
        server, name = self.server, formats.format_at(self.path)
        if name is None or (name != formats.CHAT and not server._handle):
            return server._turn_away(self.path, "POST")
        if self.headers.get_content_type() != "application/json":
            server.turned_away.append(_("Send the header Content-Type: application/json"))
            return refusal(server.turned_away[-1], 415)
        if server._handle:
            return server._handle(self.path, request)
        assert server.respond
        return server.respond(request)

    def _send(self, response: Response) -> None:
        with contextlib.suppress(ConnectionError):  # the client has given up
            self.send_response(response.status)
            if response.events is None:
                self.send_whole(response)
            else:
                self.send_events(_paced(response.events, response.pause))

    def send_whole(self, response: Response) -> None:
        data = b"".join(bytes_of(response))
        self._send_headers({**headers_of(response), "Content-Length": str(len(data))})
        self.wfile.write(data)

    def send_events(self, events: Iterable[Any]) -> None:
        stream = Response(None, events=events)
        self._send_headers(headers_of(stream))
        for piece in bytes_of(stream):
            self.wfile.write(piece)

    def _send_headers(self, headers: dict[str, str]) -> None:
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def read_body(self) -> bytes:
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        # Node's and Java's clients can send chunks. Each is its size in hex on a line, then its
        # bytes and a line end. A size of 0 ends the body.
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size)
            self.rfile.readline()
        self.rfile.readline()
        return body

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Server(socketserver.TCPServer):
    """Give it `respond` to serve Chat Completions alone, or `handle` to serve all three formats.

    A ScriptedModel has a method of each name.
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
            trace.open("a").close()  # a bad path fails now, and not in the middle of a run
        super().__init__(("127.0.0.1", 0), Handler)
        self.respond, self._handle, self.trace = respond, handle, trace
        self.authorization = self.path = ""  # of the last request
        self.last_response: Response | None = None
        self.turned_away: list[str] = []  # why, for each request that never reached the function
        self.url = f"http://127.0.0.1:{self.server_address[1]}/v1"

    def settings(self, model: str = "scripted-model") -> dict[str, str]:
        """The three settings that lead a chapter here."""
        return {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": KEY, "OPENAI_MODEL": model}

    def _turn_away(self, path: str, method: str) -> Response:
        name = formats.format_at(path)
        if self._handle:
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

    def record(self, request: Any, response: Any, seconds: float, status: int = 200) -> None:
        """Add the last exchange to the trace, as a chapter's own --trace would."""
        if not self.trace:
            return
        if isinstance(request, bytes):  # it was no JSON
            request = request.decode(errors="replace")
        exchange = {"request": request, "response": response, "seconds": round(seconds, 3)}
        name = formats.format_at(self.path)
        if name and name != formats.CHAT:
            exchange["format"] = name
        if status != 200:
            exchange["status"] = status
        try:
            with self.trace.open("a", encoding="utf-8", errors="backslashreplace") as file:
                print(dump(exchange), file=file)
        except OSError as error:
            note(_("Cannot write the --trace file: {error}").format(error=error))


@contextlib.contextmanager
def serving(
    respond: _Respond | None = None, trace: Path | None = None, *, handle: _Handle | None = None
) -> Iterator[Server]:
    """A Server that runs in a thread until the block ends."""
    with Server(respond, trace, handle=handle) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
