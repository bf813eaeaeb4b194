"""Watch the chapters work, with no key and no network.

The model's replies are scripted. The chapters and their tools are real, and work
on a temporary copy of a small sample project.

examples:
  agent-tutor demo
  agent-tutor demo ch02 --minimal
  agent-tutor demo ch03 --trace run.jsonl
  agent-tutor demo streaming
  agent-tutor demo faults      five things that go wrong, and a prompt injection
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from agent_tutor import launch, programs
from agent_tutor.console import BadInput, note, show
from agent_tutor.extra_scenes import EXTRAS
from agent_tutor.scenes import FAULTS, Scene, story
from agent_tutor.script import ScriptedModel
from agent_tutor.server import Response, serving
from agent_tutor.wire import dump

SCRIPTED = """\
The model's replies are scripted, as are the typed lines, and token counts are estimates.
The chapters and their tools are real, and work on a temporary copy of a sample project."""
STAGED = "These faults are staged: the script makes each mistake on purpose."
NO_BASH = "No bash was found, so no command is run. Install Git for Windows, or set AGENT_SHELL."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "chapter", nargs="?", help=f"{launch.CHAPTER_HELP}, or faults; default: the five chapters"
    )
    parser.add_argument("--minimal", action="store_true", help="run minimal.py, not main.py")
    parser.add_argument("-v", "--verbose", action="store_true", help="show the JSON on the wire")
    parser.add_argument("--trace", type=Path, metavar="FILE", help="append each exchange to FILE")


def main(args: argparse.Namespace) -> int:
    # Plain bash comes first: the reader's AGENT_SHELL may be a sandbox that lacks this Python.
    bash = launch.find_bash() or launch.reader_settings().get("AGENT_SHELL", [None])[0]
    scenes = choose(args.chapter, bash)
    if getattr(args, "minimal", False) and args.chapter == "faults":
        raise BadInput("the faults are what main.py adds, so they take no --minimal.")
    if getattr(args, "minimal", False):
        scenes = [replace(scene, minimal=scene.chapter in launch.CHAPTERS) for scene in scenes]
    flags = ["-v"] if args.verbose else []
    if args.trace:
        args.trace.open("a").close()  # a bad path fails now, and not in the middle of a scene
        flags += ["--trace", str(args.trace.resolve())]
    show(SCRIPTED)
    if args.chapter == "faults":
        show(STAGED)
    if not bash and scenes[-1].chapter == "ch04":
        show(NO_BASH)
    for scene in scenes:
        show(f"\n== {scene.chapter}: {scene.title}", "bold")
        if scene.needs_bash and not bash:
            show("Skipped: it needs bash.")
        elif problems := perform(scene, flags, bash):
            note(f"The demo failed in {scene.chapter}: {'; '.join(problems)}")
            return 1
    return 0


def choose(name: str | None, bash: str | None) -> list[Scene]:
    if name == "faults":
        return FAULTS
    if name and (extra := launch.find_folder(name).name) in EXTRAS:
        return EXTRAS[extra]
    here = Path(sys.executable)
    python = "python" if shutil.which("python", path=here.parent) else here.name
    scenes = story(f"{python} check.py" if bash else None)
    wanted = launch.find_chapter(name).name if name else None
    return [scene for scene in scenes if not wanted or wanted.startswith(scene.chapter)]


def perform(scene: Scene, flags: list[str], bash: str | None) -> list[str]:
    """Run the real program against the scene's script. Returns what went wrong."""
    folder = launch.find_folder(scene.chapter)
    file = folder / ("minimal.py" if scene.minimal else "main.py")
    guarded = scene.chapter in launch.CHAPTERS and not scene.minimal  # only then has it the flags
    model = ScriptedModel(scene.script, scene.chapter == "streaming", scene.window)
    model.pause = 0.1 if sys.stdout.isatty() else 0
    trace = Path(flags[-1]) if "--trace" in flags and not guarded else None
    query = ["-q", scene.question] if scene.question else []
    name = f"{'extras/' * (scene.chapter in EXTRAS)}{folder.name}/{file.name}"
    asked = [f'-q "{scene.question}"'] if query else []
    show(" ".join(["$ python", name, *scene.flags, *asked]), "cyan")

    def respond(request: Any) -> Response:
        response = model.respond(request)
        if "-v" in flags and not guarded:
            show(f"{dump(request, indent=2)}\n{dump(response.body, indent=2)}")
        return response

    with tempfile.TemporaryDirectory() as temporary, serving(respond, trace) as server:
        project = Path(temporary, "pancake-hero")
        shutil.copytree(launch.PACKAGE / "sample", project, ignore=lambda *_: ["__pycache__"])
        for name, text in scene.files.items():
            (project / name).write_bytes(text.encode())
        settings = server.settings() | {"PATH": programs.search_path(), "AGENT_SHELL": bash or ""}
        done = subprocess.run(
            [launch.python(), str(file), *scene.flags, *query, *(flags if guarded else [])],
            cwd=project,
            env=launch.environment(settings) if guarded else programs.environment(settings),
            input="".join(f"{line}\n" for line in scene.typed).encode(),
            stderr=subprocess.STDOUT,
        )
        # With a window, the number of requests is up to the program.
        problems = model.objections if scene.window else model.problems()
        for name, text in scene.after.items():
            if not (project / name).exists() or text not in (project / name).read_text("utf-8"):
                problems.append(f"{name} should hold {text!r}")
    return problems or (
        [f"exit status {done.returncode}"] if done.returncode != scene.status else []
    )
