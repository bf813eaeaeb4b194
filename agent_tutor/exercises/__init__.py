"""The course's exercises, and the checks that judge them.

Those of a chapter or an extra are in lessons/NAME.py. It has one function, `exercises()`, which
is called each time, so text that it passes to _() is in the reader's language.
"""

import importlib
import importlib.util

from agent_tutor import course
from agent_tutor.exercises.exercise import Exercise
from agent_tutor.language import _
from agent_tutor.model.errors import BadInput


def exercises_of(program: str) -> list[Exercise]:
    """`program` is a name such as "ch03" or "support"."""
    module = f"{__name__}.lessons.{program}"
    if not importlib.util.find_spec(module):
        return []
    exercises: list[Exercise] = importlib.import_module(module).exercises()
    return exercises


def all_exercises() -> list[Exercise]:
    """In the course's order: the chapters, and then the extras."""
    return [each for name in [*course.CHAPTERS, *course.EXTRAS] for each in exercises_of(name)]


def find(name: str) -> Exercise:
    program = name.lower().partition(".")[0]
    known = program in course.CHAPTERS or program in course.EXTRAS
    candidates = exercises_of(program) if known else all_exercises()
    for exercise in candidates:
        if exercise.name == name.lower():
            return exercise
    names = ", ".join(each.name for each in candidates)
    raise BadInput(
        _("there is no exercise {name!r}. Choose from {names}.").format(name=name, names=names)
    )
