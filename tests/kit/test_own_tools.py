"""A reader's own tool, as it would first be written."""

import asyncio
import datetime
import json
import sqlite3

import pytest

from agent_kit import Plan, Session
from agent_tutor.testing import call, calls, say, tool_call
from tests.kit.shop import entry, result_of, talking

ITEM = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
ITEMS = {"type": "object", "properties": {"items": {"type": "array", "items": ITEM}}}


def test_a_tool_takes_a_list_and_returns_a_dict():
    tool = entry(lambda items: {"合计": sum(item["n"] for item in items)}, ITEMS)
    assert result_of(tool, items=[{"n": 1}, {"n": 2.0}]) == '{"合计": 3}'
    assert "items[1].n must be of type integer" in result_of(tool, items=[{"n": 1}, {"n": "2"}])


def test_a_first_parameter_that_the_schema_lacks_gets_the_folder_or_the_context(tmp_path):
    tools = {
        "folder": entry(lambda workspace, n: [workspace.name, n], ITEM),
        "context": entry(lambda context, n: [context.folder.name, n], ITEM),
        "neither": entry(lambda *, customer="ana", n: [customer, n], ITEM),
    }
    step = calls(*(tool_call(name, {"n": 1}) for name in tools))
    with talking(step, say("Done."), tools=tools, folder=tmp_path) as talk:
        talk.agent.run("Go.")
    assert list(map(json.loads, talk.results)) == [[tmp_path.name, 1]] * 2 + [["ana", 1]]


def test_the_model_cannot_set_an_argument_that_the_schema_keeps_from_it():
    tool = entry(lambda items, force=False: force, ITEMS)
    assert "force is not an argument" in result_of(tool, items=[], force=True)


# What a tool returns


def query():
    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    return database.execute("select 7 as id, '饼' as item")


@pytest.mark.parametrize(
    "function, result",
    [
        (lambda: "文字", "文字"),
        (lambda **rest: None, "null"),
        (lambda: datetime.date(2026, 1, 2), '"2026-01-02"'),
        (lambda: query().fetchall(), '[{"id": 7, "item": "饼"}]'),
        (lambda: Plan(lambda: {"好": 1}, "Do it"), '{"好": 1}'),
        (lambda: "half an emoji: \ud83d", "half an emoji: ?"),
    ],
    ids=["text", "none", "date", "rows", "plan", "surrogate"],
)
def test_what_a_tool_returns_is_the_result(function, result):
    assert result_of(entry(function, {"type": "object"})) == result


@pytest.mark.parametrize(
    "value",
    [b"\x89PNG", {"image": bytearray(b"\x89PNG")}, {"a": [object()]}, map(str, [1])],
    ids=["bytes", "bytes-inside", "object", "map"],
)
def test_a_value_with_no_text_of_its_own_is_an_error_that_says_the_tool_ran(value):
    result = result_of(entry(lambda: value))
    assert result.startswith("Error:") and "The tool ran" in result
    assert "0x" not in result and "PNG" not in result


def test_a_cut_result_gives_its_full_size_and_mentions_no_shell():
    result = result_of(entry(lambda: "start" + "饼" * 20_000 + "end"))
    assert result.startswith("start") and result.endswith("end") and len(result.encode()) <= 32_000
    assert "60008 bytes" in result
    assert not any(word in result for word in ["bash", "shell", "grep", "command"])


# Tools written with async def or yield


async def awaits(n):
    await asyncio.sleep(0)
    return {"n": n}


def yields(n):
    yield from range(n)


async def yields_later(n):
    yield n


async def fails(n):
    raise KeyError(n)


async def is_cancelled(n):
    raise asyncio.CancelledError


async def plans(n):
    return Plan(lambda: awaits(n), "Do it")


@pytest.mark.parametrize(
    "function, result",
    [
        (awaits, '{"n": 2}'),
        (yields, "[0, 1]"),
        (yields_later, "[2]"),
        (fails, "Error: KeyError: 2."),
        (is_cancelled, "Error: RuntimeError: The tool"),
        (plans, '{"n": 2}'),
    ],
)
def test_a_tool_whose_body_runs_later_is_run_to_its_end(function, result):
    assert result_of(entry(function, ITEM), n=2).startswith(result)


@pytest.mark.parametrize("parallel", [False, True])
def test_async_calls_share_one_loop_so_that_a_connection_can_stay_open(parallel):
    loops = []

    async def mine():
        loops.append(asyncio.get_running_loop())

    step = calls(tool_call("mine", {}), tool_call("mine", {}))
    with talking(step, say("Done."), tools={"mine": entry(mine, parallel=parallel)}) as talk:
        talk.agent.run("Go.")
    assert loops[0] is loops[1] and not loops[0].is_closed()


def test_from_async_code_an_async_tool_needs_to_thread():
    async def main():
        talk.agent.run("Directly.", session)
        await asyncio.to_thread(talk.agent.run, "In a thread.", session)

    session, script = Session(), [call("mine", n=1), say("Done.")] * 2
    with talking(*script, tools={"mine": entry(awaits, ITEM)}) as talk:
        asyncio.run(main())
    assert "asyncio.to_thread" in talk.results[0] and talk.results[1] == '{"n": 1}'


def test_ctrl_c_cancels_an_async_tool_so_that_it_does_not_finish_during_the_next_call():
    done = []

    def ctrl_c():
        raise KeyboardInterrupt

    async def mine(n):
        if n == 1:
            asyncio.get_running_loop().call_soon(ctrl_c)
        await asyncio.sleep(0.1 * n)
        done.append(n)

    script = [call("mine", n=1), call("mine", n=2), say("Done.")]
    with talking(*script, tools={"mine": entry(mine, ITEM)}) as talk:
        with pytest.raises(KeyboardInterrupt):
            talk.agent.run("First.")
        talk.agent.run("Second.")
    assert done == [2]
