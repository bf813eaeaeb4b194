"""The keys of a table's entry: strict, timeout, parallel, read_only, and mistakes in them."""

import contextvars
import sqlite3
import threading

import pytest

from agent_kit import Agent, BadTable, NoAnswer, Plan, takes
from agent_tutor.testing import call, calls, refusal, say, scripted, tool_call
from tests.kit.shop import ORDER, approve_all, entry, python, result_of, talking


def test_strict_is_sent_and_our_own_keys_are_not():
    tools = {
        "strict": entry(print, ORDER, strict=True, timeout=5, parallel=True, read_only=True),
        "plain": entry(print, ORDER),
    }
    with talking(say("Hi."), tools=tools, provider=None) as talk:
        talk.agent.run("Go.")
    shared = {"description": "A tool.", "parameters": ORDER}
    assert [tool["function"] for tool in talk.model.requests[0]["tools"]] == [
        {"name": "strict", **shared, "strict": True},
        {"name": "plain", **shared},
    ]


@pytest.mark.parametrize(
    "name, tool, words",
    [
        ("mine", entry(print, timout=5), "unknown key 'timout'"),
        ("mine", {"function": print, "parameters": ORDER}, "no 'description'"),
        ("mine", print, "must be a dict"),
        ("mine", entry("what it returned"), "without ()"),
        ("mine", entry(print, strict="yes"), "True or False"),
        ("mine", entry(print, timeout=0), "seconds"),
        ("mine", entry(print, timeout=True), "seconds"),
        ("mine", entry(print, takes({"city": str})), "a schema"),
        ("mine", entry(print, takes({"city": "string"})), "a schema"),
        ("mine", entry(print, ["city"]), "a schema"),
        *[(name, entry(print), "providers refuse") for name in ["a.b", "查询", "", "a" * 65]],
    ],
)
def test_a_mistake_in_the_table_is_an_error_at_the_start(name, tool, words):
    with pytest.raises(BadTable) as error:
        Agent("", {name: tool})
    assert repr(name) in str(error.value) and words in str(error.value)


def test_the_longest_name_that_providers_take_is_taken():
    name = "Get-order_2".ljust(64, "x")
    with talking(call(name), say("Done."), tools={name: entry(lambda: "ran")}) as talk:
        talk.agent.run("Go.")
    assert talk.results == ["ran"]


# Threads


def test_by_default_a_tool_runs_in_the_callers_thread_so_that_sqlite_works():
    database = sqlite3.connect(":memory:")
    assert result_of(entry(lambda: database.execute("select 7").fetchone())) == "[7]"
    database.close()


def test_a_tool_in_a_thread_sees_its_callers_context_variables():
    user = contextvars.ContextVar("user")
    user.set("ana")
    assert result_of(entry(lambda: user.get(), timeout=30)) == "ana"


@pytest.mark.parametrize("planned", [False, True])
def test_a_tool_that_timed_out_may_still_be_running(planned):
    release = threading.Event()
    function = (lambda: Plan(release.wait, "Wait")) if planned else (lambda: release.wait())
    tools = {"slow": entry(function, timeout=0.2)}
    with (
        talking(call("slow"), refusal("No."), tools=tools, approve=approve_all) as talk,
        pytest.raises(NoAnswer) as failure,
    ):
        talk.agent.run("Go.")
    release.set()
    assert talk.results[0].startswith("Error: The tool timed out after 0.2 s, and may still be")
    assert failure.value.done == ["slow {} (started, but did not finish)"]


def test_tools_that_timed_out_do_not_keep_the_program_from_ending(tmp_path):
    source = """
        import asyncio, time
        from agent_kit import run_cli, takes

        slow = {"description": "", "parameters": takes({}), "timeout": 0.05, "parallel": True}
        run_cli("Wait.", {
            "plain": slow | {"function": lambda: time.sleep(600)},
            "awaited": slow | {"function": lambda: asyncio.sleep(600)},
            "in_a_thread": slow | {"function": lambda: asyncio.to_thread(time.sleep, 600)},
        })
    """
    three = calls(*(tool_call(name, {}) for name in ["plain", "awaited", "in_a_thread"]))
    with scripted(three, say("Slow.")) as model:
        done = python(source, model.env, tmp_path, "-q", "Go.").run(capture=True, timeout=120)
    assert (done.returncode, done.stdout.strip()) == (0, b"Slow."), done.stderr
    assert done.stderr.count(b"timed out") == 3 and b"Traceback" not in done.stderr


def test_parallel_calls_overlap_and_their_results_keep_the_order_of_the_calls():
    finished = [threading.Event() for _ in range(4)]
    finished[3].set()

    def after_the_next(order_id):
        assert finished[order_id + 1].wait(30)
        finished[order_id].set()
        return order_id

    three = calls(*(tool_call("mine", {"order_id": number}) for number in range(3)))
    tools = {"mine": entry(after_the_next, ORDER, parallel=True)}
    with talking(three, say("Done."), tools=tools) as talk:
        talk.agent.run("Go.")
    assert talk.results == ["0", "1", "2"]


def test_an_ordinary_call_waits_for_those_before_it_and_holds_back_those_after_it():
    log = []

    def read():
        threading.Event().wait(0.02)
        log.append("read")

    tools = {"read": entry(read, parallel=True), "write": entry(lambda: log.append("write"))}
    step = calls(*(tool_call(name, {}) for name in ["read", "read", "write", "read"]))
    with talking(step, say("Done."), tools=tools) as talk:
        talk.agent.run("Go.")
    assert log == ["read", "read", "write", "read"]


def test_parallel_plans_are_asked_about_one_by_one_in_the_callers_thread(shop):
    asked = []

    def approve(plan):
        asked.append((plan.preview, threading.current_thread()))
        return plan.preview.endswith("2")

    tools = {"cancel": shop.table["cancel"] | {"parallel": True}}
    step = calls(*(tool_call("cancel", {"order_id": order}) for order in (1, 2)))
    with talking(step, say("Done."), tools=tools, approve=approve) as talk:
        talk.agent.run("Go.")
    assert asked == [(f"Cancel order {order}", threading.current_thread()) for order in (1, 2)]
    assert shop.cancelled == [2]
