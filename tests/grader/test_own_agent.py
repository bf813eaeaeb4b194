"""A sound agent passes the ladder's tests, and each classic mistake fails the one that names it."""

import re
import shlex
import sys

import pytest

from tests import test_ch00_manual_protocol as ch00
from tests import test_ch01_chat as ch01
from tests import test_ch02_single_tool as ch02
from tests import test_ch03_agent_loop as ch03
from tests.grader import explain
from tests.grader.harness import ROOT, Agent, needs_bash, needs_posix
from tests.grader.nested import SPECS, grade, run_pytest, scores_in
from tests.ladder import test_shell as shell
from tests.ladder import test_terminal as terminal

SOUND = (ROOT / "tests/data/small_agent.py").read_text("utf-8")
FIRST_CALL_ONLY = ('in reply["tool_calls"]:', 'in reply["tool_calls"][:1]:')
REPR = ('print(reply["content"])', 'print(repr(reply["content"]))')
# The test, the right code and the wrong code, and what the reader is told.
MISTAKES = [
    (
        ch02.test_the_assistant_message_is_appended_before_its_results,
        ("messages.append(reply)", "pass"),
        "no assistant message",
    ),
    (ch02.test_a_result_carries_the_id_of_its_call, ('call["id"]', '"call_0"'), "k7Qz3"),
    (ch02.test_every_call_in_a_reply_is_answered_in_order, FIRST_CALL_ONLY, "messages was 1"),
    (
        ch02.test_reasoning_is_sent_back_with_the_assistant_message,
        ("if value is not None", 'if value and "reason" not in field'),
        "reasoning_content",
    ),
    (
        ch02.test_no_path_crosses_the_workspace_boundary,
        ("not file.is_relative_to(", "not bool("),
        "../secret.txt",
    ),
    (
        ch03.test_a_step_limit_of_at_most_100_stops_a_model_that_calls_for_ever,
        ("for _ in range(25):", "while True:"),
        "request 101",
    ),
    (ch00.test_the_question_goes_to_the_named_model_and_the_answer_to_stdout, REPR, "quotes"),
    (terminal.test_control_characters_from_the_model_are_escaped, REPR, "normal text"),
]


def changed(source, right, wrong):
    assert source.count(right) == 1
    return source.replace(right, wrong)


@pytest.fixture
def failure(tmp_path, dead_end):
    """Gives a source to one test of the ladder, and returns what follows `Got:`."""

    def run(test, source):
        file = tmp_path / "my_agent.py"
        file.write_text(source, "utf-8")
        agent = Agent("ch04", None, tmp_path / "app", dead_end, [sys.executable, str(file)])
        with pytest.raises(AssertionError) as error:
            test(agent)
        return explain.got(error.value)

    return run


@pytest.mark.parametrize("test, mistake, words", MISTAKES, ids=[row[2] for row in MISTAKES])
def test_a_classic_mistake_fails_the_test_that_names_it(failure, test, mistake, words):
    assert words in failure(test, changed(SOUND, *mistake))


def test_a_ch01_program_that_forgets_the_history_fails_core(failure):
    chat = (ROOT / "ch01_chat/main.py").read_text("utf-8")
    test = ch01.test_the_second_request_holds_the_first_question_and_its_answer
    assert "I am Lin." in failure(test, changed(chat, "=messages)", "=messages[-1:])"))


@needs_bash
@needs_posix
@pytest.mark.parametrize(
    "test",
    [
        shell.test_failure_gives_the_output_and_the_status_and_is_no_error,
        shell.test_failure_by_a_signal_names_it,
        shell.test_timeout_keeps_early_output_and_kills_the_children,
        shell.test_background_job_does_not_hold_the_call_or_outlive_it,
        shell.test_background_daemon_that_leaves_the_group_does_not_hold_the_call,
    ],
)
def test_a_result_that_only_repeats_the_command_fails_the_shell_tests(failure, test):
    mistake = 'approve(f"$ {command}", yes)', 'return f"Ran {command}, or it timed out."'
    assert "The tool result should" in failure(test, changed(SOUND, *mistake))


def test_a_full_score_ends_with_the_whole_command_for_the_next_chapter(tmp_path):
    (tmp_path / "my agent.py").write_text(SOUND, "utf-8")
    impl = f"--impl=python '{tmp_path.as_posix()}/my agent.py'"
    done = run_pytest("--chapter=ch02", impl)
    assert done.returncode == 0 and list(scores_in(done.stdout)) == ["core"], done.stdout
    [command] = re.findall(r"(?m)^  python -m pytest (.*)", done.stdout)
    assert shlex.split(command) == ["--chapter", "ch03", impl, "-x"]


@pytest.mark.scores
@needs_bash
def test_an_agent_written_from_the_lessons_passes_core(tmp_path):
    done = grade(tmp_path, SOUND, ROOT / "tests", "-m", "core", chapter="ch04")
    assert done.returncode == 0, done.stdout
    assert re.fullmatch(r"(\d\d)/\1", scores_in(done.stdout)["core"])


@pytest.mark.scores
@pytest.mark.parametrize("lang, labels", [("en", "Expected Got Next"), ("zh", "期望 实际 下一步")])
def test_a_run_ends_with_one_next_step_whose_command_gives_the_same_failure(tmp_path, lang, labels):
    expected, got, step = labels.split()
    source, flags = changed(SOUND, *FIRST_CALL_ONLY), [*SPECS, "-m", "core", "-k", "every_call"]
    out = grade(tmp_path, source, *flags, env={"AGENT_TUTOR_LANG": lang}).stdout
    [shown] = re.findall(rf"(?m)^{expected}:.*\n{got}:.*\n", out)
    assert scores_in(out) == {"core": "0/1"} and out.count(f"\n{step}: ") == 1
    rerun = shlex.split(re.search(r"(?:Rerun|重跑): +python -m pytest (.*)", out)[1])
    assert shown in run_pytest(*rerun, cwd=tmp_path).stdout
