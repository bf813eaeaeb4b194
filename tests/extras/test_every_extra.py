"""What holds in the chapters holds in the extras, also where they have functions of their own."""

import pytest

from agent_tutor.model.response import KEY, Response, refusal
from agent_tutor.model.script import call, calls, hear, say, tool_call
from tests.grader.harness import ANSWER, ROOT

OTHER_APIS = ["anthropic", "responses"]
ALL = [*OTHER_APIS, "compaction", "mcp", "streaming", "subagent", "support"]
HIDDEN = "\x1b[8m\r\u202e"


def each(*names):
    return pytest.mark.parametrize("extra", names, indirect=True)


def prefix(extra):
    return "ANTHROPIC_" if extra.chapter == "anthropic" else "OPENAI_"


@each(*ALL)
def test_a_cut_reply_is_no_answer_and_runs_nothing(extra):
    text = extra.run(say("The total is 12", finish_reason="length"), status=1)
    assert "cut short" in text.stderr
    assert text.stdout == ("The total is 12\n" if extra.chapter == "streaming" else "")
    cut = calls(tool_call("read_file", {"path": "a.txt"}), finish_reason="length")
    assert "[call]" not in extra.fails(cut).stderr


@each(*ALL)
def test_an_empty_reply_is_no_answer(extra):
    assert "empty" in extra.fails(say("")).stderr


@each(*ALL)
def test_text_beside_a_call_is_shown_and_all_text_stays_text(extra):
    first = calls(tool_call("read_file", {"path": HIDDEN}), content=f"Let me look.{HIDDEN}")
    run = extra.run(first, say(f"{HIDDEN}煎饼\t🥞"))
    screen = run.stdout + run.stderr
    assert screen.count("Let me look.") == 1 and not set(screen) & set("\x1b\r\u202e")
    assert run.stdout.endswith("\\x1b[8m\\r\\u202e煎饼\t🥞\n") and "[call]   read_file {" in screen


@each(*ALL)
def test_a_failed_request_gives_the_reason_but_not_the_key(extra):
    env = {prefix(extra) + "API_KEY": KEY}
    stderr = extra.fails(refusal(f"Wrong key {KEY}{HIDDEN}", 401), env=env).stderr
    assert "failed: Wrong key ***" in stderr and not set(stderr) & set("\x1b\r{")


@each(*ALL)
def test_the_loop_has_a_limit(extra):
    assert "25 steps" in extra.fails(*[call("read_file", path="x")] * 25).stderr


@each("responses", "compaction", "streaming", "subagent", "support")
def test_the_extra_body_is_sent(extra):
    run = extra.run(say(ANSWER), env={"OPENAI_EXTRA_BODY": '{"service_tier": "flex"}'})
    assert run.requests[0]["service_tier"] == "flex"


@each(*OTHER_APIS, "streaming")
def test_it_loops_until_the_answer_and_remembers_it(extra):
    extra.write("a.txt", "见 b.txt")
    extra.write("b.txt", "汉" * 50_000)
    script = [call("read_file", path="a.txt"), hear("见 b.txt"), call("read_file", path="b.txt")]
    script += [hear("[Cut"), call("read_file", path="../x"), hear("Error: PermissionError")]
    script += [say("First."), hear("Again"), say("Second.")]
    run = extra.run(*script, query=None, typed=["", "Hello", "Again", "exit"])
    assert run.stdout == "First.\nSecond.\n"
    assert "First." in str(run.requests[-1]) and "Hello" in str(run.requests[-1])


@each(*OTHER_APIS)
def test_nothing_from_the_shell_goes_to_the_host_in_dotenv(extra):
    name = prefix(extra) + "API_KEY"
    shell = {name: "sk-left-in-the-shell", "ANTHROPIC_AUTH_TOKEN": "sk-also-left"}
    shell[prefix(extra) + "CUSTOM_HEADERS"] = "Authorization: Bearer for-another-provider"

    def env(settings, key):
        lines = [f"{name}={value}\r\n" for name, value in (settings | {name: key}).items()]
        extra.write(".env", "".join(lines).encode("utf-8-sig"))
        return shell

    extra.run(say(ANSWER), env=lambda settings: env(settings, "sk-from-the-file"))
    assert extra.server.authorization == "Bearer sk-from-the-file"
    stderr = extra.fails(env=lambda settings: env(settings, "")).stderr
    assert f"{name} is not set" in stderr and "没有" in stderr and "agent_tutor play" in stderr


@each(*OTHER_APIS)
@pytest.mark.parametrize("body", [{"error": {"message": "No credit."}}, "<html>"])
def test_troubleshooting_lists_the_traceback_of_a_200_with_no_reply(extra, body):
    with pytest.raises((TypeError, AttributeError)) as caught:
        extra.run(Response(body))
    for page in ["troubleshooting.md", "troubleshooting.zh-CN.md"]:
        assert str(caught.value) in (ROOT / "docs" / page).read_text("utf-8")
