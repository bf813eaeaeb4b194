"""ch02: one round of tool calls. The model asks for a file, and the program reads it."""

import argparse
import json
import os
import sys
from pathlib import Path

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
Read files instead of guessing. Paths are relative to that folder.
Be brief, and answer in the user's language."""

TOOLS = [  # this list is all that the model knows about your tools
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
    file = Path(path).resolve()  # work out where a path such as ../x really leads
    if not file.is_relative_to(Path.cwd().resolve()):
        raise PermissionError(f"{path} is off limits. Use a relative path inside the project.")
    if file.name.lower().startswith(".env"):
        raise PermissionError(f"{path} is off limits. It may hold secret keys.")
    return file


def read_file(path: str) -> str:
    file = locate(path)
    if not file.exists():
        raise FileNotFoundError(f"There is no file {path}.")
    return file.read_bytes().decode("utf-8")


FUNCTIONS = {"read_file": read_file}


def execute(call) -> str:
    print(f"[call]   {call.function.name!r} {call.function.arguments!r}", file=sys.stderr)
    try:
        arguments = json.loads(call.function.arguments)
        result = FUNCTIONS[call.function.name](**arguments)
    except Exception as error:  # every call needs a result, even a call that failed
        result = f"Error: {type(error).__name__}: {error}"
    if not isinstance(result, str):  # a tool that you add may return a dict, but the API takes text
        result = json.dumps(result, ensure_ascii=False, default=str)
    if len(result) > 8000:  # keep it short: it is sent again with every later request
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

    # No tools this time, so the model should answer.
    response = client.chat.completions.create(model=MODEL, messages=messages)
    message = response.choices[0].message
    messages.append(message.model_dump(exclude_none=True))
    if message.tool_calls:
        sys.exit("The model wants a second round of calls. That takes a loop: see ch03.")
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
