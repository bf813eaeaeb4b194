"""What can go wrong in any exercise gets three sentences, and leaves this Python as it was."""

import os
import subprocess
import sys

import pytest

from agent_tutor import exercises, language
from agent_tutor.exercises import judge, sources
from agent_tutor.exercises.edits import above
from tests.exercises.test_checks import CHINESE

REQUEST = "client.chat.completions.create(model=MODEL, messages=messages)"

# Code at the start of `answer`, and a part of the verdict. {line} is the code's first line.
MISHAPS = [
    ("if True", "could not read line {line} (`if True`): SyntaxError"),
    ("print（1）", "invalid character '（'"),
    ("x =\xa01", "U+00A0 Delete that character"),
    ("if True:", "Line it up"),
    ("print(mesages)", "line {line} (`print(mesages)`) with NameError"),
    ("import requets", "install that package"),
    ("1 / 0", "line {line} (`1 / 0`) with ZeroDivisionError"),
    ("return None", "where that `None` comes from"),
    ("answer(client, messages)", "calls itself"),
    ("while True: pass", "the loop at line {line}"),
    ("while True: note('a short loop is in here')", "the loop at line {line}"),
    ("for each in messages: messages.append(each)", "the loop at line {line}"),
    ("while True: __import__('time').sleep(60)", "the loop at line {line}"),
    ("while True:\n    try: 1 / 0\n    except: pass", "the loop at line {line}"),
    (f"while True:\n    try: {REQUEST}\n    except: pass", "sent another one"),
    ("input('Go on?')", "does not type, and its last line was 'Go on?'"),
    ("sys.exit('Goodbye.')", "without sending one, and its last line was 'Goodbye.'"),
    ("raise SystemExit", "it printed nothing"),
    ("messages.append({'role': 'me', 'content': 'Hi'})", "refused one: request 1"),
]


def verdict_with(code, at="response = client"):
    """Returns the code's line, too."""
    exercise = exercises.find("ch01.3")
    source = sources.edited(exercise, [*exercise.solution, above(at, code)])
    line = source[: source.index(code.splitlines()[0])].count("\n") + 1
    return judge.judge(exercise, source), line


@pytest.mark.parametrize(("code", "says"), MISHAPS)
def test_a_mishap_is_explained(code, says):
    before = os.getcwd(), dict(os.environ), sys.stdout, sys.path[:], subprocess.Popen.__init__
    verdict, line = verdict_with(code)
    sentences = [verdict.expected, verdict.happened, verdict.advice]
    assert not verdict.passed and all(sentences)
    assert says.format(line=line) in " ".join(sentences)
    assert before == (
        os.getcwd(),
        dict(os.environ),
        sys.stdout,
        sys.path,
        subprocess.Popen.__init__,
    )


@pytest.mark.parametrize("code", ["if True", "1 / 0", "while True: pass", "input()", "sys.exit()"])
def test_a_mishap_is_explained_in_chinese(code, monkeypatch):
    monkeypatch.setenv(language.SETTING, "zh")
    verdict, _line = verdict_with(code)
    assert all(map(CHINESE.search, [verdict.expected, verdict.happened, verdict.advice]))


@pytest.mark.parametrize("at", ["SYSTEM_PROMPT = ", "if query:"])
def test_a_pause_before_or_after_the_conversation_is_not_called_a_crash(at):
    verdict, _line = verdict_with("input('Press Enter')", at)
    assert "waits for the keyboard" in verdict.expected


def test_an_exit_after_the_answer_is_reported_with_its_status():
    verdict, _line = verdict_with("sys.exit(3)", "if query:")
    assert "ended with status 3" in verdict.happened


def test_the_reader_sees_what_they_printed_to_find_a_fault():
    verdict, _line = verdict_with("print('got', len(messages)); 1 / 0")
    assert "got 2" in verdict.screen and 'File "main.py"' in verdict.screen
    assert "agent_tutor" not in verdict.screen


def test_ctrl_c_stops_the_check_and_is_no_verdict():
    with pytest.raises(KeyboardInterrupt):
        verdict_with("raise KeyboardInterrupt", "SYSTEM_PROMPT = ")


def test_a_check_varies_its_values_unless_it_has_a_seed():
    exercise = exercises.find("ch01.3")
    said = [judge.judge(exercise, sources.start(exercise), seed).happened for seed in (1, 1, 2)]
    assert said[0] == said[1] != said[2]
