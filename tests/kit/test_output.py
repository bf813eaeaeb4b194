"""output=SCHEMA: result.data has the schema's shape, or there is no answer."""

import json

import pytest

from agent_kit import BadTable, NoAnswer, Session, takes
from agent_tutor.testing import call, calls, hear, say, tool_call
from tests.kit.shop import entry, talking

SCHEMA = takes({"item": {"type": "string"}, "count": {"type": "integer", "minimum": 1}})
DATA = {"item": "煎饼", "count": 3}
GOOD = call("final_answer", **DATA)
WRONG = call("final_answer", item="煎饼", count="three")


@pytest.mark.parametrize("stream", [False, True])
def test_the_answer_is_data_and_the_request_asks_for_nothing_special(shop, stream):
    with talking(call("find", order_id=1), GOOD, tools=shop.table, stream=stream) as talk:
        result = talk.agent.run("What is in order 1?", output=SCHEMA)
    assert result.data == DATA == json.loads(result.text)
    request = talk.model.requests[0]
    assert request["tools"][-1]["function"]["parameters"] == SCHEMA
    assert not {"tool_choice", "response_format"} & set(request)


@pytest.mark.parametrize(
    "first, advice",
    [
        (WRONG, "count must be of type integer"),
        (say('{"item": "x", "count": 1}'), "calling final_answer"),
        (
            calls(tool_call("final_answer", {"item": "x", "count": 1}), finish_reason="length"),
            "cut short",
        ),
        (
            calls(
                tool_call("final_answer", {"item": "a guess", "count": 1}),
                tool_call("find", {"order_id": 1}),
            ),
            "Read the other results first",
        ),
    ],
    ids=["wrong-shape", "plain-text", "cut", "before-looking"],
)
def test_an_answer_that_cannot_be_taken_earns_another_try(shop, first, advice):
    with talking(first, hear(advice), GOOD, tools=shop.table) as talk:
        assert talk.agent.run("Go.", output=SCHEMA).data == DATA


@pytest.mark.parametrize(
    "script, words",
    [
        ([WRONG, say("Three."), WRONG], "After 3 tries"),
        ([say(None, refusal="I will not.")], "I will not."),
        ([say('{"item": "x", "count": 1', finish_reason="length")], "cut this reply short"),
    ],
    ids=["tries", "refusal", "cut"],
)
def test_without_a_valid_answer_there_is_none_and_the_session_goes_on(script, words):
    session = Session()
    with talking(*script, say("Hi.")) as talk:
        with pytest.raises(NoAnswer, match=words):
            talk.agent.run("Go.", session, output=SCHEMA)
        assert talk.agent.run("Hello.", session).data is None


def test_ordinary_calls_are_no_tries(shop):
    with talking(*[call("find", order_id=1)] * 4, GOOD, tools=shop.table) as talk:
        assert talk.agent.run("Go.", output=SCHEMA).data == DATA


def test_the_next_question_is_an_ordinary_one(shop):
    session = Session()
    with talking(GOOD, say("You are welcome."), tools=shop.table) as talk:
        talk.agent.run("Go.", session, output=SCHEMA)
        assert not session.unfinished
        assert talk.agent.run("Thanks.", session).text == "You are welcome."
    assert len(talk.model.requests[-1]["tools"]) == len(shop.table)


@pytest.mark.parametrize(
    "tools, schema",
    [({}, {"type": "array"}), ({}, dict), ({"final_answer": entry(print)}, SCHEMA)],
    ids=["not-an-object", "a-class", "name-taken"],
)
def test_an_output_that_cannot_work_is_refused_before_the_question_is_saved(tools, schema):
    session = Session()
    with talking(tools=tools) as talk, pytest.raises(BadTable, match="output="):
        talk.agent.run("Go.", session, output=schema)
    assert session.messages == []
