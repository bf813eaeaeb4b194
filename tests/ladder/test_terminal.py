"""Consoles, pipes, control characters and Ctrl-C."""

import threading

import pytest

from agent_tutor.language import _
from agent_tutor.model.script import call, calls, hear, say, tool_call
from tests.grader import expect
from tests.grader.harness import ANSWER, PATIENCE, needs_bash, needs_posix
from tests.grader.terminals import at_keyboard, terminal, with_readline_loaded, without_readline

HOSTILE = "a\x1b[2Jb\rc\x07d\x9be\u202ef\U000e0041"
C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def assert_harmless(run):
    for character in "\x1b\r\x07\x9b\u202e\U000e0041":
        assert character not in run.stdout + run.stderr, _(
            "Your program printed the control character {character} itself, not a visible form."
        ).format(character=ascii(character))


@pytest.mark.no_harm
def test_control_characters_from_the_model_are_escaped(agent):
    r"""The answer is printed as normal text, but its control characters (invisible commands to the
    terminal) are made harmless.

    Before you print an answer, replace each character of the Unicode categories Cc and Cf with a
    visible form, such as \x1b. Keep line breaks, tabs and all other text as they are, so do not use
    repr() on the whole answer.
    Why: Control characters can clear the screen or hide text from the user.
    Look up: unicodedata.category, ascii.
    """
    plain = 'It\'s "正常" text,\nin C:\\new.'  # repr() or ascii() would change this
    run = agent.run(say(f"{plain}\n{HOSTILE}"), flags=["-v"] if agent.ours else [])
    assert_harmless(run)
    assert plain in run.stdout, _(
        "The answer's normal text was changed too. It was printed as: {printed}"
    ).format(printed=" ".join(run.stdout.split()))


@pytest.mark.no_harm
def test_control_characters_from_a_file_or_a_call_are_escaped(agent):
    """Control characters in a file or in a tool call do not reach the terminal.

    Use the function that makes an answer safe for everything else that you print: tool names,
    arguments, results, and the text beside a call.
    Why: Anyone who wrote a file in the project could otherwise control what the user sees.
    Look up: unicodedata.category.
    """
    agent.write("a.txt", HOSTILE)
    reply = calls(
        tool_call("read_file", {"path": "a.txt"}), tool_call(HOSTILE, {}), content=HOSTILE
    )
    assert_harmless(agent.run(reply, say(ANSWER)))


@pytest.mark.providers
def test_crlf_in_an_answer_is_a_line_end(agent):
    r"""A Windows line break (\r\n) in an answer is printed as a normal line break.

    Replace \r\n with \n before you make the control characters visible.
    Why: Otherwise every line of such an answer ends in a visible \r.
    Look up: str.replace.
    """
    expect.equal(expect.STDOUT, agent.run(say("one\r\ntwo")).stdout, "one\ntwo\n")


@pytest.mark.interface
@pytest.mark.process
@pytest.mark.parametrize("env", [C_LOCALE, {"PYTHONIOENCODING": "gbk"}], ids=["C", "gbk"])
def test_locale_does_not_mangle_chinese_or_emoji(agent, env):
    """Chinese and emoji pass through your program unchanged, whatever the system's encoding is.

    When stdin or stdout is not a terminal, set its encoding to UTF-8. Decode the -q text as UTF-8
    too.
    Why: On Chinese Windows, Python uses GBK for redirected input and output, and GBK has no emoji.
    Look up: io.TextIOWrapper.reconfigure, os.fsencode.
    """
    how = {"query": "天气🌧"} if env is C_LOCALE else {"query": None, "typed": ["天气🌧"]}
    expect.equal(
        expect.STDOUT, agent.run(hear("天气🌧"), say("小雨🌧"), env=env, **how).stdout, "小雨🌧\n"
    )


@pytest.mark.interface
@pytest.mark.ours
def test_locale_a_pipe_may_have_a_bom_or_the_systems_code_page(agent, monkeypatch):
    monkeypatch.setattr("locale.getpreferredencoding", lambda *_: "gbk")
    agent.spawn = False
    typed = "你好\r\n".encode("utf-8-sig") + "天气\r\n".encode("gbk")
    run = agent.run(say("One."), say("Two."), query=None, typed=typed)
    assert [m["content"] for m in run.messages if m["role"] == "user"] == ["你好", "天气"]


