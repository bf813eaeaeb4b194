"""Be the model: a real chapter sends you its requests, and you type the replies.

It needs no key, and works for any question. The tools are real, and act on the
current folder unless you give the chapter --dir.

what you can type:
  It counts pancakes.               an answer; start with `say` if it looks like a call
  read_file README.md               a call; values go in the schema's order
  edit_file a.txt "old" "new\\nline" quote values that hold spaces; \\n starts a new line
  bash ls | wc -l                   the rest of the line is the command
  read_file {"path": 3              raw arguments, as broken as you like, for any name
  {"content": "", "tool_calls": []} a whole message

example:
  agent-tutor play ch03 -q "What is this project?" --trace run.jsonl
"""

import argparse
import contextlib
import importlib
import re
import shlex
import signal
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from agent_tutor import launch
from agent_tutor.console import BadInput, note
from agent_tutor.script import ScriptedModel, calls, reply, say, tool_call
from agent_tutor.server import Response, Server, refusal
from agent_tutor.wire import JSON, calls_of, news, parse_or_keep, text_of, tool_names

PATIENCE = "2000000"  # seconds: 23 days, about the most that a socket on Windows can wait
PROMPT = "model> "
HISTORY = 8  # how many old messages get a line, at most


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--trace", metavar="FILE", help="append each exchange to FILE")
    parser.add_argument("chapter", help=launch.CHAPTER_HELP)
    parser.add_argument("flags", nargs=argparse.REMAINDER, help="the chapter's flags, such as -q")


def main(args: argparse.Namespace) -> int:
    trace = ["--trace", args.trace] if args.trace else []
    command = launch.command(launch.find_chapter(args.chapter), *trace, *args.flags)
    note("You are the model. At model>, type an answer, or a tool's name and then its values,")
    note("such as: read_file README.md. See play --help for more. Token counts are estimates.")
    model = ScriptedModel([])
    schemas: dict[str, JSON] = {}  # of every tool seen so far: a model can call one unasked

    def respond(request: Any) -> Response:
        model.script = [lambda request: take_turn(request, schemas)]
        with paused(chapter):
            show_request(request, first=not model.requests)
            return model.respond(request)

    with Server(respond) as server:
        server.timeout = 0.05
        env = launch.environment(server.settings("you") | {"OPENAI_TIMEOUT": PATIENCE})
        chapter = subprocess.Popen(command, env=env)
        # We read the keyboard only while the chapter waits for a reply, so we never compete.
        while True:
            with contextlib.suppress(KeyboardInterrupt):  # the chapter gets it too, and decides
                while chapter.poll() is None:
                    server.handle_request()
                return launch.exit_status(chapter.returncode)


@contextlib.contextmanager
def paused(chapter: subprocess.Popen[bytes]) -> Iterator[None]:
    """Else Ctrl-C would wake the chapter's prompt before ours had let go of the terminal."""
    if sys.platform != "win32":
        chapter.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        if sys.platform != "win32":
            chapter.send_signal(signal.SIGCONT)


def take_turn(request: JSON, schemas: dict[str, JSON]) -> Response:
    for tool in request.get("tools", []):
        schemas[tool["function"]["name"]] = tool["function"]["parameters"]
    while True:
        try:
            return parse_reply(read_line(), schemas)
        except BadInput as error:
            note(str(error))
        except EOFError:
            return refusal("You are the model, and your input has ended.")


def show_request(request: JSON, first: bool) -> None:
    messages = request["messages"]
    new = messages if first else news(request)
    note(f"\n+-- The model gets {len(messages)} messages, {len(new)} of them new:")
    for message in messages[: -len(new)][-HISTORY:]:
        called = " ".join(call["function"]["name"] for call in calls_of(message))
        note(f"| (again) {message['role']}: {' '.join((text_of(message) or called).split())[:60]}")
    for message in new:
        id = f" ({message['tool_call_id']})" if "tool_call_id" in message else ""
        note(f"| {message['role']}{id}:")
        for line in text_of(message).splitlines():
            note(f"|   {line}")
    note("| tools on offer:" if tool_names(request) else "| no tools on offer")
    for tool in request.get("tools", []):
        function, schema = tool["function"], tool["function"]["parameters"]
        names = [n if n in schema.get("required", []) else f"[{n}]" for n in schema["properties"]]
        note(f"|   {' '.join([function['name'], *names])}: {function['description']}")
    note("+--")


def read_line() -> str:
    if sys.stdin.isatty() and sys.stdout.isatty():
        with contextlib.suppress(ImportError):
            importlib.import_module("readline")
        return input(PROMPT).strip()
    note(PROMPT, end="")
    # Unbuffered, because the next line in a pipe may be meant for the chapter.
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stdin:
        data = stdin.readline()
    line = data.decode("utf-8-sig", "replace").strip()
    if not sys.stdin.isatty():
        note(line)
    if not data:
        raise EOFError
    return line


def parse_reply(line: str, schemas: dict[str, JSON]) -> Response:
    name, _, rest = line.partition(" ")
    rest = rest.strip()
    if not line:
        raise BadInput("Type an answer, or a call such as: read_file README.md")
    if name == "say":
        return say(rest)
    if line.startswith("{"):
        return parse_raw(line, schemas)
    if rest.startswith("{") and re.fullmatch(r"\w+", name):
        return calls(tool_call(name, rest))
    if name in schemas:
        return calls(tool_call(name, parse_values(rest, schemas[name])))
    return say(line)


def parse_raw(line: str, schemas: dict[str, JSON]) -> Response:
    value = parse_or_keep(line)
    if isinstance(value, dict) and "name" in value:
        return calls(tool_call(value["name"], value.get("arguments", {})))
    if isinstance(value, dict) and value.keys() & {"content", "tool_calls"}:
        return reply(value, "tool_calls" if value.get("tool_calls") else "stop")
    name = next(iter(schemas), "read_file")
    raise BadInput(f"To send that as arguments, put a tool's name first: {name} {line}")


def parse_values(text: str, schema: JSON) -> JSON:
    rules = schema["properties"]
    if "command" in rules:
        return {"command": text}
    if '\\"' in text:
        raise BadInput("A backslash does not escape a quote. Put the value in 'single quotes'.")
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.escape = ""  # a backslash may be part of a Windows path
    try:
        values = list(lexer)
    except ValueError as error:
        raise BadInput(f"{error}. Try again.") from error
    if len(values) > len(rules):
        raise BadInput(f"Too many values for: {' '.join(rules)}. Quote those that hold spaces.")
    arguments = {}
    for (name, rule), value in zip(rules.items(), values, strict=False):
        if rule["type"] != "string":
            arguments[name] = parse_or_keep(value)
        else:
            arguments[name] = value if name == "path" else value.replace("\\n", "\n")
    return arguments
