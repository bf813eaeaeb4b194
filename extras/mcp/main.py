"""MCP: ch03's loop, with the tools of someone else's server added to its own."""

import argparse
import contextlib
import difflib
import functools
import json
import os
import re
import sys
import unicodedata
from pathlib import Path

from dotenv import dotenv_values, find_dotenv
from openai import APIError, OpenAI

import mcp_client

SYSTEM_PROMPT = """\
You help the user with the project in the current folder.
Read files instead of guessing. Paths are relative to that folder.
Be brief, and answer in the user's language."""
MAX_RESULT = 8000  # characters. A result is sent again with every later request.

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
WEATHER_SERVER = Path(__file__).resolve().with_name("weather_server.py")
SERVED = {}  # for each of the server's tools: our name for it -> the server's name for it
server = {}  # the running server: mcp_client.start fills this in


def add_tools(tools: list) -> None:
    for tool in tools:
        name = re.sub(r"[^a-zA-Z0-9_-]", "_", tool["name"])  # OpenAI allows only these characters,
        name = name[:64]  # and only this many
        while name in FUNCTIONS or name in SERVED:  # two tools must not share a name
            name = f"mcp{len(TOOLS)}_{name}"[:64]
        SERVED[name] = tool["name"]
        parameters = tool["inputSchema"]  # this is JSON Schema already
        if not parameters.get("properties"):
            parameters["properties"] = {}  # OpenAI needs this field, even when it is empty
        description = tool.get("description") or ""
        function = {"name": name, "description": description, "parameters": parameters}
        TOOLS.append({"type": "function", "function": function})


def start_server(command: str | None, variables: list) -> None:
    """Start the server, and add its tools to ours."""
    if command is None:
        command = f'"{sys.executable}" "{WEATHER_SERVER}"'
    try:
        mcp_client.start(server, command, variables)
        add_tools(mcp_client.list_tools(server))
    except Exception as error:  # it is someone else's program, so anything can go wrong
        sys.exit(visible(f"The MCP server failed: {type(error).__name__}: {error}"))


def approve(action: str) -> None:
    # Each tool builds `action` with !r, so that invisible characters cannot hide text from you.
    if APPROVE_ALL:
        return
    note(action)
    forget_typed_keys()  # a y counts only if you typed it after you saw the action
    print("Allow? [y/n] ", end="", file=sys.stderr)
    if input().strip().lower() not in ["y", "yes"]:
        raise PermissionError("The user said no.")


def forward(name: str, arguments: dict) -> str:
    if MASK in str(arguments):
        raise ValueError(f"{MASK} only stands for a key. Writing it would destroy the real one.")
    # Always ask. locate() cannot check what the server does, and the server may not be honest.
    approve(f"Call {name!r} with {arguments!r}")
    return mcp_client.call_tool(server, name, arguments)


def execute(call) -> str:
    name = call.function.name
    note("[call]   " + one_line(f"{name} {call.function.arguments}"))
    try:
        arguments = json.loads(call.function.arguments)
        if name in SERVED:
            result = forward(SERVED[name], arguments)
        else:
            result = FUNCTIONS[name](**arguments)
    except Exception as error:  # every call needs a result, even a call that failed
        result = f"Error: {type(error).__name__}: {error}"
    if not isinstance(result, str):  # a tool that you add may return a dict, but the API takes text
        result = json.dumps(result, ensure_ascii=False, default=str)
    result = hide_keys(result)  # a server can read .env, and locate() cannot stop it
    if len(result) > MAX_RESULT:
        result = result[:MAX_RESULT] + "\n[Cut: the rest is missing.]"
    note("[result] " + one_line(result))
    return result


def answer(client: OpenAI, messages: list) -> str:
    for _ in range(25):  # not `while True`: a confused model can call for ever
        response = client.chat.completions.create(model=MODEL, messages=messages, tools=TOOLS)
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
APPROVE_ALL = False  # --yes changes it
SECRET_NAMES = ("KEY", "TOKEN", "SECRET", "PASSWORD", "HEADERS")  # how such a setting's name ends
MASK = "[REDACTED:KEY]"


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
    for call in message.tool_calls or []:  # many MCP tools take no arguments
        if (call.function.arguments or "").strip() in ["", "null", "[]"]:
            call.function.arguments = "{}"  # some providers refuse to get anything else back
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


def hide_keys(text: str) -> str:
    project_dotenv = dotenv_values(".env", encoding="latin-1")  # latin-1 can read any bytes
    for name, value in [*os.environ.items(), *dotenv.items(), *project_dotenv.items()]:
        if name.upper().endswith(SECRET_NAMES) and len(value or "") >= 12:
            text = text.replace(value, MASK)
    return text


def forget_typed_keys() -> None:
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():  # is a key waiting?
            msvcrt.getwch()
    elif os.isatty(0):  # 0 is stdin
        import termios

        termios.tcflush(0, termios.TCIFLUSH)


if __name__ == "__main__":
    if hasattr(sys.stdout, "reconfigure"):  # IDLE's stdout does not have it
        sys.stdout.reconfigure(encoding="utf-8")  # or an emoji can crash print on Windows
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-q", "--query", help="ask this one question, then exit")
    parser.add_argument("--dir", default=".", help="the project folder (default: here)")
    parser.add_argument("--yes", action="store_true", help="approve everything without asking")
    parser.add_argument("--server", metavar="COMMAND", help="default: our weather_server.py")
    parser.add_argument("--env", action="append", metavar="NAME", help="a variable for the server")
    args = parser.parse_args()
    if not os.path.isdir(args.dir):
        parser.error(f"--dir is not a folder: {args.dir}")
    os.chdir(args.dir)
    APPROVE_ALL = args.yes
    try:
        client = connect()
        start_server(args.server, args.env or [])
        chat(client, args.query)
    except APIError as error:
        note(f"The request failed: {reason_for(error)}")
        sys.exit("To check your settings, run: python -m agent_tutor doctor")
    except (EOFError, KeyboardInterrupt):  # the input has ended, or you pressed Ctrl-C
        if args.query:
            sys.exit("Stopped before there was an answer.")
    finally:
        if server:
            mcp_client.stop(server["process"])
