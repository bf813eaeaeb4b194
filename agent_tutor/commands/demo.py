"""The `demo` command: real programs, run against a script."""

import argparse
import importlib.util
import os
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from agent_tutor import demos
from agent_tutor.demos.scenes import faults, story
from agent_tutor.host import launch, programs
from agent_tutor.host.console import BadInput, note, show
from agent_tutor.host.server import Response, serving
from agent_tutor.host.start import Program, environment
from agent_tutor.language import N_, _
from agent_tutor.model.scene import Scene
from agent_tutor.model.wire import dump

_HELP = N_("""Watch the chapters work, with no key and no network.

The model's replies are scripted. The programs and their tools are real. They work
on a temporary copy of a small sample project.

examples:
  agent-tutor demo --minimal   the five chapters, each with its minimal.py
  agent-tutor demo ch02        one chapter, with its main.py
  agent-tutor demo ch03 --trace run.jsonl
  agent-tutor demo streaming   an extra
  agent-tutor demo faults      five things that go wrong, and a prompt injection
""")
SCRIPTED = N_("""\
The model's replies are scripted, and so is what the user types.
The programs and their tools are real. They work on a temporary copy of a sample project.""")
STAGED = N_("These faults are staged: the script makes each mistake on purpose.")
NO_BASH = N_(
    "No bash was found, so no command is run. Install Git for Windows, or set AGENT_SHELL."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    which = _("{chapters}, or faults; default: the five chapters")
    parser.add_argument("chapter", nargs="?", help=which.format(chapters=launch._chapter_help()))
    parser.add_argument("--minimal", action="store_true", help=_("run minimal.py, not main.py"))
    parser.add_argument(
        "-v", "--verbose", action="store_true", help=_("show the JSON of each request and reply")
    )
    parser.add_argument(
        "--trace", type=Path, metavar="FILE", help=_("add each request and its reply to FILE")
    )


def main(args: argparse.Namespace) -> int:
    # Plain bash comes first: the reader's AGENT_SHELL may be a sandbox that lacks this Python.
    bash = launch.find_bash() or launch.reader_settings().get("AGENT_SHELL", [None])[0]
    scenes = choose(args.chapter, bash)
    if getattr(args, "minimal", False):
        if args.chapter == "faults":
            raise BadInput(_("the faults show what main.py adds, so leave out --minimal."))
        scenes = [replace(scene, minimal=scene.chapter in launch.CHAPTERS) for scene in scenes]
    _check_packages(scenes)
    flags = ["-v"] if args.verbose else []
    if args.trace:
        args.trace.open("a").close()  # a bad path fails now, and not in the middle of a scene
        flags += ["--trace", str(args.trace.resolve())]

    show(_(SCRIPTED))
    if args.verbose or any(_shows_token_counts(scene) for scene in scenes):
        show(_("Token counts are estimates."))
    if args.chapter == "faults":
        show(_(STAGED))
    if not bash and scenes[-1].chapter == "ch04":
        show(_(NO_BASH))
    if args.chapter:
        return _perform_all(scenes, flags, bash)
    show(_("[call] is a tool that the model asks for. [result] is what the program sends back."))
    status = _perform_all(scenes, flags, bash)
    if status == 0:
        show(
            "\n"
            + _("That was the whole course. The first lesson is ch00_manual_protocol/README.md")
        )
    return status


def _shows_token_counts(scene: Scene) -> bool:
    if scene.chapter in launch.CHAPTERS:
        return scene.program == "main.py"
    return scene.chapter in ("compaction", "testing")


def _perform_all(scenes: list[Scene], flags: list[str], bash: str | None) -> int:
    for scene in scenes:
        show(f"\n== {scene.chapter}: {scene.title}", "bold")
        if scene.needs_bash and not bash:
            show(_("Skipped: it needs bash."))
        elif problems := perform(scene, flags, bash):
            message = _("The demo failed in {chapter}: {problems}")
            note(message.format(chapter=scene.chapter, problems="; ".join(problems)))
            return 1
    return 0


def choose(name: str | None, bash: str | None) -> list[Scene]:
    if name == "faults":
        return faults()
    here = Path(sys.executable)
    python = "python" if shutil.which("python", path=here.parent) else here.name
    chapters = story(f"{python} check.py" if bash else None)
    if not name:
        return chapters
    folder = launch.find_folder(name)
    if folder in launch.CHAPTERS.values():
        return [scene for scene in chapters if folder.name.startswith(scene.chapter)]
    if scenes := demos.scenes_of(folder.name):
        return scenes
    raise BadInput(_("the extra {name} has no demo.").format(name=folder.name))


def _check_packages(scenes: list[Scene]) -> None:
    for scene in scenes:
        for name in scene.needs:
            if not importlib.util.find_spec(name):
                message = _("this demo needs one more package: python -m pip install {name}")
                raise BadInput(message.format(name=name))
        _check_packages(scene.then)


def perform(scene: Scene, flags: list[str], bash: str | None) -> list[str]:
    """Play a scene, and the runs that follow it, in a new project. Returns what went wrong."""
    with tempfile.TemporaryDirectory() as temporary:
        project = Path(temporary, "pancake-hero")
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(demos.sample_folder(), project, ignore=ignore)
        for run in [scene, *scene.then]:
            if run is not scene and run.title:
                show(f"\n-- {run.title}", "bold")
            for name, text in run.files.items():
                (project / name).parent.mkdir(parents=True, exist_ok=True)
                (project / name).write_bytes(text.encode())
            if problems := _run(run, project, flags, bash):
                return problems
    return []


def _run(scene: Scene, project: Path, flags: list[str], bash: str | None) -> list[str]:
    """Run the real program once, against the scene's script. Returns what went wrong."""
    # A chapter's main.py has -v and --trace of its own. For other programs, we do that work.
    guarded = scene.chapter in launch.CHAPTERS and scene.program == "main.py"
    trace = Path(flags[-1]) if "--trace" in flags and not guarded else None
    model = scene.model()
    model.pause = 0.1 if sys.stdout.isatty() else 0

    def handle(path: str, request: Any) -> Response:
        response = model.handle(path, request)
        if "-v" in flags and not guarded:
            show(f"{dump(request, indent=2)}\n{dump(response.body, indent=2)}")
        return response

    file = launch.find_folder(scene.chapter) / scene.program
    show(f"$ {scene.command_line(_short_name(file))}", "cyan")
    command = [launch.python(), *scene.arguments(str(file)), *(flags if guarded else [])]
    typed = "".join(f"{line}\n" for line in scene.typed).encode()
    with serving(trace=trace, handle=handle) as server:
        settings = server.settings() | {"PATH": programs.search_path(), "AGENT_SHELL": bash or ""}
        env = environment(settings, guarded=guarded, share_stdin=True)
        if "agent_tutor" in scene.needs:  # from a checkout, it may not be installed
            env["PYTHONPATH"] += os.pathsep + str(launch.PACKAGE.parent)
        status = Program(command, env, project).run(typed).returncode
    return scene.problems(model, project, status)


def _short_name(file: Path) -> str:
    """As the reader would type it in the checkout."""
    name = f"{file.parent.name}/{file.name}"
    return f"extras/{name}" if file.parent in launch.EXTRAS.values() else name