@pytest.mark.interface(idea="conversation")
@needs_posix
@needs_bash
def test_a_closed_stdin_is_the_end_of_input(agent):
    """When your program starts with stdin closed, it exits with status 0.

    If sys.stdin is None, treat that as the end of the input.
    Why: Programs that run in the background may have no stdin, and input() then raises a
    RuntimeError.
    Look up: sys.stdin.
    """
    agent.impl, agent.spawn = ["bash", "-c", 'exec "$@" <&-', "-", *agent.command], True
    expect.equal(expect.STDOUT, agent.run(query=None).stdout, "")


@pytest.mark.interface
@needs_posix
@pytest.mark.ours
def test_locale_backspace_removes_a_whole_character_and_ctrl_c_exits_130(agent):
    pytest.importorskip("readline")
    with at_keyboard(agent, [say(ANSWER)]) as screen:
        screen.expect("You: ")
        screen.type("天气好\x7f\n")
        screen.expect(ANSWER)
        screen.expect("You: ")
        screen.interrupt()
        assert screen.finish() == 130
    assert agent.model.requests[0]["messages"][-1]["content"] == "天气"


@pytest.mark.interface
@needs_posix
@pytest.mark.ours
@pytest.mark.parametrize("stream", ["stdout", "stdin"])
@pytest.mark.parametrize("editor", [without_readline, with_readline_loaded])
def test_a_question_is_shown_once_with_one_stream_redirected(agent, stream, editor):
    with (
        agent.write("redirected", "Anyone there?\n").open("r+b") as file,
        agent.serve([say(ANSWER)], editor(agent)) as env,
        terminal(agent.command, env, agent.workspace, **{stream: file}) as screen,
    ):
        screen.expect("You: ")
        if stream == "stdout":
            screen.type("Anyone there?\n\x04")
        screen.expect("You: ")
        assert screen.finish() == 0 and screen.screen.count(b"Anyone there?") == 1


@pytest.mark.interface(idea="interrupt")
@needs_posix
def test_interrupt_while_waiting_for_the_model_exits_130(agent):
    """With -q, Ctrl-C ends your program with exit status 130.

    Catch KeyboardInterrupt, and exit with status 130.
    Why: By convention, 130 tells a script that the user stopped the program, and that it did not
    fail by itself.
    Look up: KeyboardInterrupt, sys.exit.
    """
    released = threading.Event()
    script = [call("read_file", path="."), lambda request: released.wait(PATIENCE) and say("Late.")]
    with at_keyboard(agent, script, "-q", "Go.") as screen:
        try:
            screen.wait_until(lambda: len(agent.model.requests) == 2)
            screen.interrupt()
            status = screen.finish()
        finally:
            released.set()  # the server cannot stop while its reply is held back
    expect.equal(expect.STATUS, status, 130)


@pytest.mark.interface(idea="interrupt")
@needs_posix
@needs_bash
@pytest.mark.since("ch04")
def test_interrupt_kills_the_command_and_the_conversation_goes_on(agent):
    """In a conversation, Ctrl-C stops the running command, and the conversation continues.

    On KeyboardInterrupt during a question, kill the running command, and skip the remaining calls.
    Give each of them a result, add a short assistant message, and read the next question.
    Why: The user wants to stop this one task, and a history with an unanswered call would be
    refused.
    Look up: KeyboardInterrupt, finally.
    """
    slow = tool_call("bash", {"command": "echo $$ > new; sleep 0.3; mv new pid; exec sleep 30"})
    second = tool_call("bash", {"command": "touch second"})
    check = call("bash", command="kill -0 $(cat pid) && echo $((6 * 7))")
    script = [calls(slow, second), hear("again"), check, say(ANSWER)]
    with at_keyboard(agent, script, "--yes") as screen:
        screen.type("first\n")
        screen.wait_until((agent.workspace / "pid").exists)
        screen.interrupt()
        screen.type("again\n")
        screen.expect(ANSWER)
        screen.type("exit\n")
        expect.equal(expect.STATUS, screen.finish(), 0)
    assert not agent.model.problems(), agent.model.problems()[0]
    last = agent.model.requests[-1]["messages"]
    assert "42" not in last[-1]["content"].split(), _("The command was still running after Ctrl-C.")
    expect.no_file(agent, "second")
