"""A reader's own tool, as it would first be written."""

import itertools
import json
import shutil
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field  # the SDK depends on it

from agent_tutor.host.launch import CHAPTERS
from agent_tutor.host.server import KEY, refusal
from agent_tutor.model.script import call, calls, say, tool_call
from tests.grader.harness import ANSWER
from tests.grader.in_process import importable

pytestmark = pytest.mark.since("ch02")
ITEM = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
ORDER = {"type": "object", "properties": {"items": {"type": "array", "items": ITEM}}}


def add_tool(agent, function, schema, definition=""):
    agent.folder = shutil.copytree(agent.folder, agent.workspace.parent / "mine")
    entry = f'TABLE["mine"] = {{"function": {function}, "description": "", "parameters": {schema}}}'
    source = (agent.folder / "tools.py").read_text("utf-8")
    agent.write("../mine/tools.py", source.replace("\nSHOWN", f"\n{definition}\n{entry}\nSHOWN"))


@pytest.mark.parametrize("first", ["workspace, ", ""])
def test_a_tool_takes_a_list_and_returns_a_dict_without_being_asked_about(agent, first):
    add_tool(agent, f'lambda {first}items: {{"合计": sum(item["n"] for item in items)}}', ORDER)
    good, bad = ([{"n": 1}, {"n": 2.0}, {"n": last}] for last in (3, "3"))
    run = agent.run(
        call("mine", items=good), *[call("mine", items=bad)] * (agent.chapter > "ch02"), say(ANSWER)
    )
    assert run.results[0] == '{"合计": 6}' and "Allow?" not in run.stderr
    assert all("items[2].n must be of type integer" in result for result in run.results[1:])


@pytest.mark.only("ch02", "ch04")
@pytest.mark.parametrize(
    "function, result",
    [
        ("lambda: '文字'", "文字"),
        ("lambda workspace: [workspace.name, None, 1.5]", '["app", null, 1.5]'),
        ("lambda **rest: None", "null"),
        ("lambda: __import__('datetime').date(2026, 1, 2)", '"2026-01-02"'),
    ],
)
def test_whatever_a_tool_without_properties_returns_is_the_result(agent, function, result):
    add_tool(agent, function, {"type": "object"})
    assert agent.tool("mine") == result


DATABASE = """
import sqlite3
db = sqlite3.connect(":memory:")
db.row_factory = sqlite3.Row
found = db.execute("select 7 as id, '饼' as item")"""


@pytest.mark.parametrize(
    "method, result",
    [("fetchone", '{"id": 7, "item": "饼"}'), ("fetchall", '[{"id": 7, "item": "饼"}]')],
)
def test_a_database_row_is_sent_as_a_dict(agent, method, result):
    add_tool(agent, f"lambda: found.{method}()", {}, DATABASE)
    assert agent.tool("mine") == result


@pytest.mark.parametrize("value", ["found", "{'a': [object()]}", "map(str, [1])"])
def test_an_object_with_no_text_of_its_own_is_an_error_that_says_the_tool_ran(agent, value):
    add_tool(agent, f"lambda: {value}", {}, DATABASE)
    result = agent.refuses("mine")
    assert "The tool ran" in result and "a dict" in result and "0x" not in result


@pytest.mark.only("ch04")
def test_a_plan_may_return_any_value_too_and_is_still_asked_about(agent):
    add_tool(agent, "lambda: __import__('approval').Plan(lambda: {'好': 1}, 'Do it')", {})
    run = agent.run(call("mine"), call("mine"), say(ANSWER), typed=["y", "n"])
    assert run.results[0] == '{"好": 1}' and "said no" in run.results[1]


@pytest.mark.only("ch04")
@pytest.mark.parametrize(
    "rule, value",
    [
        ({"type": "string", "format": "date", "required": True}, "y"),
        ({"$ref": "#/$defs/missing"}, 1),
        ({"pattern": r"^\p{Han}+$"}, "汉"),
        ({"minimum": 1, "exclusiveMinimum": True}, 1),
        ({"oneOf": [{"format": "date"}, {"format": "email"}]}, "2026-01-02"),
        ({"patternProperties": {r"\p{L}": {}}, "additionalProperties": False}, {"ab": 1}),
        ({"type": "float"}, 1.5),
        ({"type": "array", "items": [{"type": "string"}]}, [1]),
        ({"type": "array", "prefixItems": [{}], "items": {"type": "string"}}, [1]),
        ({"patternProperties": {"^a": {}}, "additionalProperties": False}, {"ab": 1}),
        ({"type": ["string", "null"]}, None),
        (True, [1]),
    ],
)
def test_a_keyword_that_the_validator_does_not_know_refuses_nothing(agent, rule, value):
    add_tool(agent, "lambda x: [x]", {"properties": {"x": rule}, "required": ["x"]})
    assert json.loads(agent.tool("mine", x=value)) == [value]


