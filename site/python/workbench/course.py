"""The lessons, their programs and their demos, as agent_tutor has them."""

import re
from dataclasses import replace
from pathlib import Path

import agent_tutor
from agent_tutor import demos
from agent_tutor.demos import scenes
from agent_tutor.model.scene import Scene

ROOT = Path(agent_tutor.__file__).resolve().parent.parent


def folders() -> dict[str, Path]:
    """Each lesson's folder, by the name that `agent_tutor demo` takes."""
    chapters = {file.parent.name[:4]: file.parent for file in ROOT.glob("ch0[0-9]_*/minimal.py")}
    extras = {file.parent.name: file.parent for file in ROOT.glob("extras/*/main.py")}
    return dict(sorted(chapters.items())) | dict(sorted(extras.items()))


def is_extra(lesson: str) -> bool:
    return folders()[lesson].parent.name == "extras"


def demo(lesson: str, has_bash: bool = True) -> list[Scene]:
    if is_extra(lesson):
        return demos.scenes_of(lesson)
    story = scenes.story("python check.py" if has_bash else None)
    return [replace(scene, minimal=True) for scene in story if scene.chapter == lesson]


def own_scene(lesson: str, played: list[Scene]) -> int:
    """The first scene of the lesson's own program. A chapter that fails may come before it."""
    return [scene.chapter == lesson and not scene.module for scene in played].index(True)


def runs_in_a_browser(scene: Scene) -> bool:
    """A browser has no processes, threads or sockets, and we give it no pytest."""
    files = program(scene).parent.glob("*.py") if is_extra(scene.chapter) else [program(scene)]
    code = "".join(file.read_text("utf-8") for file in files)
    signs = ["subprocess.Popen", "import threading", "import socket"]
    return not scene.module and not any(sign in code for sign in signs)


def program(scene: Scene) -> Path:
    return folders()[scene.chapter] / scene.program


def arguments(scene: Scene) -> list[str]:
    return [*scene.flags, *(["-q", scene.question] if scene.question else [])]


def as_typed(words: list[str]) -> str:
    """The words as a person would type them. shlex.split() gives them back."""
    return " ".join(_quote(word) for word in words)


def _quote(word: str) -> str:
    if word.isascii() and re.fullmatch(r"""[^\s"'\\]+""", word):
        return word
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"'
