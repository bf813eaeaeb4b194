"""The exercises, as the page needs them. workbench/types.ts describes the result."""

import os

from agent_tutor import exercises
from agent_tutor.exercises import judge, sources
from agent_tutor.exercises.exercise import Code, Exercise, Prediction
from agent_tutor.model.wire import JSON

IN_THE_BROWSER = {"anthropic"}  # of the packages that an exercise may need


def verdict(exercise: Exercise, answer: str, seed: int = 0) -> JSON:
    said = judge.judge(exercise, answer, seed)
    return vars(said) | {"explanation": exercise.explanation if said.passed else ""}


def _first_change(exercise: Code) -> int:
    same = os.path.commonprefix([sources.start(exercise), sources.solution(exercise)])
    return same.count("\n") + 1


def tasks(lesson: str) -> list[JSON]:
    return [
        {
            "name": each.name,
            "file": sources.readers_path(each),
            "source": sources.start(each),
            "line": _first_change(each),
            "isMain": each.file == "main.py",
        }
        for each in exercises.exercises_of(lesson)
        if isinstance(each, Code) and set(each.needs) <= IN_THE_BROWSER
    ]


def predictions(lesson: str) -> list[JSON]:
    """Each choice is judged now, so that the page needs no Python for it."""
    return [
        {"name": each.name, "verdicts": {letter: verdict(each, letter) for letter in each.lettered}}
        for each in exercises.exercises_of(lesson)
        if isinstance(each, Prediction)
    ]
