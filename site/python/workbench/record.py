"""Records every demo for the site: python -m workbench.record FOLDER

It writes FOLDER/LANGUAGE/LESSON.json and FOLDER/course.json: a Lesson and the Course, in
workbench/types.ts.
"""

import base64
import hashlib
import json
import os
import shutil
import sys
import tempfile
from multiprocessing import Process
from pathlib import Path

from agent_tutor import course, demos, exercises, language
from agent_tutor.exercises.exercise import Prediction
from agent_tutor.model.scene import Scene
from agent_tutor.model.wire import JSON
from workbench import checks, lessons, project, runs
from workbench.recorder import Halt, Recorder


def record(scene: Scene, lesson: str) -> JSON:
    events: list[str] = []
    with tempfile.TemporaryDirectory() as temporary:
        try:
            problems = runs.play(scene, Recorder(Path(temporary, "pancake-hero"), events.append))
        except Halt:
            problems = events[-1:]
        os.chdir(course.ROOT)
    if problems:
        sys.exit(f"The demo of {scene.chapter} failed: {'; '.join(problems)}")
    return {
        "title": scene.title,
        "program": scene.chapter,
        "live": lessons.plays_main(scene, lesson) and not lessons.starts_servers(lesson),
        "events": [without_binary(json.loads(event)) for event in events],
    }


def without_binary(event: JSON) -> JSON:
    """The page does not show a file such as a database. It only needs to see that it changed."""
    for name, content in event.get("files", {}).items():
        if content and b"\0" in base64.b64decode(content):
            digest = hashlib.sha256(content.encode()).digest()
            event["files"][name] = base64.b64encode(b"\0" + digest).decode()
    return event


def describe(lesson: str, demo: list[Scene]) -> JSON:
    own = [lessons.plays_main(scene, lesson) for scene in demo].index(True)
    parts = [part for scene in demo for part in [scene, *scene.then]]
    commands = [lessons.typed_arguments(part) for part in parts if lessons.plays_main(part, lesson)]
    with tempfile.TemporaryDirectory() as temporary:
        course.write(
            demos.lesson_files(lesson) if lesson in course.EXTRAS else demos.sample_files(),
            Path(temporary),
        )
        sample = project.snapshot(Path(temporary))
    return {
        "name": lesson,
        "file": lessons.path_of(lesson),
        "source": course.files(lesson)["main.py"].decode(),
        "sdk": "anthropic" if "anthropic" in demo[own].needs else "openai",
        "sample": sample,
        "commands": list(dict.fromkeys(commands)),
        "ownScene": own,
        "scenes": [record(scene, lesson) for scene in demo],
        "tasks": checks.tasks(lesson),
        "predictions": checks.predictions(lesson),
    }


def outline(lesson: str) -> JSON:
    """Progress counts the exercises that can be done in the browser."""
    names = [task["name"] for task in checks.tasks(lesson)]
    names += [each.name for each in exercises.exercises_of(lesson) if isinstance(each, Prediction)]
    folder = lessons.path_of(lesson).removesuffix("/main.py")
    return {"name": lesson, "folder": folder, "exercises": sorted(names)}


def record_all(output: Path, name: str) -> None:
    language.use(name)
    has_bash = sys.platform != "win32" and shutil.which("bash") is not None
    (output / name).mkdir(parents=True, exist_ok=True)
    for lesson in lessons.LESSONS:
        if demo := lessons.demo(lesson, has_bash):
            text = json.dumps(describe(lesson, demo), ensure_ascii=False, separators=(",", ":"))
            (output / name / f"{lesson}.json").write_text(text, "utf-8")


def main(output: Path) -> None:
    # A demo's `python check.py` must find this Python.
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    os.environ.pop("AGENT_SHELL", None)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # it would warn that anyio is loaded already
    # A process for each language, because pytest cannot load two files of one name.
    workers = [Process(target=record_all, args=(output, name)) for name in language.LOCALES]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    if any(worker.exitcode for worker in workers):
        sys.exit(1)
    (output / "course.json").write_text(json.dumps(list(map(outline, lessons.LESSONS))))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
