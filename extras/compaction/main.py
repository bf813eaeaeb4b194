"""Compaction: ch03's loop, with a history that shrinks when it grows past its budget."""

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
Old results may be removed, so write down what you will need from them.
Be brief, and answer in the user's language."""
MAX_RESULT = 8000  # characters. A result is sent again with every later request.
BUDGET = 16000  # tokens in one request. --budget changes it.
BLANK = "[Removed to save space. Call again if you need it.]"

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


def execute(call) -> str:
    name = call.function.name
    note("[call]   " + one_line(f"{name} {call.function.arguments}"))
    try:
        arguments = json.loads(call.function.arguments)
        result = FUNCTIONS[name](**arguments)
    except Exception as error:  # every call needs a result, even a call that failed
        result = f"Error: {type(error).__name__}: {error}"
    if not isinstance(result, str):  # a tool that you add may return a dict, but the API takes text
        result = json.dumps(result, ensure_ascii=False, default=str)
    if len(result) > MAX_RESULT:
        result = result[:MAX_RESULT] + "\n[Cut: the rest is missing.]"
    note("[result] " + one_line(result))
    return result


def tokens(messages: list) -> int:
    # Our own rough count, not the server's `usage`: Ollama counts only what it has not dropped.
    text = json.dumps([TOOLS, messages], ensure_ascii=False)
    return len(text.encode("utf-8", errors="replace")) // 3


def steps_of(messages: list) -> list:
    """The messages in groups, so that a tool call and its results are always in the same one."""
    steps = []
    for message in messages:
        if message["role"] == "tool":
            steps[-1].append(message)
        else:
            steps.append([message])
    return steps


def blank_results(messages: list, last: int) -> list:
    """A copy of the history, in which the oldest results are blanked until it fits."""
    short = list(messages)
    for index, message in enumerate(messages[:last]):
        is_long_result = message["role"] == "tool" and len(message["content"]) > len(BLANK)
        if is_long_result and tokens(short) > BUDGET:
            short[index] = message | {"content": BLANK}
    return short


def summarise(client: OpenAI, older: list) -> list:
    """Two messages that can replace `older`."""
    task = "Summarise these earlier steps in a few lines: what is done, found, and left to do."
    request = [{"role": "user", "content": f"{task}\n{json.dumps(older, ensure_ascii=False)}"}]
    response = client.chat.completions.create(model=MODEL, messages=request)
    summary = message_of(response)  # it stops the program if the summary is empty or cut short
    return [{"role": "user", "content": task}, summary.model_dump(exclude_none=True)]


def summarise_in_parts(client: OpenAI, older: list) -> list:
    """The real results may be too long for one request, so add them a few steps at a time."""
    part = []
    for step in steps_of(older):
        if part and tokens(part + step) > BUDGET:
            part = summarise(client, part)  # the next part starts with the summary so far
        part = part + step
    return summarise(client, part)


def compact(client: OpenAI, messages: list, question: dict) -> list:
    """The messages to send. They are never over the budget."""
    before = tokens(messages)
    if before <= BUDGET:
        return messages
    last_step = steps_of(messages)[-1]
    last = len(messages) - len(last_step)  # where the last step starts

    short = blank_results(messages, last)  # the cheap way comes first
    if tokens(short) > BUDGET and tokens(messages[:1] + last_step) < BUDGET:  # a summary can help
        summary = summarise_in_parts(client, messages[1:last])
        if messages[last] is not question:  # a new question is there already
            summary.append(question)  # the model must not forget its task
        messages[1:last] = summary
        short = messages
    note(f"[shrink] {before} -> {tokens(short)} tokens, of {BUDGET}")
    if tokens(short) > BUDGET:  # some providers would drop a part of it, and not tell us
        sys.exit("There is no room for the last step. Ask for less at once, or raise --budget.")
    return short


def answer(client: OpenAI, messages: list) -> str:
    question = messages[-1]
    for _ in range(25):  # not `while True`: a confused model can call for ever
        short = compact(client, messages, question)
        response = client.chat.completions.create(model=MODEL, messages=short, tools=TOOLS)
        message = message_of(response)
        messages.append(message.model_dump(exclude_none=True))
        if not message.tool_calls:
            return message.content
        for call in message.tool_calls:
            result = execute(call)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    sys.exit("No answer after 25 steps.")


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
        sys.exit(visible(f"The reply was cut short, so it is no answer. It began: {text}"))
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
    parser.add_argument("--budget", type=int, default=BUDGET, help="tokens in one request")
    args = parser.parse_args()
    if args.budget < 1:
        parser.error("--budget must be at least 1")
    BUDGET = args.budget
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
