"""The kit as a library: one Agent, many users, and nothing that it does unasked."""

import asyncio
import dataclasses
import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pydantic
import pytest

from agent_kit import Agent, BadSettings, NoAnswer, NotAllowed, Session, SessionError
from agent_tutor.testing import call, calls, refusal, say, tool_call
from tests.kit.shop import approve_all, entry, python, result_of, talking


def test_a_question_gets_its_answer_and_nothing_is_printed(shop, capfd):
    script = [call("find", order_id=1), say("A pancake.")]
    with talking(*script, tools=shop.table, on_event=None) as talk:
        assert talk.agent.run("What is in order 1?").text == "A pancake."
    assert talk.results == ['{"id": 1, "item": "煎饼"}']
    assert capfd.readouterr() == ("", "")


def test_importing_changes_nothing_and_loads_neither_the_sdk_nor_the_coding_tools(tmp_path):
    source = """
        import os, signal, sys, threading

        def state():
            handlers = [signal.getsignal(number) for number in signal.valid_signals()]
            streams = [(s, s.encoding, s.errors) for s in (sys.stdin, sys.stdout, sys.stderr)]
            return handlers, streams, dict(os.environ), os.getcwd(), threading.active_count()

        before = state()
        from agent_kit import Agent, run_cli
        assert not {"openai", "readline", "agent_kit.coding"} & set(sys.modules)
        from agent_kit import CODING_TOOLS
        assert state() == before
    """
    (tmp_path / ".env").write_text("OPENAI_MODEL=not-loaded")
    done = python(source, dict(os.environ), tmp_path).run(capture=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert [path.name for path in tmp_path.iterdir()] == [".env"]


def test_the_tokens_of_all_steps_are_added_up(shop):
    openai = {"prompt_tokens": 100, "completion_tokens": 7}
    openai["prompt_tokens_details"] = {"cached_tokens": 64}
    deepseek = {"prompt_tokens": 130, "completion_tokens": 5, "prompt_cache_hit_tokens": 96}
    script = [calls(tool_call("find", {"order_id": 1}), usage=openai), say("Yes.", usage=deepseek)]
    script.append(say("No.", usage={"prompt_tokens": 150, "completion_tokens": 2}))
    session = Session()
    with talking(*script, tools=shop.table) as talk:
        first, second = talk.agent.run("One?", session), talk.agent.run("Two?", session)
    assert (first.tokens_in, first.tokens_out, first.tokens_cached) == (230, 12, 160)
    assert (second.tokens_in, second.tokens_out, second.tokens_cached) == (150, 2, 0)


def test_without_a_session_each_question_starts_afresh():
    with talking(say("One."), say("Two.")) as talk:
        talk.agent.run("First.")
        talk.agent.run("Second.")
    assert talk.messages == [{"role": "user", "content": "Second."}]
    assert "tools" not in talk.model.requests[0]


# Approval


def in_own_words(plan):
    raise NotAllowed("Ask the manager.")


@pytest.mark.parametrize(
    "options, words",
    [
        ({}, "nobody is there"),
        ({"approve": lambda plan: False}, "said no"),
        ({"approve": lambda plan: "no"}, "said no"),
        ({"approve": lambda plan: None}, "said no"),
        ({"approve": in_own_words}, "Ask the manager."),
        ({"approve": lambda plan: 1 / 0}, "ZeroDivisionError"),
    ],
    ids=["default", "false", "text", "none", "own-words", "bug"],
)
def test_only_true_approves(shop, options, words):
    with talking(call("cancel", order_id=1), say("No."), tools=shop.table, **options) as talk:
        talk.agent.run("Cancel order 1.")
    assert shop.cancelled == [] and words in talk.results[0]


def test_approve_sees_the_preview_before_anything_changes(shop):
    seen = []

    def approve(plan):
        seen.append((plan.preview, list(shop.cancelled)))
        return True

    with talking(call("cancel", order_id=1), say("OK."), tools=shop.table, approve=approve) as talk:
        talk.agent.run("Cancel order 1.")
    assert seen == [("Cancel order 1", [])] and shop.cancelled == [1]


# No answer


def test_no_answer_lists_the_changes_and_neither_reads_nor_refusals(shop):
    script = [call("find", order_id=1), call("cancel", order_id=2), call("cancel", order_id="x")]
    with (
        talking(*script, refusal("Busy.", 503), tools=shop.table, approve=approve_all) as talk,
        pytest.raises(NoAnswer, match="Busy.") as failure,
    ):
        talk.agent.run("Cancel order 2.")
    assert failure.value.done == ['cancel {"order_id": 2}']
    assert 'cancel {"order_id": 2}' in str(failure.value)


def test_resume_goes_on_after_the_step_limit_and_repeats_nothing(shop):
    session, script = Session(), [call("cancel", order_id=1), say("Cancelled.")]
    with talking(*script, tools=shop.table, approve=approve_all, max_steps=1) as talk:
        with pytest.raises(NoAnswer, match="limit of 1 steps"):
            talk.agent.run("Cancel order 1.", session)
        assert talk.agent.resume(session).text == "Cancelled."
        with pytest.raises(NoAnswer, match="nothing to continue"):
            talk.agent.resume(session)
    assert shop.cancelled == [1]


def test_bad_arguments_are_refused_before_any_request(tmp_path):
    with talking() as talk:
        for options in [{"max_steps": 0}, {"folder": tmp_path / "no"}, {"trace": tmp_path}]:
            with pytest.raises(BadSettings):
                Agent("", model=talk.agent.model, **options)
        for question in ["", " \n", None]:
            with pytest.raises(ValueError, match="question"):
                talk.agent.run(question)


# Many users


def test_threads_share_one_agent_and_one_trace_and_nothing_else(tmp_path):
    names = [f"user{number}" for number in range(6)]
    all_inside = threading.Barrier(len(names), timeout=30)

    def whoami(context):
        all_inside.wait()
        return context.memory["user"]

    def step(request):
        last = request["messages"][-1]
        return say(f"You are {last['content']}.") if last["role"] == "tool" else call("whoami")

    def ask(name):
        session = Session(tmp_path / name)
        session.memory["user"] = name
        return talk.agent.run(f"I am {name}.", session).text

    trace, tools = tmp_path / "trace", {"whoami": entry(whoami)}
    with (
        talking(*[step] * 2 * len(names), tools=tools, trace=trace) as talk,
        ThreadPoolExecutor(len(names)) as threads,
    ):
        assert list(threads.map(ask, names)) == [f"You are {name}." for name in names]

    for name in names:
        saved = (tmp_path / name).read_text("utf-8")
        assert [other for other in names if other in saved] == [name]
    results = [event for event in talk.events if event.kind == "result"]
    assert sorted((event.session, event.text) for event in results) == [(n, n) for n in names]
    lines = [json.loads(line) for line in trace.read_text("utf-8").splitlines()]
    assert sorted(line["session"] for line in lines) == sorted(names * 2)


@pytest.mark.parametrize("same_object", [True, False])
def test_a_second_question_on_a_busy_session_is_refused(tmp_path, same_object):
    session = Session(tmp_path / "ana")

    def interfere():
        second = session if same_object else Session(tmp_path / "ana")
        with ThreadPoolExecutor() as threads:
            return repr(threads.submit(talk.agent.run, "Me too.", second).exception())

    with talking(call("mine"), say("Done."), tools={"mine": entry(interfere)}) as talk:
        talk.agent.run("Go.", session)
    assert talk.results[0].startswith(SessionError.__name__) and "in use" in talk.results[0]
    assert b"Me too." not in (tmp_path / "ana").read_bytes()


# Finding a failure


@pytest.mark.parametrize("options", [{}, {"timeout": 30}], ids=["here", "in-a-thread"])
def test_a_bug_in_a_tool_reaches_on_event_with_its_traceback(options):
    def buggy():
        return {}["price"]

    with talking(call("mine"), say("Sorry."), tools={"mine": entry(buggy, **options)}) as talk:
        talk.agent.run("Go.")
    [bug] = [event for event in talk.events if event.kind == "bug"]
    assert 'return {}["price"]' in bug.text and isinstance(bug.data, KeyError)
    assert talk.results[0].startswith("Error: KeyError: 'price'")
    assert "Traceback" not in talk.results[0]


def test_the_events_of_a_question_in_which_a_refusal_is_no_bug(shop):
    script = [calls(tool_call("find", {"order_id": 404}), content="Let me look."), say("No.")]
    with talking(*script, tools=shop.table) as talk:
        talk.agent.run("Go.")
    kinds = [event.kind for event in talk.events]
    assert kinds == ["send", "reply", "text", "call", "result", "send", "reply"]
    assert str(talk.events[4]) == "[result] Error: NotApplicable: There is no order 404."


def test_print_is_safe_as_on_event(capsys):
    script = [call("mine"), calls(tool_call("mine", '"\ud83d')), say("Done.")]
    with talking(*script, tools={"mine": entry(lambda: "\x1b[8m")}, on_event=print) as talk:
        talk.agent.run("Go.")
    printed = capsys.readouterr().out
    assert "[result] \\x1b[8m\n" in printed and '[call] mine "\\ud83d\n' in printed


def test_a_trace_has_the_time_the_session_and_how_long_each_tool_took(tmp_path):
    tools = {"mine": entry(lambda: threading.Event().wait(0.03))}
    script = [calls(tool_call("mine", {}, id="abcdefghi")), refusal("No.", 400)]
    with talking(*script, tools=tools, trace=tmp_path / "t") as talk, pytest.raises(NoAnswer):
        talk.agent.run("Go.", Session(tmp_path / "ana.jsonl"))
    first, second = map(json.loads, (tmp_path / "t").read_text("utf-8").splitlines())
    assert set(first) == {"request", "response", "seconds", "time", "session", "tool_seconds"}
    assert [first["request"], second["request"]] == talk.model.requests
    assert datetime.fromisoformat(first["time"]).tzinfo and first["session"] == "ana.jsonl"
    assert first["tool_seconds"] == {} and second["tool_seconds"]["abcdefghi"] >= 0.01
    assert second["status"] == 400


def test_an_async_approve_is_refused_at_the_start():
    async def approve(plan):
        return True

    with pytest.raises(BadSettings, match="async def"):
        Agent("You help a shop.", approve=approve)


def test_an_async_tool_gets_the_result_or_the_error_of_its_thread():
    assert result_of(entry(lambda: asyncio.to_thread(int, "12"))) == "12"
    assert result_of(entry(lambda: asyncio.to_thread(int, "x"))).startswith("Error: ValueError")


@pytest.mark.parametrize(
    "kind",
    [
        dataclasses.make_dataclass("Order", ["item"]),
        pydantic.create_model("Order", item=(object, ...)),
    ],
)
def test_a_dataclass_or_a_pydantic_model_is_sent_as_json_and_bytes_in_it_are_an_error(kind):
    assert result_of(entry(lambda: kind(item="煎饼"))) == '{"item": "煎饼"}'
    assert "type bytes" in result_of(entry(lambda: kind(item=b"PNG")))
