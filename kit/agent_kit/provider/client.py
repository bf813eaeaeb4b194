"""The client: it sends the history to the model in one HTTP request, and returns what came back."""

import json
import time
from datetime import datetime
from typing import Any

from agent_kit.events import Reporter
from agent_kit.provider.advice import advise
from agent_kit.provider.reply import NoAnswer, content_of, fields, first_choice
from agent_kit.provider.retries import NO_RESPONSE, next_wait
from agent_kit.provider.stream import LiveText, assemble
from agent_kit.settings import KEY, URL, load_settings
from agent_kit.tools.table import JSON


class Model:
    """A model at a provider. What you leave out comes from the settings."""

    def __init__(
        self,
        url: str = "",
        key: str = "",
        name: str = "",
        *,
        extra_body: JSON | None = None,
        timeout: float | None = None,
    ) -> None:
        given = {URL: url, KEY: key, "OPENAI_MODEL": name}
        if extra_body is not None:
            given["OPENAI_EXTRA_BODY"] = json.dumps(extra_body)
        if timeout is not None:
            given["OPENAI_TIMEOUT"] = str(timeout)
        self.settings = load_settings(given=given)
        self.url = self.settings.secrets.hide(self.settings.values[URL].partition("?")[0])
        self.name = self.settings.values["OPENAI_MODEL"]

        # Importing the SDK takes a second. So it waits until now, when --help has been answered,
        # the settings are known to be good, and Ctrl-C is handled.
        from agent_kit.provider.connection import connect

        self.client = connect(self.settings)

    def chat(
        self, messages: list[JSON], tools: list[JSON], stream: bool, reporter: Reporter
    ) -> JSON:
        """Send the whole history. Returns the request and its response, as a trace holds them."""
        request: JSON = {**self.settings.extra_body(), "model": self.name, "messages": messages}
        if tools:
            request["tools"] = tools
        if stream:
            request["stream"] = True
            request.setdefault("stream_options", {"include_usage": True})

        reporter.tell("send", f"{len(messages)} messages to {self.name}, waiting ...", request)
        sent_at = datetime.now().astimezone().isoformat(timespec="seconds")
        started = time.perf_counter()
        response = self._post(request, stream, reporter)
        try:
            body = self._receive(response, LiveText(reporter, enabled=stream))
        finally:
            response.close()

        seconds = round(time.perf_counter() - started, 3)
        exchange = {"request": request, "response": body, "seconds": seconds, "time": sent_at}
        if response.status_code != 200:
            exchange["status"] = response.status_code
        return exchange

    def _post(self, request: JSON, stream: bool, reporter: Reporter) -> Any:
        """Send the request, with retries. Returns the last HTTP response."""
        waits: list[float] = []
        while True:
            response, error = self._send(request, stream)
            if response is None:
                wait = next_wait(NO_RESPONSE, error, {}, waits)
            elif response.status_code == 200:
                wait = None
            else:
                wait = next_wait(response.status_code, response.text, response.headers, waits)
            if wait is None:
                break
            reporter.tell("retry", f"{error}: trying again in {wait:g} s")
            time.sleep(wait)
            waits.append(wait)

        if response is None:
            raise NoAnswer(f"Nothing came back from {self.url}: {error}\n{advise(error)}")
        return response

    def _send(self, request: JSON, stream: bool) -> tuple[Any, str]:
        """Send the request once. Returns the HTTP response or None, and what went wrong."""
        import openai

        # This is the create() call of the chapters, with two differences:
        # - with_raw_response gives the body as it came. Real replies may not fit the SDK's types.
        # - The SDK inspects every message in `messages`, which is slow for a long history. It
        #   sends `extra_body` as it is, and those fields win. So the real messages go in there.
        create = self.client.chat.completions.with_raw_response.create
        options: JSON = {"stream": True} if stream else {}
        try:
            raw = create(model=self.name, messages=[], extra_body=request, **options)
            if not _is_a_stream(raw.http_response):
                raw.http_response.read()
            return raw.http_response, ""
        except openai.APIStatusError as error:  # a response came, with a status such as 401
            return error.response, str(error.status_code)
        except Exception as error:
            cause = error.__cause__ or error  # the SDK's own error says only "Connection error."
            return None, repr(cause)

    def _receive(self, response: Any, live: LiveText) -> object:
        """The response's body: JSON, or text if it is something else, such as a web page."""
        import openai

        if _is_a_stream(response):
            chunks = openai.Stream(cast_to=object, response=response, client=self.client)
            return assemble(chunks, live)
        try:
            body = json.loads(response.text.removeprefix("\ufeff"))  # without a byte order mark
        except (ValueError, RecursionError):
            return response.text
        if response.status_code == 200:  # a server may send all at once, though we asked for pieces
            live.add(content_of(fields(first_choice(body).get("message"))))
            live.finish()
        return body


def _is_a_stream(response: Any) -> bool:
    content_type = response.headers.get("content-type", "")
    return response.status_code == 200 and "event-stream" in content_type
