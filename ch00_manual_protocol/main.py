"""ch00: the model writes a call as plain text, and you carry it out."""

import argparse
import contextlib
import functools
import json
import os
import re
import sys
import unicodedata

from dotenv import dotenv_values, find_dotenv
from openai import APIError, OpenAI

SYSTEM_PROMPT = """\
You are a weather assistant. When asked about a city, reply with only get_weather(<city>).
For example, to "Is it raining in Paris?" you reply: get_weather(Paris)
The user will then give you the result. Use it to answer, in the user's language."""


def answer(client: OpenAI, messages: list) -> str:
    response = client.chat.completions.create(model=MODEL, messages=messages)
    message = message_of(response)
    messages.append(message.model_dump(exclude_none=True))
    call = re.search(r"get_weather[(（].+?[)）]", message.content)  # English or Chinese brackets
    if not call:
        return message.content

    # To the API, that reply was ordinary text. Nothing runs, so you have to type the result.
    note(f"[model]  {message.content}")
    note(f"[call]   {call.group()}")
    result = ask("Type the result: ")
    messages.append({"role": "user", "content": f"Result of {call.group()}: {result}"})
    response = client.chat.completions.create(model=MODEL, messages=messages)
    return message_of(response).content


def chat(client: OpenAI, query: str | None) -> None:
    messages = [{"role": "system", "content": SYSTEM_PROMPT}]
    question = query or ask("You: ")
    messages.append({"role": "user", "content": question})
    show(answer(client, messages))


# ------------ Plumbing: settings, printing and the command line. You can skip it. ------------

with contextlib.suppress(ImportError):  # Windows has no readline, and does not need it
    import readline  # importing it lets you edit the line that you are typing

try:
    dotenv = dotenv_values(find_dotenv() or ".env", interpolate=False)
except UnicodeDecodeError:
    sys.exit("Cannot read .env. Open it in your editor, and save it as UTF-8.")
# Settings come from environment variables or from the file .env, never from both.
# A mix could send one provider's key to another provider.
settings = dict(os.environ) if os.getenv("OPENAI_BASE_URL") else dotenv
MODEL = settings.get("OPENAI_MODEL")


def connect() -> OpenAI:
    for name in ["OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"]:
        if not settings.get(name):
            note(f"{name} is not set. Copy .env.example to .env, and fill it in. Or, with no key:")
            note(f"还没有设置 {name}。请把 .env.example 复制为 .env 并填好。没有密钥可以运行：")
            sys.exit(f'  python -m agent_tutor play "{sys.argv[0]}"')
    if settings is dotenv:  # the SDK would send these, and they are meant for another provider
        for name in ["OPENAI_CUSTOM_HEADERS", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"]:
            os.environ.pop(name, None)
    try:
        extra_body = dict(json.loads(settings.get("OPENAI_EXTRA_BODY") or "{}"))
    except (TypeError, ValueError):
        sys.exit("OPENAI_EXTRA_BODY must be a JSON object. See .env.example.")
    client = OpenAI(base_url=settings["OPENAI_BASE_URL"], api_key=settings["OPENAI_API_KEY"])
    # Some models need more fields in each request. partial() adds them to every create().
    completions = client.chat.completions
    completions.create = functools.partial(completions.create, extra_body=extra_body)
    return client


def message_of(response):
    choice = response.choices[0]
    message = choice.message
    text = (message.content or "").strip()
    note(f"[reply]  finish_reason: {choice.finish_reason}")
    if choice.finish_reason in ["length", "content_filter", "insufficient_system_resource"]:
        sys.exit(visible(f"The reply was cut short, so it is no answer. It began: {text}"))
    if not text and not message.tool_calls:
        sys.exit(visible(message.refusal or "The model's reply is empty."))
    return message


def reason_for(error: APIError) -> str:
    reason = error.message
    if isinstance(error.body, dict):  # the provider's own words
        reason = str(error.body.get("message", reason))
    if len(settings["OPENAI_API_KEY"]) >= 12:  # a shorter one is a placeholder, such as "ollama"
        reason = reason.replace(settings["OPENAI_API_KEY"], "***")
    return reason


def visible(text: str) -> str:
    # Invisible characters can make a terminal hide or change text, so we show their codes.
    for character in set(text) - set("\n\t\u200c\u200d"):  # the last two join letters and emoji
        if unicodedata.category(character) in ["Cc", "Cf", "Cs"]:
            text = text.replace(character, ascii(character).strip("'"))
    return text


def show(text: str) -> None:
    print(visible(text.replace("\r\n", "\n")))


def note(text: str) -> None:
    print(visible(text), file=sys.stderr)  # stdout is only for answers


def ask(prompt: str) -> str:
    line = ""
    while not line:  # an empty line asks again
        if sys.stdout.isatty():
            line = input(prompt).strip()
        else:  # stdout goes to a file, which should get only the answers
            print(prompt, end="", file=sys.stderr)
            line = input().strip()
    return line


if __name__ == "__main__":
    if hasattr(sys.stdout, "reconfigure"):  # IDLE's stdout does not have it
        sys.stdout.reconfigure(encoding="utf-8")  # or an emoji can crash print on Windows
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-q", "--query", help="ask this one question, then exit")
    args = parser.parse_args()
    try:
        chat(connect(), args.query)
    except APIError as error:
        note(f"The request failed: {reason_for(error)}")
        sys.exit("To check your settings, run: python -m agent_tutor doctor")
    except (EOFError, KeyboardInterrupt):  # the input has ended, or you pressed Ctrl-C
        if args.query:
            sys.exit("Stopped before there was an answer.")
