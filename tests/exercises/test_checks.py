"""The proof of every check, in both languages. A new exercise is found by itself."""

import re

import pytest

from agent_tutor import course, exercises, language
from agent_tutor.exercises import judge
from agent_tutor.exercises.exercise import Code, Prediction
from tests.exercises.answers import answers_to, written_for

NAMES = [exercise.name for exercise in exercises.all_exercises()]
CHINESE = re.compile("[一-鿿]")


@pytest.mark.parametrize("program", [*course.CHAPTERS, *course.EXTRAS])
def test_every_lesson_has_exercises_that_are_numbered_from_one(program):
    names = [exercise.name for exercise in exercises.exercises_of(program)]
    assert names and names == [f"{program}.{number + 1}" for number in range(len(names))]


def exercise_in(lang, name, monkeypatch):
    monkeypatch.setenv(language.SETTING, lang)
    exercise = exercises.find(name)
    for package in exercise.needs:
        pytest.importorskip(package)
    return exercise


def sentences_for(exercise, answer):
    verdict = judge.judge(exercise, answer.text(exercise), seed=0)
    assert verdict.passed == answer.passes, f"{answer.label}: {verdict}"
    return () if verdict.passed else (verdict.expected, verdict.happened, verdict.advice)


@pytest.mark.parametrize("name", NAMES)
def test_right_answers_pass_and_each_wrong_one_gets_its_own_message(name, monkeypatch):
    exercise = exercise_in("en", name, monkeypatch)
    messages = {}
    for answer in answers_to(exercise):
        if not (sentences := sentences_for(exercise, answer)):
            continue
        assert all(sentences) and answer.says in " ".join(sentences), f"{answer.label}: {sentences}"
        if answer.edits or answer.letter:
            assert sentences not in messages, f"{answer.label} reads like {messages[sentences]}"
            messages[sentences] = answer.label
    assert len(messages) >= 2, "An exercise needs two or more wrong answers."


@pytest.mark.parametrize("name", NAMES)
def test_the_chinese_program_gets_the_same_verdicts_in_chinese(name, monkeypatch):
    """For the start, the solution and one wrong answer, since the check is the same code."""
    exercise = exercise_in("zh", name, monkeypatch)
    answers = answers_to(exercise)
    assert all(answer.text(exercise) for answer in answers)  # their edits fit this program too
    for answer in answers[:3]:
        sentences = sentences_for(exercise, answer)
        assert all(map(CHINESE.search, sentences)), f"{answer.label}: {sentences}"


@pytest.mark.parametrize("name", [name for name in NAMES if name[:4] in course.CHAPTERS])
def test_a_chinese_reader_may_forget_the_lang_option(name, monkeypatch):
    exercise = exercise_in("zh", name, monkeypatch)
    right = next(answer for answer in answers_to(exercise) if answer.passes).text(exercise)
    assert judge.judge(exercise_in("en", name, monkeypatch), right, seed=1).passed


@pytest.mark.parametrize("name", NAMES)
def test_a_wrong_answer_names_its_message_and_a_wrong_choice_is_explained(name):
    exercise = exercises.find(name)
    if isinstance(exercise, Code):
        assert all(answer.passes or answer.says for answer in written_for(exercise))
    else:
        assert isinstance(exercise, Prediction)
        assert sum(not choice.why_not for choice in exercise.choices) <= 1
