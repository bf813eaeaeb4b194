"""One whole run of a program against a model, and everything that it showed."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from agent_tutor.inprocess import interpreter, loops, patch, transport
from agent_tutor.inprocess.streams import Keyboard, Output
from agent_tutor.language import _

MAX_TURNS = 100_000  # of all the program's loops together
_READERS_OWN = ("OPENAI_", "ANTHROPIC_", "AGENT_SHELL")


@dataclass
class Played:
    status: int = 0
    crash: interpreter.Crash | None = None
    printed: list[tuple[str, str]] = field(default_factory=list)  # "stdin", "stdout" or "stderr"
    prompts: list[str] = field(default_factory=list)  # at each input(), the text since the last
    input_ended: bool = False  # it wanted a line after the last one
    commands: list[str] = field(default_factory=list)  # that it tried to start, if it may not

    def _text(self, *streams: str) -> str:
        return "".join(text for stream, text in self.printed if stream in streams)

    @property
    def stdout(self) -> str:
        return self._text("stdout")

    @property
    def stderr(self) -> str:
        return self._text("stderr")

    @property
    def screen(self) -> str:
        """All that a terminal would show, with the typed lines."""
        return self._text("stdin", "stdout", "stderr")


def play(
    words: list[str],
    respond: transport.Respond,
    folder: Path,
    typed: Iterable[str] = (),
    commands: bool = False,
) -> Played:
    """Run `python WORDS` in the folder. Without `commands`, it starts nothing and never sleeps."""
    played, turns, lines = Played(), loops.Turns(MAX_TURNS), iter(typed)

    def next_line() -> str | None:
        played.prompts.append(_since_last_input(played))
        line = next(lines, None)
        played.input_ended = line is None
        played.printed.append(("stdin", "" if line is None else line + "\n"))
        return line

    def refuse_command(_process: object, args: Any, *_more: Any, **_options: Any) -> None:
        played.commands.append(args if isinstance(args, str) else " ".join(map(str, args)))
        raise OSError(_("No command is really run here."))

    def respond_or_stop(path: str, request: Any) -> Any:
        try:
            return respond(path, request)
        except loops.Stopped:
            turns.stopped = True  # in case the program catches it, and tries again
            raise

    def write(stream: str, text: str) -> None:
        played.printed.append((stream, text))
        turns.left -= len(text) // 100  # or a loop that prints more each time could fill the memory

    streams = (
        Keyboard(next_line),
        Output(partial(write, "stdout")),
        Output(partial(write, "stderr")),
    )
    with ExitStack() as stack:
        stack.enter_context(patch.inside(folder))
        stack.enter_context(patch.environment(_variables()))
        stack.enter_context(transport.answered_by(respond_or_stop))
        if not commands:
            stack.enter_context(patch.replaced("subprocess.Popen.__init__", refuse_command))
            stack.enter_context(patch.replaced("time.sleep", lambda seconds: None))
        ending = interpreter.run(words, streams, turns=turns)
    played.status, played.crash = ending.status, ending.crash
    return played


def _since_last_input(played: Played) -> str:
    texts = []
    for stream, text in reversed(played.printed):
        if stream == "stdin":
            break
        texts.append(text)
    return "".join(reversed(texts))


def _variables() -> dict[str, str]:
    """The environment, with our settings in place of the reader's, and with no proxy."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(_READERS_OWN) and not name.upper().endswith("_PROXY")
    }
    return kept | transport.settings() | {"PYTHON_DOTENV_DISABLED": "1", "NO_PROXY": "*"}
