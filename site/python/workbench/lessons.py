"""The lessons and their demos, as agent_tutor has them."""

from agent_tutor import course, demos
from agent_tutor.demos import scenes
from agent_tutor.model.scene import Scene

LESSONS = course.CHAPTERS | course.EXTRAS


def demo(lesson: str, has_bash: bool = True) -> list[Scene]:
    if lesson in course.EXTRAS:
        return demos.scenes_of(lesson)
    story = scenes.story("python check.py" if has_bash else None)
    return [scene for scene in story if scene.chapter == lesson]


def path_of(lesson: str, file: str = "main.py") -> str:
    """From the repository's root."""
    return (LESSONS[lesson] / file).relative_to(course.ROOT).as_posix()


def plays_main(scene: Scene, lesson: str) -> bool:
    """A demo may also run a chapter that fails at the same task, or a test file."""
    return scene.chapter == lesson and scene.file == "main.py" and not scene.module


def starts_servers(lesson: str) -> bool:
    """A browser has no processes. We emulate a shell for ch04, and nothing more."""
    return lesson in course.EXTRAS and b"subprocess.Popen" in b"".join(
        course.files(lesson).values()
    )


def typed_arguments(scene: Scene) -> str:
    """What follows the program's name in the scene's command."""
    return scene.command_line("main.py").partition("main.py")[2].strip()
