"""Streaming: ch03's loop, with the reply shown as it is written."""

import argparse
import json
import os
import sys
from pathlib import Path

from dotenv import dotenv_values, find_dotenv
from openai import OpenAI, OpenAIError
from openai.types.chat import ChatCompletionMessage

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


def merge(whole: dict, piece: dict) -> None:
    for name, value in piece.items():
        if name in ["content", "reasoning_content", "reasoning", "refusal", "arguments"]:
            whole[name] = whole.get(name, "") + value
        elif name == "function":
            merge(whole[name], value)
        elif value:  # an id, a name or a signature: some servers repeat it, or send "" later
            whole[name] = value


def receive(stream) -> ChatCompletionMessage:
    message, calls, ids, index, finish_reason = {"role": "assistant"}, {}, {}, 0, None
    for chunk in stream:
        for choice in chunk.choices or []:  # a chunk that only counts tokens has none
            finish_reason = choice.finish_reason or finish_reason
            delta = choice.delta.model_dump(exclude_none=True) if choice.delta else {}
            print(delta.get("content", ""), end="", flush=True)
            for piece in delta.pop("tool_calls", []):
                # The index is only a key, and may be missing. A new id starts a new call.
                index = piece.pop("index", index)
                ids[index] = piece.get("id") or ids.get(index)
                empty = {"type": "function", "function": {"arguments": ""}}
                merge(calls.setdefault((index, ids[index]), empty), piece)
            merge(message, delta)
    if message.get("content"):
        print()
    if not finish_reason:  # half a call must not run, and half an answer is none
        raise ConnectionError("The stream ended before the reply did.")
    return ChatCompletionMessage.construct(**message, tool_calls=list(calls.values()) or None)


def answer(client: OpenAI, messages: list) -> None:
    for _ in range(25):  # not `while True`: a confused model can call for ever
        stream = client.chat.completions.create(
            model=MODEL, messages=messages, tools=TOOLS, stream=True
        )
        try:
            message = receive(stream)
        except Exception as error:  # a line can break in more ways than the SDK has errors for
            sys.exit(f"\nThe stream failed: {error!r}")
        messages.append(message.model_dump(exclude_none=True))
        if not message.tool_calls:
            return  # the answer is on the screen already
        for call in message.tool_calls:
            result = execute(call)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    sys.exit("No answer after 25 steps.")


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
            answer(client, messages)
            if args.query:
                break
    except OpenAIError as error:
        sys.exit(f"The request failed: {error!r}")
    except (EOFError, KeyboardInterrupt):
        sys.exit(1 if args.query else 0)  # with -q, an answer was still due
