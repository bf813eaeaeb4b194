"""ch00: the model writes a call as plain text, and you carry it out."""

import argparse
import os
import re
import sys

from dotenv import dotenv_values, find_dotenv
from openai import OpenAI, OpenAIError

# Settings come from the file .env or from environment variables, never from both.
# A mix could send one provider's key to another provider.
if not os.getenv("OPENAI_BASE_URL"):
    settings = dotenv_values(find_dotenv() or ".env")
else:
    settings = dict(os.environ)
MODEL = settings.get("OPENAI_MODEL")
SYSTEM_PROMPT = """\
You are a weather assistant. When asked about a city, reply with only get_weather(<city>).
For example, to "Is it raining in Paris?" you reply: get_weather(Paris)
The user will then give you the result. Use it to answer, in the user's language."""


def answer(client: OpenAI, messages: list) -> str:
    response = client.chat.completions.create(model=MODEL, messages=messages)
    message = response.choices[0].message
    messages.append(message.model_dump(exclude_none=True))
    call = re.search(r"get_weather\(.+?\)", message.content or "")
    if not call:
        return message.content

    # To the API, that reply was ordinary text. Nothing runs, so you have to type the result.
    print(f"[call]   {call.group()!r}", file=sys.stderr)
    result = ask("Type the result: ")
    messages.append({"role": "user", "content": f"Result of {call.group()}: {result}"})
    response = client.chat.completions.create(model=MODEL, messages=messages)
    return response.choices[0].message.content


def ask(prompt: str) -> str:
    line = ""
    while not line:  # an empty line asks again
        print(prompt, end="", file=sys.stderr)  # stdout is only for answers
        line = input().strip()
    return line


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")  # without this, an emoji can crash print on Windows
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-q", "--query", help="ask this one question, then exit")
    args = parser.parse_args()
    for setting in ["OPENAI_BASE_URL", "OPENAI_API_KEY", "OPENAI_MODEL"]:
        if not settings.get(setting):
            sys.exit(f"{setting} is not set. Copy .env.example to .env, and fill it in.")
    client = OpenAI(base_url=settings["OPENAI_BASE_URL"], api_key=settings["OPENAI_API_KEY"])

    messages = [{"role": "system", "content": SYSTEM_PROMPT}]
    try:
        question = args.query or ask("You: ")
        messages.append({"role": "user", "content": question})
        text = answer(client, messages)
        if not text or text.isspace():
            sys.exit("The model's reply is empty.")
        print(text)
    except OpenAIError as error:
        sys.exit(f"The request failed: {error!r}")
    except (EOFError, KeyboardInterrupt):  # the input has ended, or you pressed Ctrl-C
        if args.query:
            sys.exit("Stopped before there was an answer.")
