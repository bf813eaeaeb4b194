"""The scripted model follows its script, and says where a conversation left it."""

import http.client
import json

import pytest

from agent_tutor.host.server import serving
from agent_tutor.model.script import (
    ScriptedModel,
    call,
    hear,
    refusal,
    reply,
    say,
    tool_call,
)

USER = {"role": "user", "content": "Hi"}
CALL = tool_call("f", {}, id="abc", extra_content={"signature": "s"})
RESULT = {"role": "tool", "tool_call_id": "abc", "content": "ok"}


def test_a_mismatch_is_not_said_to_be_a_providers_refusal():
    model = ScriptedModel([hear("ok"), say("Done.")])
    response = model.respond({"model": "m", "messages": [USER]})
    assert response.body["error"]["code"] == "script_mismatch"
    assert "should bring 'ok', but brings 'Hi'" in response.mismatch
    assert "not a provider's refusal" in response.mismatch


def test_each_message_of_a_history_is_kept_once():
    model, messages = ScriptedModel([say("One."), say("Two.")]), [USER]
    for _ in "12":
        response = model.respond(json.loads(json.dumps({"model": "m", "messages": messages})))
        messages = [*messages, response.body["choices"][0]["message"], USER]
    first, second = model.requests
    assert first["messages"] == [USER] and second["messages"] == messages[:3]
    assert first["messages"][0] is second["messages"][0]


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
        model = ScriptedModel([reply(step(1)[0]), reply(step(2)[0]), say("Done.")], provider="kimi")
        for messages in ([], step(1), history):
            model.respond({"model": "m", "messages": [USER, *messages]})
        return " ".join(model.problems())

    [second, result], summary = step(2), {"role": "assistant", "content": "A summary."}
    assert after_two_steps(second, result) == after_two_steps(summary, USER, second, result) == ""
    for changed in ["x"] if same_ids else ["x", "1"]:  # with the same id, it may be either reply
        assert "Kimi" in after_two_steps(second | {"reasoning_content": changed}, result)
        assert "Kimi" in after_two_steps(*step(1), second | {"reasoning_content": changed}, result)
