"""The client: one HTTP request to the model, and the ways in which it fails."""

import json
import re
import ssl
import time
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from advice import advise
from reply import JSON, NoAnswer, check_count, read_reply
from settings import BadSettings, extra_body, hide, load_settings
from terminal import brief, note

LOOPBACK = re.compile(r"(.+\.)?localhost\.?|127(\.\d+)+|0\.0\.0\.0|::1?")
# Seconds before each retry. A rate limit is often per minute. Status 0 is a lost connection.
WAITS = {429: [1, 2, 4, 8, 16, 30.0], 0: [0.5, 1], 408: [0.5, 1], 409: [0.5, 1], 500: [0.5, 1]}


class Model:
    def __init__(self, verbose: bool, trace: Path | None) -> None:
        settings = load_settings()
        self.url, self.key = settings["OPENAI_BASE_URL"].split("?")[0], settings["OPENAI_API_KEY"]
        self.name, self.extra = settings["OPENAI_MODEL"], extra_body()
        self.verbose, self.trace = verbose, trace
        import openai  # only now: it takes a second, during which Ctrl-C has to work

        try:
            url = urlsplit(settings["OPENAI_BASE_URL"])
            seconds = float(settings.get("OPENAI_TIMEOUT", 600))
            # A proxy cannot reach a server on your own machine. SSL_CERT_FILE still counts.
            local = LOOPBACK.fullmatch(url.hostname or "")
            verify = ssl.create_default_context() if local and url.scheme == "https" else True
            self.client = openai.OpenAI(
                base_url=self.url,
                api_key=self.key,
                default_query=dict(parse_qsl(url.query)),
                timeout=openai.Timeout(seconds, connect=min(seconds, 10)),
                max_retries=0,  # the SDK's are silent, and would pay for a slow reply again
                http_client=openai.DefaultHttpxClient(trust_env=not local, verify=verify),
            )
        except Exception as error:
            raise BadSettings(f"Check OPENAI_BASE_URL and your proxy settings: {error}") from error
        try:
            if trace:
                trace.open("a").close()
        except OSError as error:
            raise BadSettings(f"Cannot write the --trace file: {error}") from error

    def chat(self, messages: list[JSON], tools: list[JSON] | None = None) -> JSON:
        """Send the whole history, and return the assistant's next message."""
        request = {**self.extra, "model": self.name, "messages": messages}
        if tools:
            request["tools"] = tools
        # Half an emoji or a NaN cannot be sent, and would fail every later request too.
        data = json.dumps(request, ensure_ascii=False).encode(errors="replace")
        request = json.loads(data, parse_constant=str)

        note(f"[send]   {len(messages)} messages to {self.name}, waiting ...")
        if self.verbose:
            note(self.dump(request, indent=2))
        started = time.perf_counter()
        status, response = self.post(request)
        seconds = round(time.perf_counter() - started, 3)
        if self.verbose:
            note(self.dump(response, indent=2))
        self.record({"request": request, "response": response, "seconds": seconds})

        if status == 200 and (reply := read_reply(response)):
            check_count(messages, response)
            return reply
        cause = brief(self.dump(response), 800)
        advice = advise(f"HTTP {status}: {cause}")
        raise NoAnswer(f"{self.url} sent no usable reply (HTTP {status}): {cause}\n{advice}")

    def post(self, request: JSON) -> tuple[int, object]:
        """Send, and send again while the failure is one that passes, for about a minute at most."""
        status, text, headers = self.send(request)
        waits: list[float] = []
        while len(waits) < len(usual := WAITS.get(min(status, 500), [])):
            waits.append(wait_asked_for(headers) or usual[len(waits)])
            if headers.get("x-should-retry") == "false" or sum(waits) > 65:
                break
            note(f"[retry]  {status or text}: trying again in {waits[-1]:g} s")
            time.sleep(waits[-1])
            status, text, headers = self.send(request)
        if not status:
            raise NoAnswer(f"Nothing came back from {self.url}: {text}\n{advise(text)}")
        try:
            return status, json.loads(text.removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            return status, text

    def send(self, request: JSON) -> tuple[int, str, JSON]:
        """minimal.py's call. The reply is left raw: real ones may not fit the SDK's types."""
        import openai

        try:
            # extra_body fills the messages in, and spares them the SDK's slow walk through them.
            raw = self.client.chat.completions.with_raw_response.create(
                model=request["model"], messages=[], extra_body=request
            ).http_response
        except openai.APIStatusError as error:
            raw = error.response
        except Exception as error:
            final = isinstance(error, openai.APITimeoutError)  # the model may still be at work
            return 0, repr(error.__cause__ or error), {"x-should-retry": "false"} if final else {}
        return raw.status_code, raw.text, dict(raw.headers)

    def record(self, exchange: JSON) -> None:
        try:
            if self.trace:
                with self.trace.open("a", encoding="utf-8", errors="backslashreplace") as file:
                    print(self.dump(exchange), file=file)
        except OSError as error:  # no reason to throw the reply away
            note(f"Cannot write the --trace file: {error}")

    def dump(self, value: object, indent: int | None = None) -> str:
        return hide(json.dumps(value, ensure_ascii=False, indent=indent))


def wait_asked_for(headers: JSON) -> float:
    for name, unit in [("retry-after-ms", 0.001), ("retry-after", 1)]:
        if re.fullmatch(r"\d+(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    return 0
