"""The requests that `doctor` sends to the reader's provider. They are made as a chapter's are."""

import os
import secrets
import time
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

from agent_tutor.host.settings import import_path_to_the_kit
from agent_tutor.language import _
from agent_tutor.model.wire import JSON, calls_of, dig, dump, parse_or_keep, reply_of, text_of

SHELL_HEADERS = ["OPENAI_CUSTOM_HEADERS", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"]
_PATH = {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}
_READ_FILE = {"name": "read_file", "description": "Read a text file.", "parameters": _PATH}
_TOOLS = [{"type": "function", "function": _READ_FILE}]
_SYSTEM = {"role": "system", "content": "Read files instead of guessing. Be brief."}


class Failed(Exception):
    def __init__(self, what: str, advice: str = "") -> None:
        """Without `advice`, it is the kit's advice for such a failure."""
        from agent_kit.provider.advice import advise

        self.what, self.advice = what, advice or _(advise(what))


def checks(settings: dict[str, str], with_shell_headers: bool) -> Iterator[str]:
    """A sentence for each check that passes: a chat, a call, a result. Raises Failed."""
    import_path_to_the_kit()
    from agent_kit.provider.advice import PARSER

    ask = _connect(settings, with_shell_headers)
    started = time.monotonic()
    if not text_of(ask([_SYSTEM, {"role": "user", "content": "Say hello."}])).strip():
        raise Failed(_("the reply is empty"), _("Try another OPENAI_MODEL."))
    yield _("answered in {seconds:.1f} s").format(seconds=time.monotonic() - started)

    question = "Read the file note.txt. What is the word of the day?"
    messages: list[JSON] = [_SYSTEM, {"role": "user", "content": question}]
    reply = ask(messages, tools=_TOOLS)
    if not calls_of(reply):
        raise Failed(_("the model answered without calling read_file"), _(PARSER))
    yield _("the reply has tool_calls")

    word = f"pancake-{secrets.token_hex(3)}"  # a model can know it only from the result
    result = {"role": "tool", "content": f"The word of the day is {word}."}
    for _step in range(3):
        if calls_of(reply):
            messages.append(reply)
            messages += [{**result, "tool_call_id": dig(call, "id")} for call in calls_of(reply)]
            reply = ask(messages, tools=_TOOLS)
    if calls_of(reply) or not text_of(reply).strip():
        advice = _("Try a stronger model.")
        raise Failed(_("the server took the tool result, but the model gave no answer"), advice)
    if word in text_of(reply):
        yield _("the server took the tool result, and the answer quotes the file")
    else:
        yield _("the server took the tool result, but the model did not use it")


def _connect(settings: dict[str, str], with_shell_headers: bool) -> Callable[..., JSON]:
    """A function that sends the messages, and returns the reply."""
    import openai

    fix_it = _("Fix that setting: see docs/troubleshooting.md.")
    extra_body = parse_or_keep(settings.get("OPENAI_EXTRA_BODY", "{}"))
    if not isinstance(extra_body, dict):
        raise Failed(_("OPENAI_EXTRA_BODY must be a JSON object"), fix_it)
    kept = {n: v for n, v in os.environ.items() if with_shell_headers or n not in SHELL_HEADERS}
    try:
        with mock.patch.dict(os.environ, kept, clear=True):  # the SDK reads them now
            client = openai.OpenAI(
                base_url=settings["OPENAI_BASE_URL"],
                api_key=settings["OPENAI_API_KEY"],
                timeout=float(settings.get("OPENAI_TIMEOUT", 120)),
                max_retries=0,
            )
    except Exception as error:  # a URL, a number or a proxy that the SDK cannot use
        raise Failed(repr(error), fix_it) from error

    def ask(messages: Any, **fields: Any) -> JSON:
        try:
            response = client.chat.completions.with_raw_response.create(
                model=settings["OPENAI_MODEL"], messages=messages, extra_body=extra_body, **fields
            )
        except openai.APIStatusError as error:
            body = dump(parse_or_keep(error.response.text))
            raise Failed(f"HTTP {error.status_code}: {body}") from error
        except openai.APIError as error:
            raise Failed(repr(error.__cause__ or error)) from error
        except (ValueError, OverflowError) as error:  # such as a key with a curly quote in it
            raise Failed(f"{type(error).__name__}: {error}", fix_it) from error
        return _reply_in(parse_or_keep(response.text))

    return ask


def _reply_in(body: object) -> JSON:
    if not reply_of(body):
        raise Failed(f"HTTP 200: {dump(body)}")
    return {name: value for name, value in reply_of(body).items() if value is not None}
