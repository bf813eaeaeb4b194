"""The command line: flags, a conversation, approval at the keyboard, and exit statuses."""

import argparse
import contextlib
import json
import signal
import sys
from pathlib import Path

from agent_kit import terminal
from agent_kit.agent import Agent, Result
from agent_kit.env_file import BadSettings
from agent_kit.events import Event, brief
from agent_kit.provider.reply import NoAnswer, list_of_calls
from agent_kit.redact import Secrets
from agent_kit.session import Session
from agent_kit.session_file import SessionError
from agent_kit.terminal import note, plain
from agent_kit.tools.table import JSON, BadTable, NotAllowed, Plan, check_table

_EXIT_NO_ANSWER = 1
_EXIT_BAD_SETTINGS = 2  # argparse uses the same status for a bad flag
_EXIT_BY_SIGNAL = 128  # by custom, the signal's number is added to this: Ctrl-C gives 130

_CONTINUE = ("/continue", "continue", "继续")
_YES = ("y", "yes", "是")
_ALWAYS = ("a", "always")
_NO = ("", "n", "no")
_LAST_LINES = 5  # how much of a long result the user sees


def run_cli(system_prompt: str, tools: dict[str, JSON]) -> None:
    """Be the whole program. A failure that we expect ends in a message, not in a traceback."""
    terminal.set_up()
    _exit_cleanly_on_signals()
    try:
        _main(system_prompt, tools, _parse_args())
    except (BadSettings, BadTable, SessionError) as error:
        note(str(error))
        sys.exit(_EXIT_BAD_SETTINGS)
    except (NoAnswer, OSError) as error:
        note(f"No answer. {error}")
        sys.exit(_EXIT_NO_ANSWER)
    except KeyboardInterrupt:
        note("\nInterrupted.")
        sys.exit(_EXIT_BY_SIGNAL + signal.SIGINT)


def _parse_args() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="An agent that calls tools.")
    add = parser.add_argument
    add("-q", "--query", type=terminal.decode, help="ask this one question, then exit")
    add("-v", "--verbose", action="store_true", help="show the JSON, and a tool's traceback")
    add("--trace", type=Path, metavar="FILE", help="append each request and response to FILE")
    add("--session", type=Path, metavar="FILE", help="save the conversation, or go on with it")
    add("--stream", action="store_true", help="show the text as it is written")
    add("--dir", type=Path, default=".", help="the project folder (default: here)")
    add("--max-steps", type=int, default=25, help="the most requests for one question (25)")
    add("--read-only", action="store_true", help="offer only the tools that change nothing")
    add("--yes", action="store_true", help="approve everything without asking")
    args = parser.parse_args()
    if args.max_steps < 1:
        parser.error("--max-steps must be at least 1")
    if args.query == "":
        parser.error("the question after -q is empty")
    if args.session and args.trace and args.session.resolve() == args.trace.resolve():
        parser.error("--session and --trace need a file each")
    return args


def _main(system_prompt: str, tools: dict[str, JSON], args: argparse.Namespace) -> None:
    screen = _Screen(args.verbose)
    agent = Agent(
        system_prompt,
        _only_read_only(tools) if args.read_only else tools,
        approve=_Approval(args.yes, args.read_only),
        on_event=screen.show_event,
        folder=args.dir,
        max_steps=args.max_steps,
        stream=args.stream,
        trace=args.trace,
    )
    screen.secrets = agent.secrets
    session = Session(args.session)
    with session.lock():
        if session.unfinished:
            note("[notice] The last question of this session got no answer.")
            _list_what_was_done(agent, session)
        if args.query:
            _respond(args.query, agent, session, screen)
        else:
            _converse(agent, session, screen)


def _only_read_only(tools: dict[str, JSON]) -> dict[str, JSON]:
    check_table(tools)
    kept = {name: entry for name, entry in tools.items() if entry.get("read_only")}
    if tools and not kept:
        raise BadTable('--read-only leaves no tool. Mark those that only read: "read_only": True.')
    return kept


def _converse(agent: Agent, session: Session, screen: "_Screen") -> None:
    note("Type a question, /clear to empty the history, or exit to leave.")
    while True:
        if session.unfinished:
            note("Type /continue to go on with that question, or ask another.")
        try:
            typed = terminal.ask_until_answered("You: ")
        except EOFError:  # Ctrl-D, or the end of a pipe
            return
        if typed.lower() == "exit":
            return
        try:
            _respond(typed, agent, session, screen)
        except NoAnswer as error:
            note(f"No answer. {error}")
        except KeyboardInterrupt:
            note("\nInterrupted.")