@pytest.mark.only("ch04")
def test_the_model_cannot_set_an_argument_that_the_schema_keeps_from_it(agent):
    add_tool(agent, "lambda items, force=False: force", ORDER)
    assert "force is not an argument" in agent.refuses("mine", items=[], force=True)


# Tools written with async def or yield


@pytest.mark.parametrize(
    "definition, result",
    [
        ("async def mine(n):\n    await asyncio.sleep(0)\n    return {'n': n}", '{"n": 2}'),
        ("def mine(n):\n    return asyncio.sleep(0, result='later')", "later"),
        ("def mine(n):\n    yield from range(n)", "[0, 1]"),
        ("async def mine(workspace, n):\n    yield workspace.name\n    yield n", '["app", 2]'),
        ("async def mine(n):\n    raise KeyError(n)", "Error: KeyError: 2."),
        ("async def mine(n):\n    raise asyncio.CancelledError", "Error: RuntimeError: The tool"),
    ],
    ids=["async", "awaitable", "generator", "async-generator", "fails", "cancelled"],
)
def test_a_tool_whose_body_runs_later_is_run_to_its_end(agent, definition, result):
    add_tool(agent, "mine", ITEM, f"import asyncio\n{definition}")
    assert agent.tool("mine", n=2).startswith(result)


def test_async_calls_share_one_loop_so_that_a_connection_can_stay_open(agent):
    definition = """
import asyncio
loops = []
async def mine():
    loops.append(asyncio.get_running_loop())
    return loops[0].is_closed()"""
    add_tool(agent, "mine", {}, definition)
    run = agent.run(calls(tool_call("mine", {}), tool_call("mine", {})), say(ANSWER))
    assert run.results == ["false", "false"]


@pytest.mark.only("ch04")
def test_an_async_tool_may_return_a_plan_whose_work_is_async_too(agent):
    definition = """
from approval import Plan
async def work():
    return "done"
async def mine():
    return Plan(work, "Do it")"""
    add_tool(agent, "mine", {}, definition)
    run = agent.run(call("mine"), call("mine"), say(ANSWER), typed=["y", "n"])
    assert run.results[0] == "done" and "said no" in run.results[1]


@pytest.mark.only("ch03")
def test_ctrl_c_cancels_an_async_tool_so_that_it_does_not_finish_during_the_next_call(agent):
    definition = """
import asyncio
done = []
def ctrl_c():
    raise KeyboardInterrupt
async def mine(n):
    if n == 1:
        asyncio.get_running_loop().call_soon(ctrl_c)
    await asyncio.sleep(0.02 * n)
    done.append(n)
    return done"""
    add_tool(agent, "mine", ITEM, definition)
    script = [call("mine", n=1), call("mine", n=2), say(ANSWER)]
    run = agent.run(*script, query=None, typed=["first", "second"])
    assert run.results == ["[2]"]
    assert 'mine {"n": 1} (started, but did not finish)' in run.stderr


def test_an_own_tool_is_listed_when_its_question_is_dropped(agent):
    add_tool(agent, "lambda n: 'Refunded.'", ITEM)
    both = calls(tool_call("mine", {"n": 5}), tool_call("mine", {"n": "six"}))
    notice = agent.fails(both, refusal("No.")).stderr.partition("already carried out")[2]
    assert 'mine {"n": 5}' in notice and "six" not in notice


@pytest.mark.only("ch04")
def test_a_key_that_an_own_tool_returned_cannot_be_written_as_its_mask(agent):
    add_tool(agent, f"lambda: 'KEY={KEY}'", {})
    copy = call("write_file", path="a.txt", content="KEY=***")
    run = agent.run(call("mine"), copy, say(ANSWER), flags=["--yes"])
    assert "[Masked:" in run.results[0] and run.results[1].startswith("Error:")


# Schemas from Pydantic


class Card(BaseModel):
    kind: Literal["card"]
    last_digits: str = Field(pattern=r"^\d{4}$")


class Cash(BaseModel):
    kind: Literal["cash"]


class Refund(BaseModel):
    amount: float = Field(gt=0, lt=1000, multiple_of=0.01)
    to: Card | Cash = Field(discriminator="kind")
    reason: Annotated[str, Field(min_length=2, max_length=5)] | None = None
    tags: set[str] = Field(set(), min_length=1, max_length=2)
    shelf: tuple[str, int] = ("a", 1)
    counts: dict[str, int] = Field({}, max_length=1)


