"""However a question stops, the session holds what happened, and providers accept its history."""

import errno
import json
import os
import shutil
import stat
import subprocess

import pytest

from agent_kit import NoAnswer, Plan, Session, SessionError
from agent_kit.session_file import SessionFile
from agent_tutor.course import ROOT
from agent_tutor.testing import call, calls, refusal, say, scripted, tool_call
from tests.grader.harness import needs_posix
from tests.kit.shop import approve_all, entry, python, talking

STORED = ROOT / "tests/data/session-v1.jsonl"
MAY_HAVE_RUN, NOT_RUN = "may have run", "was not run"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "sessions" / "ana.jsonl"


def cancel(*orders):
    return calls(*(tool_call("cancel", {"order_id": order}) for order in orders))


def ask_again(file, tools=None):
    """One more question, as a program that has just been started would ask it."""
    with talking(say("Fine."), tools=tools, approve=approve_all) as talk:
        assert talk.agent.run("What happened?", Session(file)).text == "Fine."
    return talk


def test_a_session_is_opened_again_as_it_was(file, shop):
    session = Session(file)
    with talking(call("find", order_id=1), say("煎饼\u2028😀"), tools=shop.table) as talk:
        talk.agent.run("第一行\n第二行", session)
    assert len(session.messages) == 4 and Session(file).messages == session.messages
    assert ask_again(file).messages[:4] == session.messages


def test_an_approved_change_then_a_503_then_a_restart(file, shop):
    with (
        talking(cancel(1), refusal("Busy.", 503), tools=shop.table, approve=approve_all) as talk,
        pytest.raises(NoAnswer),
    ):
        talk.agent.run("Cancel order 1.", Session(file))
    assert Session(file).unfinished
    assert ask_again(file, shop.table).results == ["Cancelled 1."] and shop.cancelled == [1]


def test_a_question_that_came_to_nothing_makes_way_for_the_next_and_not_in_silence(file):
    with talking(refusal("Not allowed."), say("Hi.")) as talk:
        with pytest.raises(NoAnswer):
            talk.agent.run("Something that the provider refuses.", Session(file))
        result = talk.agent.run("Hello.", Session(file))
    assert talk.messages == [{"role": "user", "content": "Hello."}]
    assert result.notices == ["The last question got no answer, and is left out."]


def ctrl_c(plan=None):
    raise KeyboardInterrupt


@pytest.mark.parametrize("go_on", ["run", "resume"])
@pytest.mark.parametrize(
    "tool, words",
    [
        (ctrl_c, MAY_HAVE_RUN),
        (lambda: Plan(ctrl_c, "Cancel everything"), MAY_HAVE_RUN),
        (lambda: Plan(print, "Ctrl-C"), NOT_RUN),
    ],
    ids=["in-the-tool", "in-the-plan", "at-the-question"],
)
def test_after_ctrl_c_each_call_says_how_far_it_got(file, shop, tool, words, go_on):
    def approve(plan):
        return plan.preview.startswith("Cancel") or ctrl_c()

    first, last = (tool_call("cancel", {"order_id": order}) for order in (1, 2))
    script = [calls(first, tool_call("mine", {}), last), say("Fine.")]
    with talking(*script, tools=shop.table | {"mine": entry(tool)}, approve=approve) as talk:
        with pytest.raises(KeyboardInterrupt):
            talk.agent.run("Go.", Session(file))
        if go_on == "run":
            talk.agent.run("What happened?", Session(file))
        else:
            talk.agent.resume(Session(file))
    done, stopped, never = talk.results
    assert done == "Cancelled 1." and words in stopped and NOT_RUN in never
    assert shop.cancelled == [1]


def test_a_second_process_is_kept_out_until_the_first_is_killed_inside_a_tool(file, cli):
    source = """
        import sys, time
        from agent_kit import Agent, Session

        def pay():
            print("paid", flush=True)
            time.sleep(60)

        tools = {"pay": {"function": pay, "description": "", "parameters": {"type": "object"}}}
        Agent("Pay.", tools).run("Pay.", Session(sys.argv[1]))
    """
    with (
        scripted(call("pay")) as model,
        python(source, model.env, cli.workspace, file).start(stdout=subprocess.PIPE) as first,
    ):
        try:
            assert first.stdout.readline().strip() == b"paid"
            before = file.read_bytes()
            assert "in use" in cli.fails(flags=["--session", file], status=2).stderr
            assert file.read_bytes() == before
        finally:
            first.kill()
    run = cli.run(say("I will check."), query="/continue", flags=["--session", file])
    assert "pay {} (started, but did not finish)" in run.stderr
    assert MAY_HAVE_RUN in run.results[0] and "[call]" not in run.stderr


def test_a_session_that_was_cut_anywhere_goes_on_and_denies_no_effect(file, shop):
    sizes = []  # how much had been saved when each order was cancelled

    def cancel_now(order_id):
        return Plan(lambda: sizes.append(file.stat().st_size), "Cancel")

    tools = {"cancel": shop.table["cancel"] | {"function": cancel_now}}
    with talking(cancel(1, 2), say("都取消了。"), tools=tools, approve=approve_all) as talk:
        talk.agent.run("取消两个订单。", Session(file))
    whole = file.read_bytes()
    ends = [index + 1 for index, byte in enumerate(whole) if byte == ord("\n")]
    cuts = [end - missing for end in ends for missing in (0, 1, 7)]  # 7 cuts a character in two

    with talking(*[say("Fine.")] * len(cuts), tools=tools, approve=approve_all) as talk:
        for cut in cuts:
            file.write_bytes(whole[:cut])
            talk.agent.run("What happened?", Session(file))
            for order, size in enumerate(sizes):
                if cut >= size:
                    assert talk.results[order] == "null" or MAY_HAVE_RUN in talk.results[order]
            assert Session(file).messages[:-1] == talk.messages
    assert len(sizes) == 2


