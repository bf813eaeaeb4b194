"""A reader's own tool, as it would first be written."""

import json
import shutil

import pytest

from agent_tutor.script import call, say
from tests.harness import ANSWER

pytestmark = pytest.mark.since("ch02")
ITEM = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
ORDER = {"type": "object", "properties": {"items": {"type": "array", "items": ITEM}}}


def add_tool(agent, function, schema):
    agent.folder = shutil.copytree(agent.folder, agent.workspace.parent / "mine")
    entry = f'TABLE["mine"] = {{"function": {function}, "description": "", "parameters": {schema}}}'
    source = (agent.folder / "tools.py").read_text("utf-8")
    agent.write("../mine/tools.py", source.replace("\nSHOWN", f"\n{entry}\nSHOWN"))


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


@pytest.mark.only("ch04")
def test_a_plan_may_return_any_value_too_and_is_still_asked_about(agent):
    add_tool(agent, "lambda: __import__('approval').Plan(lambda: {'好': 1}, 'Do it')", {})
    run = agent.run(call("mine"), call("mine"), say(ANSWER), typed=["y", "n"])
    assert run.results[0] == '{"好": 1}' and "said no" in run.results[1]


@pytest.mark.only("ch04")
@pytest.mark.parametrize(
    "rule, value",
    [
        ({"type": "string", "format": "date", "pattern": "^x", "required": True}, "y"),
        ({"anyOf": [{"type": "string"}], "$ref": "#/$defs/a"}, 1),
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
