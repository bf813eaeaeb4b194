"""What the worker calls, in Pyodide."""

import contextlib
import json
import shlex
import shutil
import subprocess
import warnings
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any
from unittest import mock

from pyodide.ffi import run_sync

from agent_tutor import language
from agent_tutor.model.scene import Scene
from agent_tutor.model.wire import JSON
from workbench import course, models, project, runs, shell
from workbench.recorder import Halt, Recorder

PROJECT = Path("/home/pancake-hero")
EDITED = Path("/home/edited")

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
    scene = course.demo(job["lesson"])[job["scene"]]
    edited = None if job["source"] is None else _edited_copy(scene, job["source"])
    emulated = mock.patch.object(subprocess, "run", shell.emulated_run(PROJECT, page.ask))
    with emulated, contextlib.suppress(Halt):
        if job["replies"] == "script":
            runs.play(scene, recorder, edited)
        else:
            _run_freely(job, scene, edited or course.program(scene), page)
    outcome = {"halted": recorder.halted, "question": page.open_question}
    return json.dumps(outcome | {"files": project.snapshot(PROJECT)})


def _edited_copy(scene: Scene, source: str) -> Path:
    """In a copy of the lesson's folder, since the program may import a file beside it."""
    shutil.rmtree(EDITED, ignore_errors=True)
    shutil.copytree(course.program(scene).parent, EDITED)
    (EDITED / scene.program).write_text(source, "utf-8", "replace")
    return EDITED / scene.program


def _run_freely(job: JSON, scene: Scene, file: Path, page: Page) -> None:
    """With no script: the reader gives the arguments, and the last run's files are kept."""
    project.restore(PROJECT, project.sample() if job["files"] is None else job["files"])
    if job["files"] is None:
        project.add(PROJECT, scene.files)
    try:
        arguments = shlex.split(job["arguments"])
    except ValueError:
        page.recorder.halt("quote")
    source = models.reader if job["replies"] == "reader" else models.provider
    run = runs.Run(
        scene, file, arguments, source(page.ask), lambda: page.ask({"kind": "input"}), job["model"]
    )
    page.recorder.note("exit", status=runs.perform(run, page.recorder), problems=[])
