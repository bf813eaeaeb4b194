"""ch01: chat. The model remembers nothing, so every request carries the whole history."""

import argparse
import os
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
You help the user with the project in the current folder.
Be brief, and answer in the user's language."""


def answer(client: OpenAI, messages: list) -> str:
    response = client.chat.completions.create(model=MODEL, messages=messages)
    message = response.choices[0].message
    messages.append(message.model_dump(exclude_none=True))
    return message.content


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
        while True:
            question = args.query or ask("You: ")
            if question == "exit":
                break
            messages.append({"role": "user", "content": question})
            text = answer(client, messages)
            if not text or text.isspace():
                sys.exit("The model's reply is empty.")
            print(text)
            if args.query:
                break
    except OpenAIError as error:
        sys.exit(f"The request failed: {error!r}")
    except (EOFError, KeyboardInterrupt):  # the input has ended, or you pressed Ctrl-C
        if args.query:
            sys.exit("Stopped before there was an answer.")
