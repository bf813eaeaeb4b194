"""An exercise's files, in the reader's language, made from the course's real programs."""

from agent_tutor import course
from agent_tutor.exercises.edits import Edit, apply
from agent_tutor.exercises.exercise import Code, Exercise
from agent_tutor.language.programs import translate


def edited(exercise: Exercise, edits: list[Edit]) -> str:
    """The starting file, after these edits."""
    english = course.read(course.FOLDERS[exercise.program] / exercise.file)
    return translate(apply(english, [*exercise.start, *edits]))


def start(exercise: Exercise) -> str:
    return edited(exercise, [])


def solution(exercise: Code) -> str:
    return edited(exercise, exercise.solution)


def files(exercise: Exercise, source: str) -> dict[str, bytes]:
    """The whole program, with `source` in place of the exercise's file."""
    return course.files(exercise.program) | {exercise.file: source.encode()}


def readers_path(exercise: Exercise) -> str:
    """Where `check` puts the starting file. A program of several files gets a folder."""
    name = "my_" + exercise.name.replace(".", "_")
    alone = len(course.files(exercise.program)) == 1
    return f"{name}.py" if alone else f"{name}/{exercise.file}"
