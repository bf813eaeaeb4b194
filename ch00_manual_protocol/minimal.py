"""ch00: the model writes a call as plain text, and you carry it out."""

import argparse
import os
import re
import sys

from dotenv import dotenv_values, find_dotenv
from openai import OpenAI, OpenAIError

# All settings come from one place, so that an old key in the shell never goes to the URL in .env.
settings = os.environ if os.getenv("OPENAI_BASE_URL") else dotenv_values(find_dotenv() or ".env")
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

    # To the API that was an ordinary answer. Nothing happens unless you make it happen.
    print(f"[call]   {call.group()!r}", file=sys.stderr)
    result = input("Type the result: ")
    messages.append({"role": "user", "content": f"Result of {call.group()}: {result}"})
    response = client.chat.completions.create(model=MODEL, messages=messages)
    return response.choices[0].message.content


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
        question = args.query or input("You: ")
        messages.append({"role": "user", "content": question})
        print(answer(client, messages))
    except OpenAIError as error:
        sys.exit(f"The request failed: {error!r}")
    except (EOFError, KeyboardInterrupt):
        sys.exit(1 if args.query else 0)  # with -q, an answer was still due
