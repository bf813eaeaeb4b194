"""Exercises as Markdown, for the lessons and for the terminal."""

import difflib

from agent_tutor import language
from agent_tutor.exercises import exercises_of, judge, sources
from agent_tutor.exercises.exercise import Code, Exercise, Prediction
from agent_tutor.language import _


def section(program: str) -> str:
    """The body of the Exercises section in the lesson of a chapter or an extra."""
    return "\n\n".join(map(_in_lesson, exercises_of(program))) + "\n"


def command(*words: str) -> str:
    lang = [] if language.current() == "en" else ["--lang", language.current()]
    return " ".join(["python -m agent_tutor check", *lang, *words])


def task(exercise: Exercise) -> str:
    """With the choices, for a prediction."""
    if isinstance(exercise, Code):
        return exercise.task
    choices = [f"- **{letter}.** {choice.text}" for letter, choice in exercise.lettered.items()]
    return exercise.task + "\n\n" + "\n".join(choices)


def solution(exercise: Exercise) -> str:
    if isinstance(exercise, Prediction):
        answer = _("The answer is {letter}.").format(letter=judge.right_letter(exercise))
    else:
        answer = _("Add the lines that start with `+`, and remove any that start with `-`.")
        answer += f"\n\n```diff\n{_diff(exercise)}\n```"
    return f"{answer}\n\n{exercise.explanation}"


def _diff(exercise: Code) -> str:
    before, after = sources.start(exercise).splitlines(), sources.solution(exercise).splitlines()
    lines = list(difflib.unified_diff(before, after, n=1, lineterm=""))[3:]  # without the header
    shown = [" ..." if line.startswith("@@") else line.rstrip() for line in lines]
    return "\n".join(shown).strip("\n")


def _in_lesson(exercise: Exercise) -> str:
    if isinstance(exercise, Prediction):
        how = _("Choose first. Then run this, and type your letter:")
    else:
        how = _("Run this to get your own file, `{file}`. After each change, run it again:")
        how = how.format(file=sources.readers_path(exercise))
    parts = [
        f"### {exercise.name} {exercise.title}",
        task(exercise),
        how,
        f"```sh\n{command(exercise.name)}\n```",
        _folded(_("Nudge"), exercise.nudge),
        _folded(_("Solution"), solution(exercise)),
    ]
    return "\n\n".join(parts)


def _folded(summary: str, text: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{text}\n\n</details>"
