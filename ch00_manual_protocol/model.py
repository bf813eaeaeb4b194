"""The client: one HTTP request to the model, and the ways in which it fails."""

import json
import re
import time
from pathlib import Path

from reply import JSON, NoAnswer, read_reply
from settings import BadSettings, extra_body, load_settings
from terminal import brief, note

LOOPBACK = re.compile(r"https?://(localhost|127(\.\d+){3}|\[::1\])(:\d+)?(/.*)?", re.IGNORECASE)
ADVICE = {
    200: "If that is a web page, check OPENAI_BASE_URL: it often ends in /v1.",
    400: "If that names a model or an option, check OPENAI_MODEL and OPENAI_EXTRA_BODY.",
    401: "Check OPENAI_API_KEY: it must come from the provider at OPENAI_BASE_URL.",
    402: "Check the balance of the account behind OPENAI_API_KEY.",
    403: "Check that OPENAI_API_KEY may use OPENAI_MODEL, and from your region.",
    404: "Check OPENAI_BASE_URL (it often ends in /v1) and OPENAI_MODEL.",
    429: "Wait a little, or check the quota of OPENAI_API_KEY.",
    500: "The server is in trouble. Try again later, or check OPENAI_BASE_URL.",
}


class Model:
    def __init__(self, verbose: bool, trace: Path | None) -> None:
        settings = load_settings()
        self.url, self.key = settings["OPENAI_BASE_URL"], settings["OPENAI_API_KEY"]
        self.name, self.extra = settings["OPENAI_MODEL"], extra_body()
        self.verbose, self.trace = verbose, trace
        import openai  # only now: it takes a second, during which Ctrl-C has to work

        try:
            self.client = openai.OpenAI(
                base_url=self.url,
                api_key=self.key,
                timeout=float(settings.get("OPENAI_TIMEOUT", 120)),
                # A proxy cannot reach a server on your own machine.
                http_client=openai.DefaultHttpxClient(trust_env=not LOOPBACK.fullmatch(self.url)),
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
            return reply
        cause = brief(self.dump(response), 800)
        advice = ADVICE.get(min(status, 500), ADVICE[400])
        raise NoAnswer(f"{self.url} sent no usable reply (HTTP {status}): {cause}\n{advice}")

    def post(self, request: JSON) -> tuple[int, object]:
        """The POST behind client.chat.completions.create(), with the reply left as plain JSON."""
        import openai

        try:
            status, text = 200, self.client.post("/chat/completions", body=request, cast_to=str)
        except openai.APIStatusError as error:
            status, text = error.status_code, error.response.text
        except Exception as error:
            cause = error.__cause__ or error
            advice = "Check OPENAI_BASE_URL and your proxy, or raise OPENAI_TIMEOUT if it is slow."
            raise NoAnswer(f"Nothing came back from {self.url}: {cause}\n{advice}") from error
        try:
            return status, json.loads(text.removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            return status, text

    def record(self, exchange: JSON) -> None:
        try:
            if self.trace:
                with self.trace.open("a", encoding="utf-8", errors="backslashreplace") as file:
                    print(self.dump(exchange), file=file)
        except OSError as error:  # no reason to throw the reply away
            note(f"Cannot write the --trace file: {error}")

    def dump(self, value: object, indent: int | None = None) -> str:
        text = json.dumps(value, ensure_ascii=False, indent=indent)
        # Some servers quote the key back. A short one, such as "ollama", is no secret.
        return text.replace(self.key, "***") if len(self.key) >= 8 else text
