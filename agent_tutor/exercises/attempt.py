"""What a check works with: the reader's program, in a new copy of the sample project."""

import itertools
import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agent_tutor.exercises import mishaps
from agent_tutor.inprocess.loops import Stopped
from agent_tutor.inprocess.play import Played, play
from agent_tutor.language import _
from agent_tutor.model import formats
from agent_tutor.model.response import Response
from agent_tutor.model.script import ScriptedModel, Step, hear
from agent_tutor.model.wire import JSON, dig, text_of

MAX_REQUESTS = 120  # in one run, with those that were refused


@dataclass
class Run(Played):
    """One run: what the program showed (see Played), and what it sent."""

    exchanges: list[JSON] = field(default_factory=list)  # as in a trace, in the SDK's own format
    refused: str = ""  # why a provider would have refused a request
    unused: int = 0  # replies of the script that the program never asked for
    asked_for_more: bool = False  # it sent a request after the script's end, and was stopped

    @property
    def requests(self) -> list[JSON]:
        """In Chat Completions form, whichever API the program uses."""
        return [exchange["request"] for exchange in formats.all_to_chat(self.exchanges)]

    @property
    def messages(self) -> list[JSON]:
        """The history in the last request."""
        return list(dig(self.requests, -1, "messages") or [])

    @property
    def results(self) -> list[str]:
        """The tool results in the last request."""
        return [text_of(each) for each in self.messages if dig(each, "role") == "tool"]

    def expect_the_whole_script(self, status: int = 0) -> None:
        """Raises Wrong unless the conversation went as scripted, and ended with this status."""
        if self.refused:
            raise mishaps.refused(self.refused)
        if self.asked_for_more:
            raise mishaps.one_request_too_many(len(self.exchanges))
        if self.input_ended and (self.unused or self.status != status):
            raise mishaps.waited(self.prompts[-1])
        if self.unused:
            sent = len(self.exchanges)
            raise mishaps.too_few_requests(sent, sent + self.unused, self.screen)
        if self.status != status:
            raise mishaps.wrong_status(self.status, status, self.screen)


class Attempt:
    """All its runs are in the same folder. `fresh_word` and `random` vary a check's values."""

    def __init__(self, home: Path, folder: Path, seed: int | None = None) -> None:
        self.home, self.folder = home, folder  # of the program, and of the project
        self.random = random.Random(seed)
        self.screen = ""  # of the latest run
        self._words: set[str] = set()

    def fresh_word(self) -> str:
        """A made-up word, such as "bofuki", that this attempt has not had before."""
        syllables = ["".join(pair) for pair in itertools.product("bdfgkmpvz", "aiou")]
        while (word := "".join(self.random.sample(syllables, 3))) in self._words:
            pass
        self._words.add(word)
        return word

    def write(self, name: str, text: str) -> Path:
        """Add a file to the project. "../x" is outside the project, and is temporary too."""
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
        return file

    def read(self, name: str) -> str | None:
        file = self.folder / name
        return file.read_bytes().decode(errors="replace") if file.is_file() else None

    def run(
        self,
        *script: Step,
        question: str | None = "",
        typed: Iterable[str] = (),
        flags: Iterable[str] = (),
        file: str = "main.py",
        strict: bool = True,
        status: int = 0,
        **model_options: Any,
    ) -> Run:
        """Run the program against the script.

        `question` is given with -q: "" stands for any question, and None leaves -q out.
        A syntax error, a crash and an endless loop always raise Wrong. With `strict`, so does
        whatever `Run.expect_the_whole_script` finds.
        """
        if question == "":
            question = _("Please help me with this project.")
        words = [str(self.home / file), *flags, *(["-q", question] if question else [])]
        run = self._play(words, list(script), typed, model_options)
        self.screen = run.screen
        if run.crash and run.crash.kind is KeyboardInterrupt:
            raise KeyboardInterrupt  # the reader wants to stop the check, and not only this run
        if run.crash and run.crash.kind is EOFError and run.input_ended:
            raise mishaps.waited(run.prompts[-1])
        if run.crash and not run.refused and not run.asked_for_more:
            raise mishaps.crashed(run.crash)
        if strict:
            run.expect_the_whole_script(status)
        return run

    def _play(
        self, words: list[str], script: list[Step], typed: Iterable[str], options: dict[str, Any]
    ) -> Run:
        run = Run()

        def past_the_end(request: JSON) -> Response:
            run.asked_for_more = True
            raise Stopped("The check ends here.")

        def respond(path: str, request: Any) -> Response:
            if run.asked_for_more or len(model.requests) >= MAX_REQUESTS:
                return past_the_end(request)
            return model.handle(path, request)

        model = ScriptedModel([*script, past_the_end], streams=True, **options)
        vars(run).update(vars(play(words, respond, self.folder, typed)))
        run.exchanges = list(model.exchanges)
        run.refused = model.objections[0] if model.objections else ""
        replies = [step for step in script if not isinstance(step, hear)]
        run.unused = max(0, len(replies) - len(run.exchanges))
        return run