def _respond(typed: str, agent: Agent, session: Session, screen: "_Screen") -> None:
    """Act on one thing that the user typed."""
    word = plain(typed)
    if word == "/clear":
        session.clear()
        note("The history is cleared.")
        return
    try:
        if word == "/continue" or (word in _CONTINUE and session.unfinished):
            result = agent.resume(session)
        else:
            result = agent.run(typed, session)
    except (KeyboardInterrupt, SystemExit, OSError) as error:  # a NoAnswer has the list already
        with contextlib.suppress(OSError):  # we may be stopping because the terminal was closed
            screen.end_line()
            _list_what_was_done(agent, session)
        if isinstance(error, SystemExit) and not error.code:  # status 0 would mean "answered"
            sys.exit("No answer. A tool ended the program.")
        raise
    finally:
        with contextlib.suppress(OSError):
            screen.end_line()
    screen.show_result(result, streamed=agent.stream)


def _list_what_was_done(agent: Agent, session: Session) -> None:
    done = agent.already_done(session)
    if done:
        note(f"[notice] {list_of_calls(done)}")


class _Screen:
    """Shows events and answers."""

    def __init__(self, verbose: bool) -> None:
        self.verbose = verbose
        self.secrets = Secrets()
        self._inside_a_line = False  # a stream has printed some text, and no line end yet

    def show_event(self, event: Event) -> None:
        if event.kind == "piece":
            terminal.show(event.text, end="")
            self._inside_a_line = True
            return
        self.end_line()
        label = f"[{event.kind}]".ljust(9)
        if event.kind == "result":
            self._show_tool_result(label, event)
        elif event.kind != "bug" or self.verbose:
            note(label + event.text)
        if self.verbose and event.kind in ("send", "reply"):
            note(self.secrets.hide(json.dumps(event.data, ensure_ascii=False, indent=2)))

    def _show_tool_result(self, label: str, event: Event) -> None:
        start = brief(event.text)
        note(label + start)
        # A command says at its end whether it worked, so the user should see that part too.
        was_approved = isinstance(event.data, dict) and event.data["approved"]
        if was_approved and start.endswith(" ..."):
            for line in event.text.rstrip().split("\n")[-_LAST_LINES:]:
                note(f"       > {brief(line)}")

    def end_line(self) -> None:
        if self._inside_a_line:
            self._inside_a_line = False
            terminal.show("")

    def show_result(self, result: Result, streamed: bool) -> None:
        if not streamed:
            terminal.show(result.text)
        if result.tokens_in or result.tokens_out:
            tokens_in = f"{result.tokens_in} in ({result.tokens_cached} cached)"
            note(f"[tokens] {tokens_in}, {result.tokens_out} out, for the whole question")
        else:
            note("[tokens] The provider gave no count.")


class _Approval:
    """Shows exactly what a call would do, and asks whether it may."""

    def __init__(self, yes: bool, read_only: bool) -> None:
        self.yes = yes
        self.read_only = read_only
        self._always: set[str] = set()  # the previews to which this user has said "always"

    def __call__(self, plan: Plan) -> bool:
        if self.read_only:
            raise NotAllowed("This run is read-only, so nothing may be changed. Tell the user.")
        for line in plan.preview.split("\n"):
            note(f"       | {line}")  # the margin keeps the model's text apart from our question
        if self.yes or (plan.repeatable and plan.preview in self._always):
            return True

        choices = "y/n/a=always" if plan.repeatable else "y/n"
        typed = terminal.ask_afresh(f"Allow? [{choices}] ")
        answer = plain(typed)
        if answer in _ALWAYS and plan.repeatable:
            self._always.add(plan.preview)
            return True
        if answer in _YES or answer in _NO:
            return answer in _YES
        raise NotAllowed(f"The user said no, in these words: {typed}")


def _exit_cleanly_on_signals() -> None:
    """Handle `kill` (SIGTERM) and a terminal that is closed (SIGHUP).

    By default these end Python at once, and a command that we started would go on running.
    sys.exit() runs every `finally` block first, and one of those kills the command.
    """

    def exit_now(number: int, frame: object) -> None:
        sys.exit(_EXIT_BY_SIGNAL + number)

    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP
        # Replace only the default: under `nohup`, the user wants SIGHUP to be ignored.
        if number is not None and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, exit_now)
