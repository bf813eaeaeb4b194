"""Records every demo for the site: python -m workbench.record FOLDER

It writes FOLDER/LANGUAGE/LESSON.json, which is a Lesson in workbench/types.ts.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from agent_tutor import language
from agent_tutor.model.scene import Scene
from agent_tutor.model.wire import JSON
from workbench import course, runs
from workbench.recorder import Recorder


def record(scene: Scene) -> JSON:
    events: list[str] = []
    with tempfile.TemporaryDirectory() as temporary:
        problems = runs.play(scene, Recorder(Path(temporary, "pancake-hero"), events.append))
        os.chdir(course.ROOT)
    if problems:
        sys.exit(f"The demo of {scene.chapter} failed: {'; '.join(problems)}")
    return {
        "title": scene.title,
        "program": scene.chapter,
        "live": course.runs_in_a_browser(scene),
        "events": [json.loads(event) for event in events],
    }


def describe(lesson: str, demo: list[Scene]) -> JSON:
    own = course.own_scene(lesson, demo)
    scene = demo[own]
    parts = [part for each in demo for part in [each, *each.then]]
    parts = [part for part in parts if course.program(part) == course.program(scene)]
    commands = [course.as_typed(course.arguments(part)) for part in parts]
    return {
        "name": lesson,
        "isExtra": course.is_extra(lesson),
        "file": course.program(scene).relative_to(course.ROOT).as_posix(),
        "source": course.program(scene).read_text("utf-8"),
        "sdk": "anthropic" if "anthropic" in scene.needs else "openai",
        "commands": list(dict.fromkeys(commands)),
        "ownScene": own,
        "scenes": [record(each) for each in demo],
    }


def main(output: Path) -> None:
    # A demo's `python check.py` must find this Python.
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    os.environ.pop("AGENT_SHELL", None)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # it would warn that anyio is loaded already
    has_bash = sys.platform != "win32" and shutil.which("bash") is not None
    for language in language.LOCALES:
        language.use(language)
        (output / language).mkdir(parents=True, exist_ok=True)
        for lesson in course.folders():
            if demo := course.demo(lesson, has_bash):
                text = json.dumps(describe(lesson, demo), ensure_ascii=False)
                (output / language / f"{lesson}.json").write_text(text, "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
