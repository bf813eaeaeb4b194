"""The scripted model refuses what real providers refuse, and says why."""

import http.client
import json

import pytest

from agent_tutor.host.server import serving
from agent_tutor.model.script import (
    ScriptedModel,
    call,
    calls,
    hear,
    refusal,
    reply,
    say,
    tool_call,
)

USER = {"role": "user", "content": "Hi"}
CALL = tool_call("f", {}, id="abc", extra_content={"signature": "s"})
ASSISTANT = {"role": "assistant", "tool_calls": [CALL], "reasoning_content": ""}
RESULT = {"role": "tool", "tool_call_id": "abc", "content": "ok"}


def problems(*messages, **options):
    model = ScriptedModel([calls(CALL, reasoning_content=""), hear("ok"), say("Done.")])
    model.respond({"model": "m", "messages": [USER]})
    response = model.respond({"model": "m", "messages": [USER, *messages], **options})
    assert response.status == (400 if model.problems() else 200)
    return " ".join(model.problems())


def with_call(**fields):
    return ASSISTANT | {"tool_calls": [CALL | fields]}


def test_a_correct_history_is_accepted():
    assert problems(ASSISTANT, RESULT) == problems(ASSISTANT | {"content": None}, RESULT) == ""


@pytest.mark.parametrize(
    "messages, objection",
    [
        ([ASSISTANT], "request 2 has no result for call abc"),
        ([ASSISTANT, USER], "no result for call abc"),
        ([RESULT], "no assistant message before it"),
        ([ASSISTANT, RESULT, RESULT], "no assistant message before it"),
        ([ASSISTANT, RESULT | {"tool_call_id": "x"}], "the call's id is abc"),
        ([ASSISTANT, RESULT, USER], "straight after a tool result"),
        ([{"role": "assistant", "tool_calls": [CALL]}, RESULT], "reasoning_content"),
        ([with_call(extra_content={}), RESULT], "signature"),
        ([ASSISTANT | {"annotations": None}, RESULT], 'null field "annotations"'),
        ([with_call(index=None), RESULT], 'null field "index"'),
        ([with_call(function={"name": "f", "arguments": "[]"}), RESULT], "JSON object"),
        ([with_call(function={"name": "f", "arguments": {}}), RESULT], "JSON object"),
        ([with_call(function={"name": "f", "arguments": '{"a": NaN}'}), RESULT], "JSON object"),
        ([ASSISTANT | {"tool_calls": [CALL, CALL]}, RESULT, RESULT], "repeated"),
        ([ASSISTANT | {"tool_calls": [], "content": "x"}], "empty tool_calls"),
        ([{"role": "assistant", "content": ""}], "neither text nor calls"),
        ([ASSISTANT, RESULT | {"content": {"a": 1}}], "content is not text"),
        ([{"role": "robot"}], "role"),
        ([ASSISTANT, RESULT | {"content": "other"}], "should bring 'ok'"),
    ],
)
def test_a_faulty_history_is_refused(messages, objection):
    assert objection in problems(*messages)
    assert "should bring" in objection or problems(*messages).endswith("refuses this)")


@pytest.mark.parametrize("name, value", [("tools", None), ("tools", []), ("stream", True)])
def test_a_faulty_option_is_refused(name, value):
    assert name in problems(ASSISTANT, RESULT, **{name: value})


def test_unused_replies_and_extra_requests_are_problems():
    model = ScriptedModel([say("Once.")])
    assert "request 1 never came" in model.problems()[0]
    for _ in range(2):
        model.respond({"model": "m", "messages": [USER]})
    assert "request 2 is one too many" in model.problems()[0]


@pytest.mark.parametrize(
    "rest, expected",
    [
        ([hear("Booked"), say("ok")], "The next request should have contained 'Booked'."),
        ([say("ok")], "The next reply would have been the answer 'ok'."),
        ([call("book")], "The next reply would have been a call to book."),
    ],
)
def test_a_request_that_never_came_says_where_the_script_stopped(rest, expected):
    model = ScriptedModel([refusal("Busy", 503), *rest])
    model.respond({"model": "m", "messages": [USER]})
    assert model.problems()[0].endswith(f"The last reply was the error 'Busy'. {expected}")


def test_a_hear_that_no_request_reached_is_a_problem():
    model = ScriptedModel([say("k"), hear("never said")])
    model.respond({"model": "m", "messages": [USER]})
    assert model.problems() == ["request 2 never came, so the model did not hear 'never said'"]


def test_the_server_takes_a_chunked_request():
    body = json.dumps({"model": "m", "messages": [USER]}).encode()
    headers = {"Content-Type": "application/json"}
    with serving(ScriptedModel([say("Hello")]).respond) as server:
        connection = http.client.HTTPConnection(*server.server_address)
        connection.request("POST", "/v1/chat/completions", iter([body[:9], body[9:]]), headers)
        assert json.load(connection.getresponse())["choices"][0]["message"]["content"] == "Hello"


@pytest.mark.parametrize("same_ids", [False, True])
def test_after_a_history_shrinks_each_message_is_still_held_to_its_own_reply(same_ids):
    def step(n):
        id = "same" if same_ids else f"id{n}"
        message = {
            "role": "assistant",
            "tool_calls": [CALL | {"id": id}],
            "reasoning_content": f"{n}",
        }
        return [message, RESULT | {"tool_call_id": id}]

    def after_two_steps(*history):
        model = ScriptedModel([reply(step(1)[0]), reply(step(2)[0]), say("Done.")])
        for messages in ([], step(1), history):
            model.respond({"model": "m", "messages": [USER, *messages]})
        return " ".join(model.problems())

    [second, result], summary = step(2), {"role": "assistant", "content": "A summary."}
    assert after_two_steps(second, result) == after_two_steps(summary, USER, second, result) == ""
    for changed in ("x", "1") if not same_ids else ("x",):
        assert "DeepSeek" in after_two_steps(second | {"reasoning_content": changed}, result)
    assert "reasoning_content" in after_two_steps(
        *step(1), second | {"reasoning_content": "1"}, result
    )
