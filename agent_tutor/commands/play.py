"""The `play` command: the reader types the model's replies."""

import argparse
import contextlib
import importlib
import os
import signal
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from agent_tutor import course
from agent_tutor.commands import sample
from agent_tutor.host import launch
from agent_tutor.host.console import note
from agent_tutor.host.server import Server
from agent_tutor.host.settings import shell
from agent_tutor.host.start import Process, Program, environment, exit_status
from agent_tutor.language import N_, _
from agent_tutor.model import describe, formats, rules, typed
from agent_tutor.model.conversations import Turn, add_turn
from agent_tutor.model.errors import BadInput
from agent_tutor.model.response import Response, refusal
from agent_tutor.model.script import ScriptedModel
from agent_tutor.model.wire import JSON, reply_of

_HELP = N_("""Be the model: a real program sends you its requests, and you type the replies.

It needs no key, and works for any question. The program is a chapter, an extra, the
kit, a Python file, or any command. It may use Chat Completions, Responses or
Anthropic's Messages. Its tools are real. They work on the current folder, or with
--sample on a fresh copy of the sample project.

what you can type:
  It counts pancakes.               an answer; start with `say` if it looks like a call
  read_file README.md               a call: the tool's name, then its values in order
  edit_file a.txt "old" "new\\nline" quote a value that has spaces; \\n starts a new line
  bash ls | wc -l                   the rest of the line is the command
  total [1, 2.5] true               a value that is not text is written as JSON
  read_file {"path": 3              the arguments exactly as typed, even broken ones
  {"content": "", "tool_calls": []} a whole message

examples (the words after the program go to the program):
  agent-tutor play --sample ch03 -q "What is this project?"
  agent-tutor play --trace run.jsonl my_agent.py -q hi
  agent-tutor play --impl "node my_agent.js" -q hi
""")
# How long a program waits for the reader, in seconds: 23 days, about the most that Windows allows.
PATIENCE = "2000000"
PROMPT = "model> "
SILENCE = 15  # seconds without a first request, after which a program with -q gets a remark
NO_REQUEST = N_(
    "It must send its requests to the OPENAI_BASE_URL (or ANTHROPIC_BASE_URL) in its environment."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    program = _("FILE.py, or {chapters}").format(chapters=course.choices())
    sample.add_option(parser)
    parser.add_argument("--trace", metavar="FILE", help=_("add each request and its reply to FILE"))
    parser.add_argument(
        "--provider",
        choices=rules.PROVIDERS,
        help=_("refuse the requests that this provider refuses; default: the API's maker"),
    )
    parser.add_argument("--impl", metavar="COMMAND", help=_("start the program with this command"))
    parser.add_argument("chapter", nargs="?", help=program)
    parser.add_argument(
        "flags", nargs=argparse.REMAINDER, help=_("the program's own options, such as -q")
    )


class _Game:
    """The scripted model checks each request. Its script has one step: ask the reader."""

    def __init__(self, provider: str | None) -> None:
        self.model = ScriptedModel([], streams=True, provider=provider)
        self.turns: list[Turn] = []
        self.schemas: dict[str, JSON] = {}  # of all tools so far: a model may call one not on offer
        self.format = formats.CHAT

    def handle(self, path: str, request: Any) -> Response:
        name = formats.format_at(path) or formats.CHAT
        if name not in (self.format, formats.CHAT):
            remark = _(
                "The program uses the {api} API. Its requests are shown here as in the chapters; "
                "--trace keeps their real JSON."
            )
            note(remark.format(api=formats.CODECS[name].TITLE))
        self.format = name
        self.model.script = [self._ask_the_reader]
        response = self.model.handle(path, request)
        if self.model.script:  # the request was refused
            note(f"\nplay: {self.model.objections[-1]}")
        else:  # only now do the calls have their ids
            self.turns[-1].reply = reply_of(formats.CODECS[name].response_to_chat(response.body))
        return response

    def _ask_the_reader(self, request: JSON) -> Response:
        turn = add_turn(self.turns, request["messages"])
        note()
        if heading := describe.heading(self.turns):
            note(f"== {heading}")
        note("\n".join(describe.request_lines(request, not turn.before, turn.before)))
        return take_turn(request, self.schemas, self.format)


def main(args: argparse.Namespace) -> int:
    command = _command(args)
    game = _Game(args.provider)

    def handle(path: str, request: Any) -> Response:
        with paused(program):
            return game.handle(path, request)

    trace = args.trace and Path(args.trace)
    with (
        Server(trace=trace, handle=handle) as server,
        sample.working_folder(args, args.chapter or "") as folder,
    ):
        note(_("You are the model. Type your reply at model>. See play --help for more."))
        settings = server.settings("you") | {"OPENAI_TIMEOUT": PATIENCE} | shell()
        if args.sample:  # so that `python check.py` works there
            settings["PATH"] = launch.search_path()
        env = environment(settings, share_stdin=True)
        program = Program([*command, *args.flags], env, folder).start()
        status = serve(server, program, asked="-q" in args.flags or "--query" in args.flags)
    if "-h" in args.flags or "--help" in args.flags:
        return status
    return account(status, server, is_ours=args.chapter and not args.chapter.endswith(".py"))


def _command(args: argparse.Namespace) -> list[str]:
    if args.impl is not None:
        words = launch.split_command(args.impl, Path.cwd())
        if args.sample:  # it starts in another folder, where its own files are not
            return [os.path.abspath(word) if os.path.isfile(word) else word for word in words]
        return words
    if not args.chapter:
        raise BadInput(_("play needs a chapter, a FILE.py or --impl COMMAND. See play --help."))
    return launch.command(args.chapter)


def serve(server: Server, program: Process, asked: bool) -> int:
    """Answer requests until the program ends. With `asked`, a first request should come soon.

    We read the keyboard only while the program waits for a reply, so we never compete with it.
    """
    server.timeout = 0.05
    deadline = time.monotonic() + SILENCE
    while program.poll() is None:
        with contextlib.suppress(KeyboardInterrupt):  # the program gets it too, and decides
            while program.poll() is None:
                server.handle_request()
                while server.turned_away:
                    note(f"play: {server.turned_away.pop(0)}")
                if asked and not server.last_response and time.monotonic() > deadline:
                    remark = _("no request has come yet; Ctrl-C stops the program.")
                    note(f"play: {remark} {_(NO_REQUEST)}")
                    asked = False
    return exit_status(program.returncode)


def account(status: int, server: Server, is_ours: bool) -> int:
    """Say why the game has ended, if not with an answer. Returns our own exit status."""
    if not server.last_response and not is_ours:
        remark = _("the program sent no request, and ended with exit status {status}.")
        note(f"play: {remark.format(status=status)} {_(NO_REQUEST)}")
        return status or 1
    if status:
        # Not "failed": a lesson may lead the program to a stop on purpose.
        remark = _("the program stopped, with exit status {status}. Its own message is above.")
        note(f"play: {remark.format(status=status)}")
    return status


@contextlib.contextmanager
def paused(chapter: Process) -> Iterator[None]:
    """Else Ctrl-C would wake the chapter's prompt before ours had let go of the terminal."""
    if sys.platform != "win32":
        chapter.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        if sys.platform != "win32":
            chapter.send_signal(signal.SIGCONT)


def take_turn(request: JSON, schemas: dict[str, JSON], format: str = formats.CHAT) -> Response:
    """Ask until the reader types a reply that this wire format can carry."""
    offered = typed.schemas_of(request)
    if offered and not schemas:
        note(_("To call a tool, type its name and then its values, with spaces between them."))
    schemas.update(offered)
    while True:
        try:
            response = typed.parse_reply(read_line(), schemas, typed.wants_json(request))
            formats.CODECS[format].response_from_chat(response.body, {}, [])  # may raise BadInput
            return response
        except BadInput as error:
            note(str(error))
        except EOFError:
            return refusal(_("You are the model, and your input has ended."))


def read_line() -> str:
    if sys.stdin.isatty() and sys.stdout.isatty():
        with contextlib.suppress(ImportError):
            importlib.import_module("readline")
        if "readline" in sys.modules or sys.platform == "win32":  # or input() would read ahead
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
