"""ch02: one structured round. The model orders a file, and the program serves it."""

import argparse
import json
import os
import sys
from pathlib import Path

from dotenv import dotenv_values, find_dotenv
from openai import OpenAI, OpenAIError

# All settings come from one place, so that an old key in the shell never goes to the URL in .env.
settings = os.environ if os.getenv("OPENAI_BASE_URL") else dotenv_values(find_dotenv() or ".env")
MODEL = settings.get("OPENAI_MODEL")
SYSTEM_PROMPT = """\
You help the user with the project in the current folder.
Read files instead of guessing. Paths are relative to that folder.
Be brief, and answer in the user's language."""

TOOLS = [  # the menu: all that the model ever learns about a tool
    {
        "type": "function",
        "function": {
            "name": "read_file",
            "description": "Read a text file in the project.",
            "parameters": {
                "type": "object",
                "properties": {"path": {"type": "string", "description": "Such as README.md"}},
                "required": ["path"],
            },
        },
    },
]


def locate(path: str) -> Path:
    file = Path(path).resolve()  # follow .. and links first, or the check can be fooled
    if not file.is_relative_to(Path.cwd().resolve()) or file.name.lower().startswith(".env"):
        raise PermissionError(f"{path} is off limits. Use a relative path inside the project.")
    return file


def read_file(path: str) -> str:
    return locate(path).read_bytes().decode("utf-8")


FUNCTIONS = {"read_file": read_file}


def execute(call) -> str:
    print(f"[call]   {call.function.name!r} {call.function.arguments!r}", file=sys.stderr)
    try:
        arguments = json.loads(call.function.arguments)
        result = FUNCTIONS[call.function.name](**arguments)
    except Exception as error:  # the model is owed a result, whatever happened
        result = f"Error: {error!r}"
    if not isinstance(result, str):  # a tool that you add may return a dict, but the API takes text
        result = json.dumps(result, ensure_ascii=False, default=str)
    if len(result) > 8000:  # a result is sent again with every later request
        result = result[:8000] + "\n[Cut: the rest is missing.]"
    print(f"[result] {result[:80]!r}", file=sys.stderr)
    return result


def answer(client: OpenAI, messages: list) -> str:
    response = client.chat.completions.create(model=MODEL, messages=messages, tools=TOOLS)
    message = response.choices[0].message
    messages.append(message.model_dump(exclude_none=True))
    if not message.tool_calls:
        return message.content
    for call in message.tool_calls:
        result = execute(call)
        messages.append({"role": "tool", "tool_call_id": call.id, "content": result})

    # No tools this time, so the model has to answer.
    response = client.chat.completions.create(model=MODEL, messages=messages)
    message = response.choices[0].message
    messages.append(message.model_dump(exclude_none=True))
    if message.tool_calls:
        sys.exit("The model wants a second round of calls. That takes a loop: see ch03.")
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
