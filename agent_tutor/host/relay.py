"""A server on this machine that passes a program's requests on to a provider, and records them.

It forwards to one URL, and follows no redirect. Its own URL holds a random word that only the
program is told. It adds no key: the program sends its own, which must be the one for that URL.
"""

import contextlib
import select
import socket
import socketserver
import threading
import time
from dataclasses import dataclass, field
from datetime import datetime
from secrets import compare_digest, token_urlsafe
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

from agent_tutor.host import start
from agent_tutor.host.connection import Connection, Threads
from agent_tutor.host.recorder import Recorder
from agent_tutor.host.trace_writer import exchange_of
from agent_tutor.language import _
from agent_tutor.model import formats
from agent_tutor.model.errors import BadInput
from agent_tutor.model.response import bytes_of, headers_of, refusal
from agent_tutor.model.wire import JSON, parse_or_keep

# These describe one leg of the journey. With "location", the program would go round the relay.
_NOT_PASSED_ON = {"host", "connection", "keep-alive", "expect", "location"}
_NOT_PASSED_ON |= {"content-length", "transfer-encoding", "accept-encoding", "content-encoding"}


@dataclass(eq=False)
class _Passage:
    """A request on its way, and as much of the response as has come."""

    client: socket.socket
    format: str | None  # None for a request that a trace cannot hold, such as one for embeddings
    request: bytes
    started: float = field(default_factory=time.time)
    status: int = 200
    is_stream: bool = False
    received: bytearray = field(default_factory=bytearray)

    def client_has_left(self) -> bool:
        """It has nothing more to say, so all that can come from it is the end."""
        return bool(select.select([self.client], [], [], 0)[0])

    def exchange(self, failure: str) -> JSON:
        text = self.received.decode(errors="replace")
        response = (text or None) if failure else parse_or_keep(text)
        if self.is_stream and self.format and self.status == 200:
            whole = formats.whole_reply(self.format, text)
            response, failure = (whole, "") if whole else (text, failure or "break_off")
        request, seconds = parse_or_keep(self.request), time.time() - self.started
        exchange = exchange_of(self.format, request, response, seconds, self.status, failure)
        clock = datetime.fromtimestamp(self.started).astimezone()
        return exchange | {"time": clock.isoformat(timespec="seconds")}


class _Handler(Connection):
    server: "Relay"

    def do_POST(self) -> None:
        body = self.read_body()
        target = self.server.target_of(self.path)
        if target is None:
            self._refuse(_("This relay serves only the program that it started."), 403)
        elif not self._has_the_right_key():
            message = _(
                "The relay did not pass this key on, since it may be for another provider. Set it "
                "as OPENAI_API_KEY or ANTHROPIC_API_KEY, in the same place as the URL."
            )
            self._refuse(message, 403)
        else:
            self._forward(target, body)

    do_GET = do_DELETE = do_POST

    def _has_the_right_key(self) -> bool:
        bearer = self.headers.get("Authorization", "").removeprefix("Bearer").strip()
        return {bearer, self.headers.get("x-api-key", "")} <= {"", *self.server.keys}

    def _refuse(self, message: str, status: int) -> None:
        response = refusal(message, status)
        self.send_whole(status, headers_of(response), b"".join(bytes_of(response)))

    def _forward(self, target: str, body: bytes) -> None:
        passage = _Passage(self.connection, _format_of(target) if body else None, body)
        self.server.begin(passage)
        headers = _passed_on(self.headers)
        try:
            with self.server.http.stream(self.command, target, headers=headers, content=body) as up:
                up.headers.encoding = "latin-1"  # so that they go on as the same bytes
                passage.status = up.status_code
                passage.is_stream = "text/event-stream" in up.headers.get("Content-Type", "")
                self.start_body(up.status_code, _passed_on(up.headers))
                for piece in up.iter_bytes():
                    passage.received += piece
                    self.send_chunk(piece)
        except ConnectionError:  # the program has given up. The HTTP library has its own errors.
            self.server.end(passage, "hang")
        except Exception as error:  # the program loses its connection too, as it would without us
            self.server.end(passage, "disconnect", error)
        else:
            self.server.end(passage, "")
            self.end_body()


