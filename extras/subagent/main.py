"""An agent as a tool. A subagent does a task in its own history, and only its answer comes back."""

import argparse
import contextlib
import difflib
import functools
import json
import os
import sys
import unicodedata
from pathlib import Path

from dotenv import dotenv_values, find_dotenv
from openai import APIError, OpenAI

SYSTEM_PROMPT = """\
You help the user with the project in the current folder.
Read files instead of guessing. Paths are relative to that folder.
Be brief, and answer in the user's language."""
MAX_RESULT = 8000  # characters. A result is sent again with every later request.
MAX_DEPTH = 1  # the parent is at depth 0, and its subagents are at depth 1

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
DELEGATE = {
    "type": "function",
    "function": {
        "name": "delegate",
        "description": "Give a task that needs much reading to a subagent, and get its answer.",
        "parameters": {
            "type": "object",
            "properties": {
                "task": {"type": "string", "description": "The subagent sees nothing but this"},
            },
            "required": ["task"],
        },
    },
}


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


def delegate(client: OpenAI, depth: int, task: str) -> str:
    if depth >= MAX_DEPTH:  # a model can call a tool that it was not offered
        raise PermissionError("You cannot delegate. Do the task yourself.")
    messages = [{"role": "system", "content": SYSTEM_PROMPT}, {"role": "user", "content": task}]
    try:
        return answer(client, messages, depth + 1, max_steps=10)  # only the answer is kept
    except SystemExit as stop:  # sys.exit raises this, and it would end the parent too
        raise RuntimeError(f"The subagent gave no answer. {stop}") from None
    except APIError as error:
        raise RuntimeError(f"The subagent gave no answer. {reason_for(error)}") from None


FUNCTIONS = {"read_file": read_file}


def execute(call, client: OpenAI, depth: int) -> str:
    name = call.function.name
    note("[call]   " + one_line(f"{name} {call.function.arguments}"))
    try:
        arguments = json.loads(call.function.arguments)
        if name == "delegate":
            result = delegate(client, depth, **arguments)
        else:
            result = FUNCTIONS[name](**arguments)
    except Exception as error:  # every call needs a result, even a call that failed
        result = f"Error: {type(error).__name__}: {error}"
    if not isinstance(result, str):  # a tool that you add may return a dict, but the API takes text
        result = json.dumps(result, ensure_ascii=False, default=str)
    if len(result) > MAX_RESULT:
        result = result[:MAX_RESULT] + "\n[Cut: the rest is missing.]"
    note("[result] " + one_line(result))
    return result


def answer(client: OpenAI, messages: list, depth: int = 0, max_steps: int = 25) -> str:
    tools = TOOLS
    if depth < MAX_DEPTH:
        tools = TOOLS + [DELEGATE]
    for _ in range(max_steps):  # not `while True`: a confused model can call for ever
        note(f"[send]   depth {depth}: {len(messages)} messages")
        response = client.chat.completions.create(model=MODEL, messages=messages, tools=tools)
        message = message_of(response)
        messages.append(message.model_dump(exclude_none=True))
        if not message.tool_calls:
            return message.content
        for call in message.tool_calls:
            result = execute(call, client, depth)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    sys.exit(f"No answer after {max_steps} steps.")


def chat(client: OpenAI, query: str | None) -> None:
    messages = [{"role": "system", "content": SYSTEM_PROMPT}]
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
        note(f"[model]  {text}")  # for you to read: a parent must not get half an answer
        sys.exit("The reply was cut short, so it is no answer.")
    if not text and not message.tool_calls:
        sys.exit(visible(message.refusal or "The model's reply is empty."))
    if text and message.tool_calls:
        note(f"[model]  {text}")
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
        sys.exit("To check your settings, run: python -m agent_tutor doctor")
    except (EOFError, KeyboardInterrupt):  # the input has ended, or you pressed Ctrl-C
        if args.query:
            sys.exit("Stopped before there was an answer.")