def test_a_tool_does_not_run_if_its_start_cannot_be_saved(file, shop, monkeypatch):
    def disk_full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    def approve(plan):
        monkeypatch.setattr(os, "fsync", disk_full)
        return True

    with (
        talking(cancel(1), tools=shop.table, approve=approve) as talk,
        pytest.raises(NoAnswer, match="Cannot save the session"),
    ):
        talk.agent.run("Cancel order 1.", Session(file))
    assert shop.cancelled == []


def test_a_full_context_is_named_with_the_way_out_and_nothing_is_dropped(file):
    full = refusal("This model's maximum context length is 8192 tokens.")
    session = Session(file)
    with talking(say("One."), full, say("Three.")) as talk:
        talk.agent.run("First.", session)
        with pytest.raises(NoAnswer, match="context is full.*/clear.*new Session"):
            talk.agent.run("Second.", session)
        assert len(Session(file).messages) == 3
        session.clear()
        talk.agent.run("Third.", Session(file))
    assert len(talk.messages) == 1 and b"First." in file.read_bytes()


def test_a_server_that_drops_messages_in_silence_earns_a_notice_in_the_result():
    with talking(say("Hm.", usage={"prompt_tokens": 30, "completion_tokens": 1})) as talk:
        [notice] = talk.agent.run("word " * 3000).notices
    assert "dropped old messages" in notice


def test_a_thinking_models_history_is_still_accepted_after_a_failure(file, shop):
    step = calls(tool_call("find", {"order_id": 1}), reasoning_content="Look first.")
    script = [step, refusal("Busy.", 503), say("Fine.", reasoning_content="Hm.")]
    with talking(*script, tools=shop.table) as talk:
        with pytest.raises(NoAnswer):
            talk.agent.run("Go.", Session(file))
        talk.agent.run("And now?", Session(file))
    assert [message.get("reasoning_content") for message in talk.messages[1::2]] == [
        "Look first.",
        "",
    ]


def test_two_objects_for_one_file_see_each_others_questions(file):
    one, other = Session(file), Session(file)
    with talking(say("1"), say("2"), say("3")) as talk:
        for session in (one, other, one):
            talk.agent.run("Count.", session)
    assert [message["content"] for message in talk.messages[1::2]] == ["1", "2"]


def test_a_file_that_only_we_have_changed_is_not_read_again(file, monkeypatch):
    session = Session(file)
    with talking(say("1"), say("2")) as talk:
        talk.agent.run("Count.", session)
        monkeypatch.delattr(SessionFile, "read")
        assert talk.agent.run("Count.", session).text == "2"


# The file


@needs_posix
@pytest.mark.parametrize("exists", [False, True])
def test_only_its_owner_can_read_the_file(tmp_path, exists):
    file = tmp_path / "ana.jsonl"
    if exists:
        file.touch(0o644)
    ask_again(file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "saved",
    [lambda data: data, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") + b"\r\n"],
    ids=["as-written", "by-notepad"],
)
def test_a_session_of_format_version_1_opens(tmp_path, shop, saved):
    file = tmp_path / "ana.jsonl"
    file.write_bytes(saved(STORED.read_bytes()))
    talk = ask_again(file, shop.table)
    questions = [message["content"] for message in talk.messages if message["role"] == "user"]
    assert questions == ["订单 1 里有什么？", "Cancel orders 1, 2 and 3.", "What happened?"]
    found, done, stopped, never = talk.results
    assert json.loads(found) == {"id": 1, "item": "煎饼"} and done == "Cancelled 1."
    assert MAY_HAVE_RUN in stopped and NOT_RUN in never and shop.cancelled == []


@pytest.mark.parametrize(
    "change, words",
    [
        (lambda data: b"My notes", "not a session"),
        (lambda data: b'{"request": {}, "response": {}}\n', "not a session"),
        (lambda data: data.decode().encode("utf-16"), "UTF-8"),
        (lambda data: data.decode().encode("gbk"), "UTF-8"),
        (lambda data: data.replace(b": 1}", b": 2}", 1), "newer kit"),
        (lambda data: data.replace(b'{"question"', b"{question", 1), "Line 2 "),
        (lambda data: data.replace(b'"role": "tool"', b'"role": "user"', 1), "out of place"),
    ],
    ids=["notes", "a-trace", "utf-16", "gbk", "newer", "damaged", "no-result"],
)
def test_a_file_that_cannot_be_used_is_named_and_left_as_it_is(tmp_path, change, words):
    file = tmp_path / "ana.jsonl"
    file.write_bytes(before := change(STORED.read_bytes()))
    with pytest.raises(SessionError, match=words):
        Session(file)
    assert file.read_bytes() == before


def test_the_command_line_goes_on_with_a_session_and_clears_it(cli):
    shutil.copy(STORED, cli.workspace / "ana.jsonl")
    flags, typed = ["--session", "ana.jsonl"], ["继续", "/clear", "Hello."]
    run = cli.run(say("One is cancelled."), say("Hi."), query=None, flags=flags, typed=typed)
    assert 'cancel {"order_id": 2} (started, but did not finish)' in run.stderr
    assert run.requests[0]["messages"][-1]["role"] == "tool"
    assert len(cli.run(say("Again."), flags=flags).messages) == 4


@pytest.mark.parametrize("flags", [["--session", "."], ["--session", "s", "--trace", "s"]])
def test_a_session_needs_a_file_of_its_own(cli, flags):
    cli.fails(flags=flags, status=2)
