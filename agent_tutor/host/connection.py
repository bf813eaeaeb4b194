"""The plumbing that the scripted model's server and the relay share."""

import contextlib
import socketserver
import threading
from collections.abc import Iterator, Mapping
from http.server import BaseHTTPRequestHandler
from typing import Any


class Connection(BaseHTTPRequestHandler):
    """One request. A stream goes in chunks, so a client can tell its end from a broken line."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # or a small chunk would wait for the next one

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

    def start_body(self, status: int, headers: Mapping[str, str]) -> None:
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        if "Content-Length" not in headers:
            self.send_header("Transfer-Encoding", "chunked")
        self.send_header("Connection", "close")
        self.end_headers()

    def send_chunk(self, data: bytes) -> None:
        if data:
            self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))

    def end_body(self) -> None:
        self.wfile.write(b"0\r\n\r\n")

    def send_whole(self, status: int, headers: Mapping[str, str], data: bytes) -> None:
        self.start_body(status, {**headers, "Content-Length": str(len(data))})
        self.wfile.write(data)

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # the client has given up
            self.handle_one_request()

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Threads(socketserver.ThreadingMixIn):
    """A thread for each request, so that a slow reply holds up no other."""

    daemon_threads = True
    request_queue_size = 128


@contextlib.contextmanager
def in_background(server: socketserver.BaseServer) -> Iterator[None]:
    with server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