def _passed_on(headers: Any) -> dict[str, str]:
    pairs = headers.items()
    return {name: value.strip() for name, value in pairs if name.lower() not in _NOT_PASSED_ON}


def _format_of(url: str) -> str | None:
    """Not every provider has /v1 in its URL."""
    for name, codec in formats.CODECS.items():
        if urlsplit(url).path.endswith(codec.PATH.removeprefix("/v1")):
            return name
    return None


class Relay(Threads, socketserver.TCPServer):
    """Its `url` stands for the provider's. The recorder gets each exchange as it ends."""

    def __init__(self, url: str, keys: list[str], recorder: Recorder) -> None:
        self.keys, self._recorder = keys, recorder
        self._provider = _checked(url)
        self.http = _http_client(self._provider.hostname)
        self._word = token_urlsafe(16)
        self._lock = threading.Lock()
        self._passages: list[_Passage] = []
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}/{self._word}{self._provider.path}"

    def target_of(self, address: str) -> str | None:
        """The provider's URL for a request. None unless it is the program's, and stays below it."""
        path, _mark, query = address.partition("?")
        word, _slash, rest = path.removeprefix("/").partition("/")
        if not compare_digest(word.encode(), self._word.encode()):
            return None
        below = self._provider.path.rstrip("/") + "/"
        if ".." in unquote(rest) or not f"/{rest}".startswith(below):
            return None
        query = "&".join(part for part in (self._provider.query, query) if part)
        return self._provider._replace(path=f"/{rest}", query=query).geturl()

    def begin(self, passage: _Passage) -> None:
        """A request that timed out comes before its retry in the trace."""
        with self._lock:
            abandoned = [each for each in self._passages if each.client_has_left()]
            self._passages.append(passage)
        for each in abandoned:
            self.end(each, "hang")

    def end(self, passage: _Passage, failure: str, error: Exception | None = None) -> None:
        with self._lock:
            if passage not in self._passages:
                return
            self._passages.remove(passage)
            if error:
                message = _("the connection to {host} failed: {error!r}")
                self._recorder.warn(message.format(host=self._provider.hostname, error=error))
            if passage.format:
                self._recorder.record(passage.exchange(failure))

    def server_close(self) -> None:
        with self._lock:
            unfinished = list(self._passages)
        for passage in unfinished:
            self.end(passage, "hang")
        self.http.close()
        super().server_close()


def _checked(url: str) -> SplitResult:
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname:
            return parts
    raise BadInput(_("the base URL in your settings must look like https://host/v1"))


def _http_client(host: str | None) -> Any:
    """The SDK's own, so that proxies and certificates work as they do for the program."""
    from openai import DefaultHttpxClient

    is_far = host not in ("127.0.0.1", "localhost", "::1")
    try:
        return DefaultHttpxClient(follow_redirects=False, timeout=None, trust_env=is_far)
    except (ImportError, ValueError) as error:
        raise BadInput(_("cannot use your proxy settings: {error}").format(error=error)) from error


def redirected(env: dict[str, str], urls: dict[str, str]) -> dict[str, str]:
    """`env` with these URLs, which no .env file or proxy can overrule. The rest is unchanged."""
    scripted = start.environment({}, inherited=env)
    ours = {name: scripted[name] for name in ["NO_PROXY", "PYTHONPATH", *start.NO_UPLOADS]}
    theirs = {
        name: value
        for name, value in env.items()
        if name in scripted or not name.lower().endswith("_proxy")
    }
    return {**theirs, **ours, **urls, "AGENT_TUTOR_PRIVATE": ",".join([*urls, *start.NO_UPLOADS])}
