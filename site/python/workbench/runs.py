"""One run of a program, and a demo's scene, which is one run or several."""

import contextlib
import functools
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from agent_tutor import course, demos
from agent_tutor.inprocess import interpreter, patch, transport
from agent_tutor.inprocess.streams import Keyboard, Output
from agent_tutor.model.response import Response
from agent_tutor.model.scene import Scene
from agent_tutor.model.wire import JSON, dig
from workbench import lessons, project
from workbench.recorder import Recorder
from workbench.tracer import Tracer


@dataclass
class Program:
    name: str  # as the reader knows it, such as ch03_agent_loop/main.py or my_ch03_broken.py
    file: Path


@dataclass
class Run:
    program: Program
    command: str  # as the reader would type it
    words: list[str]  # what follows `python`
    respond: transport.Respond
    next_line: Callable[[], str | None]
    model_name: str = "scripted-model"
    title: str = ""  # says why a scene goes on with another run


def install(lesson: str, name: str, home: Path, source: str | None = None) -> Program:
    """Write the lesson's files in the current language, with the reader's source as `name`."""
    folder = home / lesson
    shutil.rmtree(folder, ignore_errors=True)
    course.write(course.files(lesson), folder)
    file = folder / Path(name).name
    if source is not None:
        file.write_bytes(source.encode(errors="replace"))
    return Program(name, file)


def perform(run: Run, recorder: Recorder) -> interpreter.Ending:
    """Run the program in the recorder's folder."""
    source = run.program.file.read_text("utf-8")
    recorder.line = 0
    recorder.note(
        "start", command=run.command, file=run.program.name, source=source, title=run.title
    )
    tracer = Tracer(str(run.program.file.resolve()), recorder)

    def respond(path: str, request: JSON) -> Response:
        tool = tracer.at_request(_tool_names(request))
        recorder.note("request", path=path, body=request, tool=tool)
        response = run.respond(path, request)
        if response.mismatch:  # its HTTP 400 would look like a provider's refusal
            recorder.note("mismatch", text=response.mismatch)
            recorder.halt("mismatch")
        recorder.note("reply", status=response.status, body=response.body)
        return response

    def next_line() -> str | None:
        recorder.note("wait")
        line = run.next_line()
        if line is not None:
            recorder.note("input", text=line)
        return line

    streams = (
        Keyboard(next_line),
        Output(functools.partial(recorder.write, "stdout")),
        Output(functools.partial(recorder.write, "stderr")),
    )
    settings = transport.settings(run.model_name) | {"PYTHON_DOTENV_DISABLED": "1"}
    is_test = run.words[0] == "-m"  # pytest, whose tests start scripted models of their own
    answered = contextlib.nullcontext() if is_test else transport.answered_by(respond)
    with patch.environment(os.environ | settings), answered:
        return interpreter.run(run.words, streams, tracer)


def note_exit(
    run: Run, ending: interpreter.Ending, recorder: Recorder, problems: list[str]
) -> None:
    crash = ending.crash
    recorder.flush()
    if crash:
        recorder.line = crash.line if crash.file == run.program.file.name else 0
    recorder.note(
        "exit", status=ending.status, error=crash.text if crash else "", problems=problems
    )


def _tool_names(request: JSON) -> list[str]:
    tools = request.get("tools")
    if not isinstance(tools, list):
        return []
    return [str(dig(tool, "function", "name") or dig(tool, "name")) for tool in tools]


def play(scene: Scene, recorder: Recorder, readers: Program | None = None) -> list[str]:
    """As `agent_tutor demo` does. Returns what did not go as the script expects."""
    project.restore(recorder.folder, {})
    course.write(demos.sample_files(), recorder.folder)
    for part in [scene, *scene.then]:
        course.write({path: text.encode() for path, text in part.files.items()}, recorder.folder)
        if readers and lessons.plays_main(part, scene.chapter):
            program = readers
        else:
            name = lessons.path_of(part.chapter, part.file)
            program = install(part.chapter, name, recorder.folder.with_name("course"))
        model = part.model()
        run = Run(
            program,
            part.command_line(program.name),
            part.arguments(str(program.file)),
            model.handle,
            functools.partial(next, iter(part.typed), None),
            title="" if part is scene else part.title,
        )
        ending = perform(run, recorder)
        problems = part.problems(model, recorder.folder, ending.status)
        # A program that was refused, or that failed, has a better reason than the script's.
        has_own_reason = model.objections or ending.status != part.status
        note_exit(run, ending, recorder, [] if has_own_reason else problems)
        if problems:
            return problems
    return []
