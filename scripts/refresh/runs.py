"""What the demos print and send. They run inside this process, which saves a second for each."""

import functools
import importlib.util
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

from agent_tutor import course, demos
from agent_tutor.commands import demo, prompt
from agent_tutor.commands.lang_option import speaking
from agent_tutor.host import launch
from agent_tutor.inprocess.play import play
from agent_tutor.model.response import Response
from agent_tutor.model.scene import Scene
from agent_tutor.model.wire import JSON


class CannotRun(Exception):
    """This machine lacks something that a demo needs."""


@dataclass
class Run:
    lines: list[str]  # the first is the command
    exchanges: list[JSON]  # as in a trace


@functools.cache
def runs_of(name: str, lang: str) -> list[Run]:
    """Each run in `demo NAME`, but for those of pytest, whose output has the time in it."""
    if name in ("ch04", "kit", "faults") and not launch.find_bash():
        raise CannotRun(f"demo {name} needs bash")
    runs = []
    with speaking(lang), mock.patch.dict(os.environ, PATH=launch.search_path()):
        for scene in demo.choose(name, "bash"):
            # Windows cannot delete a database that the program has left open.
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
                project = Path(temporary, "pancake-hero")
                course.write(demos.sample_files(), project)
                runs += [_run(each, project) for each in [scene, *scene.then] if not each.module]
    return runs


def prompts_of(run: Run) -> list[str]:
    """The lines that `prompt` prints for its requests, one request after another."""
    if not importlib.util.find_spec("jinja2"):
        raise CannotRun("prompt needs the package jinja2")
    template, tokens = prompt.load_template(prompt.ILLUSTRATION, True)
    texts = [prompt.render(exchange["request"], template, tokens) for exchange in run.exchanges]
    return "".join(texts).splitlines()


def _run(scene: Scene, project: Path) -> Run:
    for package in scene.needs:
        if not importlib.util.find_spec(package):
            raise CannotRun(f"demo {scene.chapter} needs the package {package}")
    course.write({path: text.encode() for path, text in scene.files.items()}, project)
    model = scene.model()
    exchanges = []

    def respond(path: str, request: Any) -> Response:
        response = model.handle(path, request)
        exchanges.append({"request": request, "response": response.body})
        return response

    words = scene.arguments(str(launch.folder_to_run(scene.chapter) / scene.file))
    played = play(words, respond, project, scene.typed, commands=True)
    command = f"$ {demo.command_line(scene)}"
    if problems := scene.problems(model, project, played.status):
        raise RuntimeError(f"The demo fails: {'; '.join(problems)}\n{command}\n{played.screen}")
    return Run([command, *(line.rstrip() for line in played.screen.splitlines())], exchanges)
