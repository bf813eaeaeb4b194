"""Each body and each event that the scripted model sends is valid by the SDKs' own types."""

import json

import pytest
from openai.types import ErrorObject, chat, responses
from pydantic import TypeAdapter

from agent_tutor.model import formats
from agent_tutor.model.response import bytes_of
from agent_tutor.model.script import ScriptedModel, call, calls, hear, refusal, say, tool_call

USER = [{"role": "user", "content": "Hi"}]
SCHEMA = {"type": "object", "properties": {}}
REQUESTS = {
    "chat": {"messages": USER, "stream_options": {"include_usage": True}},
    "responses": {
        "input": USER,
        "tools": [{"type": "function", "name": "f", "parameters": SCHEMA}],
    },
    "messages": {"messages": USER, "max_tokens": 9},
}
USAGE = {"prompt_tokens": 9, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 4}}
REPLIES = [
    say("Three pancakes, 三个。"),
    say(""),
    say("ha", finish_reason="length"),
    say("ha", finish_reason="content_filter"),
    say("Yes.", reasoning_content="Let me think.", usage=USAGE),
    say(None, refusal="I cannot help with that."),
    call("f", path="a"),
    calls(tool_call("f", {}), tool_call("g", {"a": [1]}), content="Both.", reasoning_content=""),
    calls(tool_call("f", '{"a": '), finish_reason="length"),
]


@pytest.fixture(scope="module", params=REQUESTS)
def api(request):
    """Its name, and what checks a reply, an event and an error."""
    if request.param == "messages":
        sdk = pytest.importorskip("anthropic").types
        types = sdk.Message, sdk.RawMessageStreamEvent, sdk.ErrorResponse
    elif request.param == "responses":
        types = responses.Response, responses.ResponseStreamEvent, dict[str, ErrorObject]
    else:
        types = chat.ChatCompletion, chat.ChatCompletionChunk, dict[str, ErrorObject]
    return request.param, *(TypeAdapter(each).validate_json for each in types)


def sent(name, step, **options):
    model = ScriptedModel([step], streams=True)
    response = model.handle(formats.CODECS[name].PATH, {"model": "m", **REQUESTS[name], **options})
    return b"".join(bytes_of(response)).decode()


@pytest.mark.parametrize("reply", REPLIES)
def test_a_reply_and_its_events(api, reply):
    name, check_reply, check_event, _ = api
    check_reply(whole := sent(name, reply), strict=True)
    stream = sent(name, reply, stream=True)
    events = [line.removeprefix("data: ") for line in stream.split("\n") if line[:7] == "data: {"]
    assert len(events) >= 3
    for event in events:
        check_event(event, strict=True)
    assert formats.whole_reply(name, stream) == json.loads(whole)


@pytest.mark.parametrize("status", [400, 401, 402, 403, 404, 413, 429, 500, 504, 529])
def test_an_error(api, status):
    name, *_, check_error = api
    check_error(sent(name, refusal("No.", status)), strict=True)


def test_a_refusal_by_a_rule_and_a_mismatch(api):
    name, *_, check_error = api
    check_error(sent(name, say("Yes."), model=None), strict=True)
    check_error(sent(name, hear("x")), strict=True)