class Tree(BaseModel):
    size: int = Field(gt=0)
    children: list["Tree"] = []


REFUND = {"amount": 19.99, "to": {"kind": "card", "last_digits": "1234"}}


@pytest.mark.only("ch02")
@pytest.mark.parametrize(
    "change, problem",
    [
        ({"amount": -500}, "amount must be greater than 0"),
        ({"amount": 0}, "amount must be greater than 0"),
        ({"amount": 1000}, "amount must be less than 1000"),
        ({"amount": 0.001}, "amount must be a multiple of 0.01"),
        ({"to": {"kind": "card", "last_digits": "12"}}, "to.last_digits must be text that matches"),
        ({"to": {"kind": "gold"}}, 'to.kind must be "cash"'),
        ({"reason": "坏"}, "reason must be at least 2 characters long, or reason must be of type"),
        ({"reason": "too long"}, "reason must be at most 5 characters"),
        ({"tags": []}, "tags must be at least 1 items"),
        ({"tags": ["a", "b", "c"]}, "tags must be at most 2 items"),
        ({"tags": ["a", "a"]}, "tags must be a list with no item repeated"),
        ({"shelf": ["a", "b"]}, "shelf[1] must be of type integer"),
        ({"counts": {"a": 1, "b": 2}}, "counts must be at most 1 fields"),
    ],
)
def test_what_a_pydantic_schema_forbids_is_refused(agent, change, problem):
    add_tool(agent, "lambda **arguments: 'Refunded.'", Refund.model_json_schema())
    assert problem in agent.refuses("mine", **REFUND | change)


def test_what_a_pydantic_schema_allows_runs_with_no_notice(agent):
    add_tool(agent, "lambda **arguments: 'Refunded.'", Refund.model_json_schema())
    run = agent.run(call("mine", **REFUND, reason=None, shelf=["b", 2.0]), say(ANSWER))
    assert run.results == ["Refunded."] and "[notice]" not in run.stderr


@pytest.mark.only("ch03")
def test_a_recursive_model_whose_arguments_are_behind_a_ref(agent):
    add_tool(agent, "lambda size, children=(): size", Tree.model_json_schema())
    bad = call("mine", size=1, children=[{"size": 1, "children": [{"size": 0}]}])
    run = agent.run(call("mine", size=3), bad, call("mine", size=1, force=True), say(ANSWER))
    assert run.results[0] == "3"
    assert "children[0].children[0].size must be greater than 0" in run.results[1]
    assert "force is not an argument" in run.results[2]


def test_keywords_that_are_not_checked_are_named_before_the_first_request(agent):
    schema = {
        "properties": {
            "not": {"title": "An argument, not a keyword", "default": {"if": 1}},
            "day": {"anyOf": [{"$ref": "#/$defs/Day"}, {"$ref": "other.json"}]},
            "n": {"minimun": 1},
        },
        "$defs": {"Day": {"type": "string", "format": "date"}},
    }
    add_tool(agent, "lambda **arguments: 'ok'", schema)
    start = agent.run(say(ANSWER)).stderr.partition("[send]")[0]
    assert "of mine, these keywords are not checked: $ref, format, minimun." in start
    assert start.count("[notice]") == 1


def test_the_validator_agrees_with_jsonschema_on_each_keyword_and_on_pairs_of_them():
    jsonschema = pytest.importorskip("jsonschema", reason="needs the dev extra")
    with importable(CHAPTERS["ch04"]):
        from schema import problems
    simple = [True, False, {"const": 1}, {"const": None}, {"type": "integer"}, {"multipleOf": 2}]
    simple += [{"exclusiveMinimum": 1}, {"exclusiveMaximum": 2}, {"pattern": "^a"}]
    simple += [{"minLength": 2}, {"maxLength": 1}, {"minItems": 2}, {"maxItems": 1}]
    simple += [{"uniqueItems": True}, {"minProperties": 2}, {"maxProperties": 1}]
    rules = list(simple)
    for a, b in itertools.product(simple, repeat=2):
        rules += [{keyword: [a, b]} for keyword in ("anyOf", "oneOf", "allOf")]
        rules.append({"prefixItems": [a], "items": b})
        rules.append({"patternProperties": {"^a": a}, "additionalProperties": b})
        rules.append({"$ref": "#/$defs/A", "$defs": {"A": a}, "properties": {"a": b}})
    values = [None, True, 1, 2, 1.5, "a", "ba", [1], [1, 1], [1, True], {"a": 1}, {"a": 2, "b": 1}]
    for rule, value in itertools.product(rules, values):
        valid = jsonschema.Draft202012Validator(rule).is_valid(value)
        assert valid == (not list(problems(value, rule, "x"))), (rule, value)
