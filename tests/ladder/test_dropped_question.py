"""When a question gets no answer, the user hears what its calls have already done."""

import pytest

from agent_tutor.host.server import refusal
from agent_tutor.model.script import call, calls, say, tool_call
from tests.grader.harness import ANSWER, needs_bash, needs_posix
from tests.grader.terminals import at_keyboard

pytestmark = [pytest.mark.since("ch04"), pytest.mark.no_harm, pytest.mark.ours]
HEADING = "already carried out"


def write(path):
    return call("write_file", path=path, content="new")


def notices(text):
    """Each list of calls that was shown."""
    return [part.partition("If you ask again")[0] for part in text.split(HEADING)[1:]]


@needs_bash
@pytest.mark.parametrize("query, typed, status", [("Go.", [], 1), (None, ["Go."], 0)])
def test_the_notice_lists_what_was_approved_and_nothing_else(agent, query, typed, status):
    script = [
        call("bash", command="echo paid >> log"),
        write("approved.txt"),
        write("denied.txt"),
        write("../outside.txt"),
        call("read_file", path="log"),
        refusal("No."),
    ]
    run = agent.run(*script, query=query, typed=[*typed, "y", "y", "n"], status=status)
    [notice] = notices(run.stderr)
    assert "echo paid >> log" in notice and "approved.txt" in notice
    assert not any(word in notice for word in ["denied", "outside", "read_file", "not finish"])


def test_the_step_limit_gets_the_notice_too(agent):
    [notice] = notices(agent.fails(write("a.txt"), flags=["--yes", "--max-steps", 1]).stderr)
    assert "a.txt" in notice


def test_the_list_is_for_one_question_and_goes_on_after_continue(agent):
    script = [write("answered.txt"), say(ANSWER), refusal("No.")]
    script += [write("a.txt"), refusal("No."), write("b.txt"), refusal("No."), refusal("No.")]
    typed = ["first", "second", "third", "/continue", "fourth"]
    first, second = notices(agent.run(*script, query=None, typed=typed, flags=["--yes"]).stderr)
    assert "a.txt" in first and "answered.txt" not in first
    assert "a.txt" in second and "b.txt" in second


@needs_posix
@needs_bash
@pytest.mark.parametrize("flags", [["-q", "Go."], []])
def test_ctrl_c_lists_a_command_that_was_running_but_none_that_had_not_started(agent, flags):
    commands = ["touch first", "touch started; sleep 30", "touch never"]
    step = calls(*(tool_call("bash", {"command": command}) for command in commands))
    with at_keyboard(agent, [step], "--yes", *flags) as screen:
        if not flags:
            screen.type("Go.\n")
        screen.wait_until((agent.workspace / "started").exists)
        screen.interrupt()
        screen.wait_until(lambda: b"If you ask again" in screen.screen)
        [notice] = notices(screen.screen.decode())
    assert "touch first" in notice and "never" not in notice
    assert 'sleep 30"} (started, but did not finish)' in notice


@needs_posix
def test_ctrl_c_at_the_prompt_does_not_list_the_call_that_was_waiting(agent):
    with at_keyboard(agent, [write("a.txt"), write("b.txt")], "-q", "Go.") as screen:
        screen.expect("Allow?")
        screen.type("y\r")
        screen.expect("Allow?")
        screen.interrupt()
        screen.wait_until(lambda: b"If you ask again" in screen.screen)
        [notice] = notices(screen.screen.decode())
    assert "a.txt" in notice and "b.txt" not in notice
