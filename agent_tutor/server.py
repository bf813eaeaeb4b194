"""A Chat Completions server on loopback. What it replies is up to a function."""

import contextlib
import json
import socketserver
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from typing import Any

from agent_tutor.wire import parse_or_keep

KEY = "sk-scripted-not-a-secret"


@dataclass
class Response:
    body: Any  # a string is sent as it is, anything else as JSON
    status: int = 200
    retry: bool = False  # whether the SDK may try again after an error


def refusal(message: str, status: int = 400) -> Response:
    return Response({"error": {"message": message, "type": "invalid_request_error"}}, status)


class Handler(BaseHTTPRequestHandler):
    server: "Server"

    def do_POST(self) -> None:
        self.server.authorization = self.headers.get("Authorization", "")
        request = parse_or_keep(self.read_body())
        if not self.path.endswith("/v1/chat/completions"):
            response = refusal(f"POST to /v1/chat/completions, not to {self.path}", 404)
        elif self.headers.get_content_type() != "application/json":
            response = refusal("Send the header Content-Type: application/json", 415)
        else:
            response = self.server.respond(request)
        self.server.last_response = response
        page = isinstance(response.body, str)
        data = (response.body if page else json.dumps(response.body)).encode()
        with contextlib.suppress(ConnectionError):  # the client has given up
            self.send_response(response.status)
            self.send_header("Content-Type", "text/html" if page else "application/json")
            self.send_header("Content-Length", str(len(data)))
            if response.retry:
                self.send_header("retry-after-ms", "1")
            else:
                self.send_header("x-should-retry", "false")
            self.end_headers()
            self.wfile.write(data)

    def read_body(self) -> bytes:
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""  # Node's and Java's clients can send it in chunks
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Server(socketserver.TCPServer):
    def __init__(self, respond: Callable[[Any], Response]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.respond = respond
        self.authorization = ""
        self.last_response: Response | None = None
        self.url = f"http://127.0.0.1:{self.server_address[1]}/v1"

    def settings(self, model: str = "scripted-model") -> dict[str, str]:
        """The three settings that lead a chapter here."""
        return {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": KEY, "OPENAI_MODEL": model}


@contextlib.contextmanager
def serving(respond: Callable[[Any], Response]) -> Iterator[Server]:
    with Server(respond) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
