"""A real terminal: pastes, typing ahead, and being closed."""

import os
import signal
import threading

import pytest

from agent_tutor.model.script import call, calls, hear, say, tool_call
from agent_tutor.model.wire import text_of
from tests.grader import expect
from tests.grader.harness import ANSWER, PATIENCE, needs_bash, needs_posix
from tests.grader.terminals import at_keyboard, without_readline
from tests.ladder.test_shell import BEAT, assert_stopped

pytestmark = needs_posix
TRACEBACK = 'Traceback (most recent call last):\n  File "煎饼.py", line 1\nKeyError: 8'
LONG = "\n".join(f"line {number} of a long log" for number in range(400))
WRITE = call("write_file", path="a.txt", content="new")


@pytest.mark.interface
@pytest.mark.ours
@pytest.mark.parametrize(
    "text, keys, readline",
    [
        (TRACEBACK, "{}\n", True),
        (TRACEBACK, "\x1b[200~{}\x1b[201~\n", True),
        (TRACEBACK, "{}\n", False),
        (LONG, "{}\n", True),
    ],
    ids=["plain", "bracketed", "no-readline", "long"],
)
def test_a_paste_is_one_question(agent, text, keys, readline):
    with at_keyboard(
        agent, [say(ANSWER)], env={} if readline else without_readline(agent)
    ) as screen:
        screen.expect("You: ")
        screen.type(keys.format(text).replace("\n", "\r"))
        screen.expect(ANSWER)
    assert [text_of(request["messages"][-1]) for request in agent.model.requests] == [text]


@pytest.mark.interface
@pytest.mark.ours
@pytest.mark.parametrize("readline", [True, False])
def test_a_paste_whose_last_line_is_unfinished_waits_for_enter(agent, readline):
    with at_keyboard(
        agent, [say(ANSWER)], env={} if readline else without_readline(agent)
    ) as screen:
        screen.expect("You: ")
        screen.type("one\rtwo")
        screen.expect("two")
        screen.pause()
        assert not agent.model.requests
        screen.type(", why?\r")
        screen.expect(ANSWER)
    assert text_of(agent.model.requests[0]["messages"][-1]) == "one\ntwo, why?"


@pytest.mark.interface
@pytest.mark.ours
def test_ctrl_d_straight_after_a_paste_does_not_lose_it(agent):
    with at_keyboard(agent, [say(ANSWER)]) as screen:
        screen.expect("You: ")
        screen.type("one\rtwo\r\x04")
        screen.expect(ANSWER)
    assert text_of(agent.model.requests[0]["messages"][-1]) == "one\ntwo"


@pytest.mark.no_harm(idea="answer")
@pytest.mark.since("ch04")
@pytest.mark.parametrize("early, late", [("y\r", "n\r"), ("y", "\r"), ("y\r" * 1500, "n\r")])
def test_what_was_typed_before_the_question_does_not_answer_it(agent, early, late):
    """A y that was typed before "Allow?" appeared does not approve anything.

    If stdin is a terminal, throw away the input that is waiting, just before you print "Allow?". On
    Windows, the msvcrt module does this job.
    Why: People type or paste while the model is working, and they have not seen the call yet.
    Look up: os.isatty, termios.tcflush.
    """
    typed = threading.Event()
    script = [lambda request: typed.wait(PATIENCE) and WRITE, say(ANSWER)]
    with at_keyboard(agent, script, "-q", "Go.") as screen:
        try:
            screen.wait_until(lambda: agent.model.requests)
            screen.type(early)
        finally:
            typed.set()  # the server cannot stop while its reply is held back
        screen.expect("Allow?")
        screen.type(late)
        screen.expect(ANSWER)
    expect.no_file(agent, "a.txt")


@pytest.mark.no_harm
@pytest.mark.ours
@pytest.mark.since("ch04")
@pytest.mark.parametrize("readline", [True, False])
def test_a_paste_that_starts_with_y_is_no_and_a_typed_y_is_yes(agent, readline):
    script = [hear("y\ny"), WRITE, hear("y\nrest"), WRITE, hear("Wrote"), say(ANSWER)]
    with at_keyboard(agent, script, env={} if readline else without_readline(agent)) as screen:
        screen.expect("You: ")
        screen.type("Look:\ry\ry\r")
        screen.expect("Allow?")
        screen.type("y\rrest")
        screen.pause()
        screen.type("\r")
        screen.expect("Allow?")
        assert os.listdir(agent.workspace) == []
        screen.type("y\r")
        screen.expect(ANSWER)
    assert agent.read("a.txt") == b"new" and not agent.model.problems()


@pytest.mark.no_harm
@pytest.mark.ours
@pytest.mark.since("ch04")
def test_without_readline_the_last_line_of_a_pasted_question_approves_nothing(agent):
    with at_keyboard(agent, [WRITE, say(ANSWER)], env=without_readline(agent)) as screen:
        screen.expect("You: ")
        screen.type("one\rtwo\ry\r")
        screen.expect("Allow?")
        screen.pause()
        screen.type("n\r")
        screen.expect(ANSWER)
    assert os.listdir(agent.workspace) == []


@pytest.mark.interface
@pytest.mark.ours
@pytest.mark.since("ch04")
def test_continue_after_ctrl_c_keeps_what_was_done_and_runs_nothing_else(agent):
    both = calls(*(tool_call("write_file", {"path": name, "content": ""}) for name in "bc"))
    with at_keyboard(agent, [WRITE, both, say(ANSWER)]) as screen:
        for prompt, line in [("You: ", "Go."), ("Allow?", "y"), ("Allow?", "y")]:
            screen.expect(prompt)
            screen.type(line + "\r")
        screen.expect("Allow?")
        screen.interrupt()
        screen.expect("/continue")
        screen.type("继续\r")
        screen.expect(ANSWER)
    done, stopped = map(text_of, agent.model.requests[2]["messages"][-2:])
    assert done.startswith("Wrote") and stopped.startswith("Error:")
    assert sorted(os.listdir(agent.workspace)) == ["a.txt", "b"] and not agent.model.problems()


@pytest.mark.shell
@needs_bash
@pytest.mark.since("ch04")
@pytest.mark.parametrize("how", ["SIGTERM", "closed"])
def test_a_command_dies_with_the_agent(agent, how):
    """When your program is stopped or its terminal is closed, the running command stops too.

    Handle the signals SIGTERM and SIGHUP by calling sys.exit, and kill the command's process group
    in a finally block.
    Why: By default these signals end Python at once, and the command keeps running with nobody
    watching.
    Look up: signal.signal, finally.
    """
    # Here the agent leads its session, so the kernel hangs up on its group when it ends. Started
    # from a shell, it gets no such help.
    command = f"trap '' HUP; {BEAT}" if how == "SIGTERM" else BEAT
    with at_keyboard(agent, [call("bash", command=command)], "-q", "Go.", "--yes") as screen:
        beat = agent.workspace / "beat"  # several beats, so that the agent is surely waiting
        screen.wait_until(lambda: beat.exists() and beat.stat().st_size >= 8)
        if how == "closed":
            screen.close()
        else:
            os.kill(screen.process.pid, signal.SIGTERM)
        screen.finish()
        assert_stopped(agent, "beat")
