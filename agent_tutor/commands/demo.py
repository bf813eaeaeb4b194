"""The `demo` command: real programs, run against a script."""

import argparse
import importlib.util
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from agent_tutor import course, demos
from agent_tutor.demos import scenes as stories
from agent_tutor.host import launch
from agent_tutor.host.console import note, show
from agent_tutor.host.server import serving
from agent_tutor.host.settings import shell
from agent_tutor.host.start import Program, environment
from agent_tutor.language import N_, _
from agent_tutor.model.errors import BadInput
from agent_tutor.model.response import Response
from agent_tutor.model.scene import Scene
from agent_tutor.model.wire import dump

_HELP = N_("""Watch the chapters work, with no key and no network.

The model's replies are scripted. The programs and their tools are real. They work
on a temporary copy of a small sample project.

examples:
  agent-tutor demo             the five chapters
  agent-tutor demo ch02        one chapter
  agent-tutor demo ch03 --trace run.jsonl
  agent-tutor demo streaming   an extra
  agent-tutor demo kit         the finished agent
  agent-tutor demo faults      five things that go wrong, and a prompt injection
""")
SCRIPTED = N_("""\
The model's replies are scripted, and so is what the user types.
The programs and their tools are real. They work on a temporary copy of a sample project.""")
LEGEND = N_("[call] is a tool that the model asks for. [result] is what the program sends back.")
STAGED = N_("These faults are staged: the script makes each mistake on purpose.")
NO_BASH = N_(
    "No bash was found, so no command is run. Install Git for Windows, or set AGENT_SHELL."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    which = _("{chapters}, or faults; default: the five chapters")
    parser.add_argument("chapter", nargs="?", help=which.format(chapters=course.choices()))
    parser.add_argument(
        "-v", "--verbose", action="store_true", help=_("show the JSON of each request and reply")
    )
    parser.add_argument(
        "--trace", type=Path, metavar="FILE", help=_("add each request and its reply to FILE")
    )


def main(args: argparse.Namespace) -> int:
    # Plain bash comes first: the reader's AGENT_SHELL may be a sandbox that lacks this Python.
    bash = launch.find_bash() or shell().get("AGENT_SHELL")
    if sys.platform != "win32" and launch.find_bash():
        bash = "bash"  # the programs show this name, and its full path differs between machines
    scenes = choose(args.chapter, bash)
    _check_packages(scenes)
    if args.trace:
        args.trace.open("a").close()  # a bad path fails now, and not in the middle of a scene

    _introduce(scenes, args, bash)
    for scene in scenes:
        show(f"\n== {scene.chapter}: {scene.title}", "bold")
        if scene.needs_bash and not bash:
            show(_("Skipped: it needs bash."))
        elif problems := _perform(scene, args, bash):
            message = _("The demo failed in {chapter}: {problems}")
            note(message.format(chapter=scene.chapter, problems="; ".join(problems)))
            return 1
    if not args.chapter:
        show()
        show(_("That was the whole course. The first lesson is ch00_manual_protocol/README.md"))
    return 0


def _introduce(scenes: list[Scene], args: argparse.Namespace, bash: str | None) -> None:
    show(_(SCRIPTED))
    if args.verbose or any(scene.chapter not in course.CHAPTERS for scene in scenes):
        show(_("Any token counts are estimates."))
    if args.chapter == "faults":
        show(_(STAGED))
    if not bash and scenes[-1].chapter in ("ch04", "kit"):
        show(_(NO_BASH))
    if not args.chapter:
        show(_(LEGEND))


def choose(name: str | None, bash: str | None) -> list[Scene]:
    if name == "faults":
        return stories.faults()
    here = Path(sys.executable)
    python = "python" if shutil.which("python", path=here.parent) else here.name
    check = f"{python} check.py" if bash else None
    if not name:
        return stories.story(check)
    name = course.find(name)
    if name == "kit":
        return stories.kit(check)
    if name in course.CHAPTERS:
        return [scene for scene in stories.story(check) if scene.chapter == name]
    if scenes := demos.scenes_of(name):
        return scenes
    raise BadInput(_("the extra {name} has no demo.").format(name=name))


def _check_packages(scenes: list[Scene]) -> None:
    for scene in scenes:
        for name in scene.needs:
            if not importlib.util.find_spec(name):
                message = _("this demo needs one more package: python -m pip install {name}")
                raise BadInput(message.format(name=name))
        _check_packages(scene.then)


def _perform(scene: Scene, args: argparse.Namespace, bash: str | None) -> list[str]:
    """Play a scene, and the runs that follow it, in a new project. Returns what went wrong."""
    with tempfile.TemporaryDirectory() as temporary:
        project = Path(temporary, "pancake-hero")
        course.write(demos.sample_files(), project)
        for run in [scene, *scene.then]:
            if run is not scene and run.title:
                show(f"\n-- {run.title}", "bold")
            course.write({path: text.encode() for path, text in run.files.items()}, project)
            if problems := _run(run, project, args, bash):
                return problems
    return []


def _run(scene: Scene, project: Path, args: argparse.Namespace, bash: str | None) -> list[str]:
    """Run the real program once, against the scene's script. Returns what went wrong."""
    model = scene.model()
    model.pause = 0.1 if sys.stdout.isatty() else 0

    def handle(path: str, request: Any) -> Response:
        response = model.handle(path, request)
        if args.verbose:
            show(f"{dump(request, indent=2)}\n{dump(response.body, indent=2)}")
        return response

    show(f"$ {command_line(scene)}", "cyan")
    file = launch.folder_to_run(scene.chapter) / scene.file
    command = [launch.python(), *scene.arguments(str(file))]
    trace = args.trace
    if trace and scene.chapter == "kit":  # its own trace also says how long each tool took
        command, trace = [*command, "--trace", str(trace.resolve())], None
    typed = "".join(f"{line}\n" for line in scene.typed).encode()
    with serving(trace=trace, handle=handle) as server:
        settings = server.settings() | {"PATH": launch.search_path(), "AGENT_SHELL": bash or ""}
        env = environment(settings, share_stdin=True)
        if "agent_tutor" in scene.needs:  # from a checkout, it may not be installed
            env["PYTHONPATH"] += os.pathsep + str(course.PACKAGE.parent)
        status = Program(command, env, project).run(typed).returncode
    return scene.problems(model, project, status)


def command_line(scene: Scene) -> str:
    """As the reader would type it in the checkout."""
    file = f"{course.FOLDERS[scene.chapter].name}/{scene.file}"
    return scene.command_line(f"extras/{file}" if scene.chapter in course.EXTRAS else file)
