"""Answers that a reader might give, as test data. NAME.py has those for a chapter or an extra.

Each module has ANSWERS: {exercise's name: [wrong(...), right(...)]}. An answer is the exercise's
solution after a few more edits, or its starting file after them, with `from_start`.

`python -m tests.exercises.answers LANG PROGRAM` prints them as JSON, for the site's tests.
"""

import importlib
import importlib.util
from dataclasses import dataclass

from agent_tutor.exercises import judge, sources
from agent_tutor.exercises.exercise import Prediction


@dataclass
class Answer:
    label: str
    passes: bool
    says: str = ""  # a part of the English verdict
    edits: tuple = ()
    from_start: bool = False
    letter: str = ""  # for a prediction

    def text(self, exercise):
        """What the reader hands in, in the current language."""
        if self.letter:
            return self.letter
        return sources.edited(
            exercise, [*([] if self.from_start else exercise.solution), *self.edits]
        )


def wrong(label, *edits, says, from_start=False):
    return Answer(label, False, says, edits, from_start)


def right(label, *edits, from_start=False):
    return Answer(label, True, "", edits, from_start)


def written_for(exercise):
    module = f"{__name__}.{exercise.program}"
    if not importlib.util.find_spec(module):
        return []
    return importlib.import_module(module).ANSWERS.get(exercise.name, [])


def answers_to(exercise):
    """The start, the solution and the written answers; or every choice of a prediction."""
    if isinstance(exercise, Prediction):
        best = judge.right_letter(exercise)
        return [Answer(each, each == best, letter=each) for each in exercise.lettered]
    start = wrong("the starting file", says="", from_start=True)
    return [start, right("the solution"), *written_for(exercise)]
