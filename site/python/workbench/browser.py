"""What the worker calls, in Pyodide."""

import contextlib
import functools
import json
import shlex
import warnings
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from pyodide.ffi import run_sync

from agent_tutor import exercises, language
from agent_tutor.model.wire import JSON
from workbench import checks, lessons, models, processes, project, runs
from workbench.recorder import Halt, Recorder

PROJECT = Path("/home/pancake-hero")
PROGRAMS = Path("/home/you")

Wait = Callable[[str], Awaitable[str]]  # takes a Question and gives its Answer, both as JSON

warnings.filterwarnings("ignore", "The following transport option")  # said of every new client


class Page:
    """Puts questions to the page, and waits for the answers.

    With JSPI, Python can wait in the middle of a call: that is `wait`. Without it, the run halts
    at a question. The worker then starts it again with all the answers so far, so nothing is asked
    twice, and no request is sent twice.
    """

    def __init__(self, job: JSON, recorder: Recorder, wait: Wait | None) -> None:
        self.known: list[JSON] = job["answers"]
        self.recorder, self.wait = recorder, wait
        self.open_question: JSON | None = None

    def ask(self, question: JSON) -> Any:
        self.recorder.flush()
        if self.recorder.halted:
            raise Halt
        if self.known:
            answer = self.known.pop(0)
        elif self.wait:
            answer = json.loads(run_sync(self.wait(json.dumps(question))))
        else:
            self.open_question = question
            self.recorder.halt("question")
        if answer["kind"] == "stop":
            self.recorder.halt("stopped")
        if answer["kind"] != question["kind"]:  # the code has taken another path this time
            self.recorder.halt("diverged")
        return answer["value"]


def run_job(text: str, send: Callable[[str], object], wait: Wait | None = None) -> str:
    """Takes a Job and returns an Outcome, both as JSON. Each event goes to `send`."""
    job = json.loads(text)
    language.use(job["language"])
    recorder = Recorder(PROJECT, send)
    page = Page(job, recorder, wait)
    program = runs.install(job["lesson"], job["file"], PROGRAMS, job["source"])
    with processes.emulated(PROJECT, page.ask), contextlib.suppress(Halt):
        if job["replies"] == "script":
            runs.play(lessons.demo(job["lesson"])[job["scene"]], recorder, program)
        else:
            _run_freely(job, program, page)
    return json.dumps({"halted": recorder.halted, "question": page.open_question})


def _run_freely(job: JSON, program: runs.Program, page: Page) -> None:
    """With no script: the reader gives the arguments, and the project is as they left it."""
    project.restore(PROJECT, job["files"])
    try:
        arguments = shlex.split(job["arguments"])
    except ValueError:
        page.recorder.halt("quote")
    provider = models.Provider(page.ask, page.recorder)
    run = runs.Run(
        program,
        f"python {program.name} {job['arguments']}".strip(),
        [str(program.file), *arguments],
        models.reader(page.ask) if job["replies"] == "reader" else provider.respond,
        lambda: page.ask({"kind": "input"}),
        job["model"],
    )
    with provider.noting_timeouts():
        runs.note_exit(run, runs.perform(run, page.recorder), page.recorder, [])


def check(text: str) -> str:
    """Takes a CheckJob and returns a Verdict, both as JSON."""
    job = json.loads(text)
    language.use(job["language"])
    exercise = exercises.find(job["exercise"])
    return json.dumps(checks.verdict(exercise, job["source"], job["seed"]))


@functools.cache
def warm_up(sdk: str) -> None:
    """An SDK loads much of itself at its first requests. A demo that nobody sees makes them."""
    scene = lessons.demo("anthropic" if sdk == "anthropic" else "ch02")[0]
    runs.play(scene, Recorder(PROJECT, lambda event: None))
