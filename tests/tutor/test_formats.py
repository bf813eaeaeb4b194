"""One script in three wire formats, whole and streamed, read by the real SDKs."""

import shutil
from pathlib import Path

import openai
import pytest

from agent_tutor.host.server import serving
from agent_tutor.host.traces import read_trace
from agent_tutor.model import formats
from agent_tutor.model.response import KEY, bytes_of, refusal
from agent_tutor.model.script import (
    Response,
    ScriptedModel,
    call,
    calls,
    say,
    tool_call,
)
from agent_tutor.model.wire import calls_of, reply_of, text_of
from tests.tutor.clients import (
    AGENTS,
    QUESTION,
    SCRIPT,
    each_format,
    messages_agent,
    whole_and_streamed,
)

anthropic = pytest.importorskip("anthropic")


def record(name, stream, trace):
    model = ScriptedModel(SCRIPT, streams=True)
    with serving(trace=trace, handle=model.handle) as server:
        assert AGENTS[name](server.url, stream) == "两个都读完了。"
    assert model.problems() == []
    return read_trace(trace)[0]


@each_format
@whole_and_streamed
def test_a_real_sdk_finishes_the_script_and_the_trace_converts_back(name, stream, tmp_path):
    exchanges = record(name, stream, tmp_path / "t")
    assert [formats.format_of(exchange) for exchange in exchanges] == [name, name]
    first, second = converted = formats.all_to_chat(exchanges)
    assert formats.all_to_chat(converted) == converted
    messages = second["request"]["messages"]
    assert [(m["role"], text_of(m)) for m in messages] == [
        ("system", "Be brief."),
        ("user", "读一下"),
        ("assistant", "Let me look."),
        ("tool", "text of 说明.md"),
        ("tool", "text of b"),
    ]
    for message in messages[2], reply_of(first["response"]):
        assert message["reasoning_content"] == "I should read both."
        assert [each["id"] for each in calls_of(message)] == ["call_1", "call_2"]
    assert first["response"]["choices"][0]["finish_reason"] == "tool_calls"
    assert (
        0
        < first["response"]["usage"]["prompt_tokens"]
        < second["response"]["usage"]["prompt_tokens"]
    )


@each_format
@whole_and_streamed
def test_a_recorded_response_is_given_back_whole_or_streamed(name, stream, tmp_path):
    exchanges = iter(record(name, not stream, tmp_path / "t"))
    with serving(handle=lambda path, request: formats.replayed(next(exchanges), request)) as server:
        assert AGENTS[name](server.url, stream) == "两个都读完了。"


def test_a_recorded_error_is_given_back_with_its_status():
    body = refusal("No.").body
    assert formats.replayed({"response": body}, {"stream": True}).status == 400
    assert formats.replayed({"response": body, "status": 429}, {}).status == 429


@each_format
@whole_and_streamed
def test_a_scripted_error_is_the_sdks_own_exception(name, stream):
    model = ScriptedModel([refusal("Slow down.", 429)], streams=True)
    sdk = anthropic if name == "messages" else openai
    with serving(handle=model.handle) as server, pytest.raises(sdk.RateLimitError) as caught:
        AGENTS[name](server.url, stream)
    assert "Slow down." in str(caught.value)
    assert (caught.value.body.get("type") == "error") == (name == "messages")


@each_format
def test_a_stream_is_refused_unless_the_model_streams(name):
    model = ScriptedModel(SCRIPT)
    with serving(handle=model.handle) as server, pytest.raises(Exception, match="for a stream"):
        AGENTS[name](server.url, True)


def test_a_body_in_a_formats_own_shape_is_sent_as_it_is():
    body = {"status": "failed", "output": [], "error": {"code": "server_error", "message": "x"}}
    model = ScriptedModel([Response(body)] * 2, streams=True)
    assert model.handle("/v1/responses", {"model": "m", "input": "Hi"}).body == body
    streamed = model.handle("/v1/responses", {"model": "m", "input": "Hi", "stream": True})
    assert list(bytes_of(streamed))[-1].startswith(b"event: response.failed\n")


def test_previous_response_id_brings_back_the_stored_history():
    model = ScriptedModel([call("f"), call("g"), lambda request: say(len(request["messages"]))])
    with serving(handle=model.handle) as server:
        client = openai.OpenAI(base_url=server.url, api_key=KEY).responses
        response = client.create(model="m", input="Hi")
        for id in ["call_1", "call_2"]:
            result = {"type": "function_call_output", "call_id": id, "output": "ok"}
            response = client.create(model="m", input=[result], previous_response_id=response.id)
    assert response.output_text == "5"
    assert len(formats.all_to_chat(model.exchanges)[-1]["request"]["messages"]) == 5


def test_broken_arguments_cannot_be_sent_in_anthropics_format():
    model = ScriptedModel([calls(tool_call("f", '{"a": '))])
    request = {"model": "m", "max_tokens": 9, "messages": [QUESTION]}
    assert model.handle("/v1/messages", request).status == 400
    assert "must be a JSON object" in model.problems()[0]


def test_an_unknown_path_is_told_what_is_served():
    with serving(handle=ScriptedModel([]).handle) as server:
        client = openai.OpenAI(base_url=server.url, api_key=KEY)
        with pytest.raises(openai.NotFoundError, match="GET /v1/models.*/v1/responses and"):
            client.models.list()
        with pytest.raises(openai.NotFoundError, match="POST /v1/embeddings"):
            client.embeddings.create(model="m", input="Hi")
        with pytest.raises(anthropic.NotFoundError, match="/v1 twice"):
            messages_agent(f"{server.url}/v1", False)
    assert len(server.turned_away) == 3


@pytest.mark.parametrize("name, api", [("responses", "Responses"), ("messages", "Anthropic")])
def test_a_server_for_chat_completions_alone_says_so(name, api):
    model = ScriptedModel(SCRIPT)
    with serving(model.respond) as server, pytest.raises(Exception, match="only Chat Completions"):
        AGENTS[name](server.url, False)
    assert api in server.turned_away[0] and model.requests == []


@pytest.mark.parametrize("name, ending", [("responses", "status"), ("messages", "stop_reason")])
def test_view_shows_the_other_formats_and_prompt_says_that_it_cannot(tutor, tmp_path, name, ending):
    # These two files are kept as they were written: every later release must open them.
    shutil.copy(Path(__file__).parents[1] / "data/traces" / f"{name}.jsonl", tmp_path / "t")
    tutor("view", "t")
    page = (tmp_path / "t.html").read_text("utf-8")
    assert "API · scripted replies, tokens estimated · steps: 2 · errors: 0" in page
    assert f"<p>{ending}: " in page
    assert "<pre>text of 说明.md</pre>" in page and "<pre>两个都读完了。</pre>" in page
    assert "scripted-" in page.partition('id="data"')[2], "the raw JSON keeps the signature"
    assert "prompt cannot show Responses" in tutor("prompt", "t", status=2).err
