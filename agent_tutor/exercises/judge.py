"""Judging an answer. The terminal, the browser and the tests all come through here."""

import importlib.util
import os
import shutil
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from agent_tutor import course, demos
from agent_tutor.exercises import sources
from agent_tutor.exercises.attempt import Attempt
from agent_tutor.exercises.exercise import Code, Exercise, Prediction
from agent_tutor.exercises.verdict import Verdict, Wrong
from agent_tutor.language import _
from agent_tutor.model.errors import BadInput

SCREEN_LINES = 12


def judge(exercise: Exercise, answer: str, seed: int | None = None) -> Verdict:
    """`answer` is the text of the reader's file or, for a prediction, a letter."""
    if isinstance(exercise, Prediction):
        return _judge_prediction(exercise, answer)
    return _judge_code(exercise, answer, seed)


def require_packages(exercise: Exercise) -> None:
    for package in exercise.packages:
        if not importlib.util.find_spec(package):
            what = package if package in exercise.needs else "-r requirements.txt"
            message = _("this exercise needs a package. Run: python -m pip install {what}")
            raise BadInput(message.format(what=what))


def right_letter(prediction: Prediction) -> str:
    """Found by running the program."""
    with _attempt(prediction, sources.start(prediction)) as attempt:
        seen = prediction.observe(attempt)
    for letter, choice in prediction.lettered.items():
        if choice.value == seen:
            return letter
    raise LookupError(f"{prediction.name} has no choice for what its program does: {seen!r}")


def letter_in(prediction: Prediction, answer: str) -> str:
    """The choice that the reader means. "b", " B." and a full-width "B" all mean B."""
    letter = unicodedata.normalize("NFKC", answer).strip(" .。()").upper()
    if letter not in prediction.lettered:
        message = _("the answer to {name} is one letter: {letters}.")
        raise BadInput(message.format(name=prediction.name, letters=", ".join(prediction.lettered)))
    return letter


def _judge_prediction(prediction: Prediction, answer: str) -> Verdict:
    letter = letter_in(prediction, answer)
    if letter == right_letter(prediction):
        return Verdict(passed=True)
    return Verdict(
        passed=False,
        expected=_("Your choice matches what happens when the program runs."),
        happened=_("It is not {letter}. {why}").format(
            letter=letter, why=prediction.lettered[letter].why_not
        ),
        advice=_("Follow the program line by line with that in mind, and choose again."),
    )


def _judge_code(exercise: Code, source: str, seed: int | None) -> Verdict:
    with _attempt(exercise, source, seed) as attempt:
        try:
            return Verdict(passed=True, note=exercise.check(attempt) or "")
        except Wrong as wrong:
            screen = attempt.screen.replace(f"{attempt.home}{os.sep}", "")
            lines = [line[:200] for line in screen.splitlines()[-SCREEN_LINES:]]
            screen = "\n".join(lines)
            advice = wrong.advice
            if source == sources.start(exercise):
                advice = _(
                    "This is still the starting file, so change it, save it and check again."
                )
            return Verdict(False, wrong.expected, wrong.happened, advice, screen=screen)


@contextmanager
def _attempt(exercise: Exercise, source: str, seed: int | None = None) -> Iterator[Attempt]:
    require_packages(exercise)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        root = Path(temporary).resolve()
        home, project = root / "program", root / "project"
        (root / ".env").touch()  # the program's search for one ends here, and not at the reader's
        course.write(sources.files(exercise, source), home)
        shutil.copytree(demos.sample_folder(), project, ignore=shutil.ignore_patterns("__*"))
        yield Attempt(home, project, seed)
