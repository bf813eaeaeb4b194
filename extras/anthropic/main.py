"""Anthropic: ch03's loop, on Anthropic's Messages API."""

import argparse
import contextlib
import difflib
import json
import os
import sys
import unicodedata
from pathlib import Path

from dotenv import dotenv_values, find_dotenv

try:
    from anthropic import Anthropic, APIError
except ModuleNotFoundError:
    sys.exit("This program needs one more package: python -m pip install anthropic")

SYSTEM_PROMPT = """\
You help the user with the project in the current folder.
Read files instead of guessing. Paths are relative to that folder.
Be brief, and answer in the user's language."""
MAX_RESULT = 8000  # characters. A result is sent again with every later request.

TOOLS = [  # this list is all that the model knows about your tools
    {
        "name": "read_file",
        "description": "Read a text file in the project.",
        "input_schema": {
            "type": "object",
            "properties": {"path": {"type": "string", "description": "Such as README.md"}},
            "required": ["path"],
        },
    },
]


def locate(path: str) -> Path:
    file = Path(os.path.expanduser(path)).resolve()  # work out where ../x or ~/x really leads
    if file != file.resolve():  # links that form a loop make resolve() stop halfway
        raise PermissionError(f"{path} is off limits. It goes through a loop of links.")
    if not file.is_relative_to(Path.cwd().resolve()):
        raise PermissionError(f"{path} is off limits. Use a relative path inside the project.")
    for name in [Path(path).name, file.name]:  # a link and its file can have different names
        if name.lower().startswith(".env") or file == Path(".env").resolve():
            raise PermissionError(f"{path} is off limits. It may hold secret keys.")
    return file


def hint_for(path: str) -> str:
    folder = locate(Path(path).parent.as_posix())
    names = [file.name for file in folder.glob("*") if file.is_file()]
    closest = difflib.get_close_matches(Path(path).name, names, n=1)
    if not closest:
        return "Check the path."
    return f"Did you mean {Path(path).with_name(closest[0]).as_posix()}?"


def read_file(path: str) -> str:
    file = locate(path)
    if not file.is_file():
        raise FileNotFoundError(f"There is no file {path}. {hint_for(path)}")
    with open(file, encoding="utf-8", newline="") as opened:  # newline="" keeps the line ends
        return opened.read(MAX_RESULT + 1)  # one more, so that execute sees that it is too long


FUNCTIONS = {"read_file": read_file}


def execute(call) -> dict:
    note("[call]   " + one_line(f"{call.name} {call.input}"))
    failed = False
    try:
        result = FUNCTIONS[call.name](**call.input)  # the input is a dict already, not JSON text
    except Exception as error:  # every call needs a result, even a call that failed
        result = f"Error: {type(error).__name__}: {error}"
        failed = True
    if not isinstance(result, str):  # a tool that you add may return a dict, but the API takes text
        result = json.dumps(result, ensure_ascii=False, default=str)
    if len(result) > MAX_RESULT:
        result = result[:MAX_RESULT] + "\n[Cut: the rest is missing.]"
    note("[result] " + one_line(result))
    return {"type": "tool_result", "tool_use_id": call.id, "content": result, "is_error": failed}


def text_of(blocks: list) -> str:
    return "".join([block.text for block in blocks if block.type == "text"])


def blocks_of(response) -> list:
    """Check how the reply ended, and return the blocks that go into the history."""
    text = text_of(response.content).strip()
    note(f"[reply]  stop_reason: {response.stop_reason}")
    if response.stop_reason not in ["end_turn", "tool_use"]:  # half a call must not run
        sys.exit(visible(f"The reply was cut short, so it is no answer. It began: {text}"))
    has_calls = "tool_use" in [block.type for block in response.content]
    if not text and not has_calls:
        sys.exit("The model's reply is empty.")
    if text and has_calls:
        note(f"[model]  {text}")
    # All of them, thinking too. But the API refuses to get an empty text block back.
    return [block for block in response.content if block.type != "text" or block.text.strip()]


def answer(client: Anthropic, messages: list) -> str:
    for _ in range(25):  # not `while True`: a confused model can call for ever
        response = client.messages.create(
            model=MODEL,
            system=SYSTEM_PROMPT,
            messages=messages,
            tools=TOOLS,
            max_tokens=8000,  # required: the longest reply that we allow, thinking included
        )
        blocks = blocks_of(response)
        messages.append({"role": "assistant", "content": [block.to_dict() for block in blocks]})
        calls = [block for block in blocks if block.type == "tool_use"]
        if not calls:
            return text_of(blocks)
        results = [execute(call) for call in calls]
        messages.append({"role": "user", "content": results})  # all results, in one message
    sys.exit("No answer after 25 steps.")


def chat(client: Anthropic, query: str | None) -> None:
    messages = []
    while True:
        question = query or ask("You: ")
        if question == "exit":
            break
        messages.append({"role": "user", "content": question})
        show(answer(client, messages))
        if query:  # -q asks only one question
            break


# ------------ Plumbing: settings, printing and the command line. You can skip it. ------------

with contextlib.suppress(ImportError):  # Windows has no readline, and does not need it
    import readline  # importing it lets you edit the line that you are typing

try:
    dotenv = dotenv_values(find_dotenv() or ".env", interpolate=False)
except UnicodeDecodeError:
    sys.exit("Cannot read .env. Open it in your editor, and save it as UTF-8.")
# Settings come from environment variables or from the file .env, never from both.
# A mix could send one provider's key to another provider.
settings = dict(os.environ) if os.getenv("ANTHROPIC_BASE_URL") else dotenv
MODEL = settings.get("ANTHROPIC_MODEL")


def connect() -> Anthropic:
    for name in ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_MODEL"]:
        if not settings.get(name):
            note(f"{name} is not set. Copy .env.example to .env, and fill it in. Or, with no key:")
            note(f"还没有设置 {name}。请把 .env.example 复制为 .env 并填好。没有密钥可以运行：")
            sys.exit(f'  python -m agent_tutor play "{sys.argv[0]}"')
    if settings is dotenv:  # the SDK would send these, and they are meant for another provider
        os.environ.pop("ANTHROPIC_CUSTOM_HEADERS", None)
    return Anthropic(base_url=settings["ANTHROPIC_BASE_URL"], api_key=settings["ANTHROPIC_API_KEY"])


def reason_for(error: APIError) -> str:
    reason = error.message
    if isinstance(error.body, dict) and isinstance(error.body.get("error"), dict):
        reason = str(error.body["error"].get("message", reason))  # the provider's own words
    if len(settings["ANTHROPIC_API_KEY"]) >= 12:  # a shorter one is a placeholder, such as "ollama"
        reason = reason.replace(settings["ANTHROPIC_API_KEY"], "***")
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


def one_line(text: str) -> str:
    line = text.replace("\n", "\\n")
    if len(line) > 200:
        line = line[:200] + " [...]"
    return line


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
    parser.add_argument("--dir", default=".", help="the project folder (default: here)")
    args = parser.parse_args()
    if not os.path.isdir(args.dir):
        parser.error(f"--dir is not a folder: {args.dir}")
    os.chdir(args.dir)
    try:
        chat(connect(), args.query)
    except APIError as error:
        note(f"The request failed: {reason_for(error)}")
        sys.exit("Check your three ANTHROPIC_ settings. The URL must not end in /v1.")
    except (EOFError, KeyboardInterrupt):  # the input has ended, or you pressed Ctrl-C
        if args.query:
            sys.exit("Stopped before there was an answer.")
