"""The client: it sends the history to the model in one HTTP request, and returns the reply."""

import ipaddress
import json
import ssl
import time
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, urlsplit

from agent_kit.compat import LOOPBACK
from agent_kit.provider.advice import advise
from agent_kit.provider.reply import JSON, NoAnswer, check_count, read_reply
from agent_kit.provider.retries import NO_RESPONSE, WAITS, next_wait, wait_asked_for
from agent_kit.redact import hide
from agent_kit.settings import BadSettings, extra_body, load_settings
from agent_kit.terminal import brief, note

# Importing the SDK takes a second. So the functions that need it import it themselves, at a time
# when --help has been answered and Ctrl-C is handled. This import is only for type checkers.
if TYPE_CHECKING:
    import openai

__all__ = ["Model", "LOOPBACK", "WAITS", "wait_asked_for"]  # what other files may import from here

_DEFAULT_TIMEOUT = 600  # seconds. A local model can be this slow.
_CONNECT_TIMEOUT = 10  # seconds
_MAX_ERROR_LENGTH = 800  # characters of a server's error that are shown


class Model:
    """The model that the settings name. Most programs need only chat()."""

    def __init__(self, verbose: bool, trace: Path | None) -> None:
        settings = load_settings()
        self.url = settings["OPENAI_BASE_URL"].partition("?")[0]
        self.key = settings["OPENAI_API_KEY"]
        self.name = settings["OPENAI_MODEL"]
        self.extra = extra_body()
        self.verbose = verbose
        self.trace = trace
        self.client = _make_client(self.url, settings)
        if trace:
            _check_writable(trace)

    def chat(self, messages: list[JSON], tools: list[JSON] | None = None) -> JSON:
        """Send the whole history, and return the assistant's next message, or raise NoAnswer."""
        request = {**self.extra, "model": self.name, "messages": messages}
        if tools:
            request["tools"] = tools
        request = _as_valid_json(request)

        note(f"[send]   {len(messages)} messages to {self.name}, waiting ...")
        if self.verbose:
            note(self.dump(request, indent=2))
        started = time.perf_counter()
        status, response = self.post(request)
        seconds = round(time.perf_counter() - started, 3)
        if self.verbose:
            note(self.dump(response, indent=2))
        self.record({"request": request, "response": response, "seconds": seconds})

        reply = read_reply(response) if status == 200 else None
        if reply is None:
            cause = brief(self.dump(response), _MAX_ERROR_LENGTH)
            advice = advise(f"HTTP {status}: {cause}")
            raise NoAnswer(f"{self.url} sent no usable reply (HTTP {status}): {cause}\n{advice}")
        check_count(messages, response)
        return reply

    def post(self, request: JSON) -> tuple[int, object]:
        """Send the request, with retries. Returns the last response's HTTP status and body."""
        waits: list[float] = []
        while True:
            status, text, headers = self.send(request)
            wait = next_wait(status, text, headers, waits)
            if wait is None:
                break
            failure = text if status == NO_RESPONSE else status
            note(f"[retry]  {failure}: trying again in {wait:g} s")
            time.sleep(wait)
            waits.append(wait)

        if status == NO_RESPONSE:
            raise NoAnswer(f"Nothing came back from {self.url}: {text}\n{advise(text)}")
        try:
            return status, json.loads(text.removeprefix("\ufeff"))  # without a byte order mark
        except (ValueError, RecursionError):
            return status, text  # not JSON: perhaps a web page

    def send(self, request: JSON) -> tuple[int, str, JSON]:
        """Send the request once. Returns the HTTP status, the body's text and the headers.

        If nothing comes back, the status is NO_RESPONSE, and the text describes the error.
        """
        import openai

        # This is the create() call of minimal.py, with two differences:
        # - with_raw_response gives us the body as text. Real replies may not fit the SDK's types.
        # - The SDK inspects every message in `messages`, which is slow for a long history. It
        #   sends `extra_body` as it is, and those fields win. So the real messages go in there.
        create = self.client.chat.completions.with_raw_response.create
        try:
            response = create(model=request["model"], messages=[], extra_body=request).http_response
        except openai.APIStatusError as error:  # a response came, with a status such as 401
            response = error.response
        except Exception as error:
            cause = error.__cause__ or error  # the SDK's own error says only "Connection error."
            return NO_RESPONSE, repr(cause), {}
        return response.status_code, response.text, dict(response.headers)

    def record(self, exchange: JSON) -> None:
        """Append one request and its response to the --trace file, if there is one."""
        if not self.trace:
            return
        try:
            with self.trace.open("a", encoding="utf-8", errors="backslashreplace") as file:
                print(self.dump(exchange), file=file)
        except OSError as error:  # this is no reason to throw the reply away
            note(f"Cannot write the --trace file: {error}")

    def dump(self, value: object, indent: int | None = None) -> str:
        """The value as JSON for a person to read, with secrets masked."""
        return hide(json.dumps(value, ensure_ascii=False, indent=indent))


def _make_client(base_url: str, settings: dict[str, str]) -> "openai.OpenAI":
    import openai

    url = urlsplit(settings["OPENAI_BASE_URL"])
    seconds = float(settings.get("OPENAI_TIMEOUT", _DEFAULT_TIMEOUT))
    try:
        # A proxy cannot reach a server on your own machine. trust_env=False ignores HTTP_PROXY
        # and the like. It ignores SSL_CERT_FILE too, so Python's own context has to read that.
        if not _is_this_machine(url.hostname or ""):
            http_client = openai.DefaultHttpxClient()
        elif url.scheme == "https":
            context = ssl.create_default_context()
            http_client = openai.DefaultHttpxClient(trust_env=False, verify=context)
        else:
            http_client = openai.DefaultHttpxClient(trust_env=False)
        return openai.OpenAI(
            base_url=base_url,
            api_key=settings["OPENAI_API_KEY"],
            default_query=dict(parse_qsl(url.query)),  # such as ?api-version=1
            timeout=openai.Timeout(seconds, connect=min(seconds, _CONNECT_TIMEOUT)),
            max_retries=0,  # the SDK retries in silence, even after a timeout; post() does it
            http_client=http_client,
        )
    except Exception as error:
        raise BadSettings(f"Check OPENAI_BASE_URL and your proxy settings: {error}") from error


def _is_this_machine(host: str) -> bool:
    """True for localhost, 127.0.0.1, ::1, and the 0.0.0.0 that servers print when they start."""
    name = host.removesuffix(".")
    if name == "localhost" or name.endswith(".localhost"):
        return True
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        # It is a name, or a short form that ipaddress does not take, such as 127.1.
        return name.startswith("127.") and name.replace(".", "").isdecimal()
    return address.is_loopback or address.is_unspecified


def _check_writable(trace: Path) -> None:
    """Find out now, before a request has been paid for."""
    try:
        trace.open("a").close()
    except OSError as error:
        raise BadSettings(f"Cannot write the --trace file: {error}") from error


def _as_valid_json(request: JSON) -> JSON:
    """A copy of the request, without the two things that JSON in UTF-8 cannot carry.

    Half of an emoji (a lone surrogate) becomes "?", and the number NaN becomes the text "NaN".
    Once in the history, either would make every later request fail.
    """
    data = json.dumps(request, ensure_ascii=False).encode(errors="replace")
    copy: JSON = json.loads(data, parse_constant=str)
    return copy
