"""ch01: chat. The model remembers nothing, so every request carries the whole history."""

import argparse
import os
import sys

from dotenv import dotenv_values, find_dotenv
from openai import OpenAI, OpenAIError

# All settings come from one place, so that an old key in the shell never goes to the URL in .env.
settings = os.environ if os.getenv("OPENAI_BASE_URL") else dotenv_values(find_dotenv() or ".env")
MODEL = settings.get("OPENAI_MODEL")
SYSTEM_PROMPT = """\
You help the user with the project in the current folder.
Be brief, and answer in the user's language."""


def answer(client: OpenAI, messages: list) -> str:
    response = client.chat.completions.create(model=MODEL, messages=messages)
    message = response.choices[0].message
    messages.append(message.model_dump(exclude_none=True))
    return message.content


if __name__ == "__main__":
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
            question = args.query or input("You: ")
            if question == "exit":
                break
            messages.append({"role": "user", "content": question})
            print(answer(client, messages))
            if args.query:
                break
    except OpenAIError as error:
        sys.exit(f"The request failed: {error!r}")
    except (EOFError, KeyboardInterrupt):
        sys.exit(1 if args.query else 0)  # with -q, an answer was still due
