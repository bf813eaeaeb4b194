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


@pytest.mark.parametrize("lang", language.LOCALES)
@pytest.mark.parametrize("name", NAMES)
def test_right_answers_pass_and_each_wrong_one_gets_its_own_message(name, lang, monkeypatch):
    monkeypatch.setenv(language.SETTING, lang)
    exercise = exercises.find(name)
    for package in exercise.needs:
        pytest.importorskip(package)
    messages = {}
    for answer in answers_to(exercise):
        verdict = judge.judge(exercise, answer.text(exercise), seed=0)
        assert verdict.passed == answer.passes, f"{answer.label}: {verdict}"
        if verdict.passed:
            continue
        sentences = (verdict.expected, verdict.happened, verdict.advice)
        assert all(sentences), answer.label
        if lang == "zh":
            assert all(map(CHINESE.search, sentences)), f"{answer.label}: {sentences}"
        else:
            assert answer.says in " ".join(sentences), f"{answer.label}: {sentences}"
        if answer.edits or answer.letter:
            assert sentences not in messages, f"{answer.label} reads like {messages[sentences]}"
            messages[sentences] = answer.label
    assert len(messages) >= 2, "An exercise needs two or more wrong answers."


@pytest.mark.parametrize("name", NAMES)
def test_a_wrong_answer_names_its_message_and_a_wrong_choice_is_explained(name):
    exercise = exercises.find(name)
    if isinstance(exercise, Code):
        assert all(answer.passes or answer.says for answer in written_for(exercise))
    else:
        assert isinstance(exercise, Prediction)
        assert sum(not choice.why_not for choice in exercise.choices) <= 1
