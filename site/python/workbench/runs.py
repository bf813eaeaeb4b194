"""One run of a program, and a demo's scene, which is one run or several."""

import functools
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from agent_tutor.model.scene import Scene
from agent_tutor.model.wire import JSON, dig
from workbench import course, interpreter, models, project, transport
from workbench.recorder import Recorder
from workbench.terminal import Keyboard, Output
from workbench.tracer import Tracer


@dataclass
class Run:
    scene: Scene  # names the program
    file: Path  # the program, or the reader's edited copy of it
    arguments: list[str]
    respond: transport.Respond
    next_line: Callable[[], str | None]
    model_name: str
    title: str = ""  # says why a scene goes on with another run


def perform(run: Run, recorder: Recorder) -> int:
    """Run the program in the recorder's folder. Returns its exit status."""
    name = course.program(run.scene).relative_to(course.ROOT).as_posix()
    python = ["-m", run.scene.module] if run.scene.module else []
    command = course.as_typed(["python", *python, name, *run.arguments])
    source = run.file.read_text("utf-8")
    recorder.line = 0
    recorder.note("start", command=command, file=name, source=source, title=run.title)
    tracer = Tracer(str(run.file), recorder)

    def respond(path: str, request: JSON) -> transport.Answer:
        tracer.offered.update(_tool_names(request))
        recorder.note("request", path=path, body=request)
        answer = run.respond(path, request)
        recorder.note("reply", status=answer.status, body=answer.body)
        return answer

    streams = (
        Keyboard(recorder, run.next_line),
        Output(functools.partial(recorder.write, "stdout")),
        Output(functools.partial(recorder.write, "stderr")),
    )
    settings = transport.settings(run.model_name)
    with mock.patch.dict(os.environ, settings), transport.answered_by(respond):
        return interpreter.run([*python, str(run.file), *run.arguments], streams, tracer)


def _tool_names(request: JSON) -> list[str]:
    tools = request.get("tools")
    if not isinstance(tools, list):
        return []
    return [str(dig(tool, "function", "name") or dig(tool, "name")) for tool in tools]


def play(scene: Scene, recorder: Recorder, edited: Path | None = None) -> list[str]:
    """As `agent_tutor demo` does. Returns what did not go as the script expects."""
    project.restore(recorder.folder, project.sample())
    for part in [scene, *scene.then]:
        project.add(recorder.folder, part.files)
        model = part.model()
        is_edited = course.program(part) == course.program(scene)
        run = Run(
            part,
            edited if edited and is_edited else course.program(part),
            course.arguments(part),
            models.scripted(model),
            functools.partial(next, iter(part.typed), None),
            "scripted-model",
            "" if part is scene else part.title,
        )
        status = perform(run, recorder)
        problems = part.problems(model, recorder.folder, status)
        recorder.note("exit", status=status, problems=problems)
        if problems:
            return problems
    return []
