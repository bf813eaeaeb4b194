"""One script in three wire formats, whole and streamed, read by the real SDKs."""

import json
import shutil
from pathlib import Path

import openai
import pytest

from agent_tutor.host.server import KEY, refusal, serving
from agent_tutor.host.traces import read_trace
from agent_tutor.model import formats
from agent_tutor.model.response import bytes_of
from agent_tutor.model.script import (
    Response,
    ScriptedModel,
    call,
    calls,
    hear,
    reply,
    say,
    tool_call,
)
from agent_tutor.model.wire import calls_of, reply_of, text_of

anthropic = pytest.importorskip("anthropic")

SCHEMA = {"type": "object", "properties": {"path": {"type": "string"}}}
QUESTION = {"role": "user", "content": "读一下"}
SCRIPT = [
    hear("读一下"),
    calls(
        tool_call("read_file", {"path": "说明.md"}),
        tool_call("read_file", {"path": "b"}),
        content="Let me look.",
        reasoning_content="I should read both.",
    ),
    hear("text of 说明.md\ntext of b"),
    say("两个都读完了。"),
]


def chat_agent(url, stream):
    client = openai.OpenAI(base_url=url, api_key=KEY).chat.completions
    tools = [{"type": "function", "function": {"name": "read_file", "parameters": SCHEMA}}]
    messages = [{"role": "system", "content": "Be brief."}, QUESTION]
    while True:
        options = {"model": "m", "messages": messages, "tools": tools}
        if stream:
            with client.stream(**options) as events:
                message = events.get_final_completion().choices[0].message
        else:
            message = client.create(**options).choices[0].message
        if not message.tool_calls:
            return message.content
        messages.append(message.model_dump(exclude_none=True))
        for each in message.tool_calls:
            result = f"text of {json.loads(each.function.arguments)['path']}"
            messages.append({"role": "tool", "tool_call_id": each.id, "content": result})


def responses_agent(url, stream):
    client = openai.OpenAI(base_url=url, api_key=KEY).responses
    tools = [{"type": "function", "name": "read_file", "parameters": SCHEMA, "strict": False}]
    items = [QUESTION]
    while True:
        options = {"model": "m", "instructions": "Be brief.", "input": items, "tools": tools}
        if stream:
            with client.stream(**options, store=False) as events:
                pieces = [e.delta for e in events if e.type == "response.output_text.delta"]
                response = events.get_final_response()
            assert len(pieces) > 1 and "".join(pieces) == response.output_text
        else:
            response = client.create(**options, store=False)
        wanted = [item for item in response.output if item.type == "function_call"]
        if not wanted:
            return response.output_text
        items += [item.to_dict() for item in response.output]
        for each in wanted:
            output = f"text of {json.loads(each.arguments)['path']}"
            items.append(
                {"type": "function_call_output", "call_id": each.call_id, "output": output}
            )


def anthropic_client(url):
    return anthropic.Anthropic(base_url=url.removesuffix("/v1"), api_key=KEY).messages


def messages_agent(url, stream):
    client, messages = anthropic_client(url), [QUESTION]
    tools = [{"name": "read_file", "input_schema": SCHEMA}]
    while True:
        options = {"model": "m", "system": "Be brief.", "messages": messages, "tools": tools}
        if stream:
            with client.stream(**options, max_tokens=99) as events:
                message = events.get_final_message()
        else:
            message = client.create(**options, max_tokens=99)
        if message.stop_reason == "end_turn":
            return message.content[0].text
        messages.append({"role": "assistant", "content": [b.to_dict() for b in message.content]})
        results = [
            {"type": "tool_result", "tool_use_id": b.id, "content": f"text of {b.input['path']}"}
            for b in message.content
            if b.type == "tool_use"
        ]
        messages.append({"role": "user", "content": results})


AGENTS = {"chat": chat_agent, "responses": responses_agent, "messages": messages_agent}
each_format = pytest.mark.parametrize("name", AGENTS)
whole_and_streamed = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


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


def test_a_cut_reply_is_marked_in_each_formats_words():
    model = ScriptedModel([reply({"content": "Half"}, "length")] * 3, streams=True)
    with serving(handle=model.handle) as server:
        client = openai.OpenAI(base_url=server.url, api_key=KEY).responses
        response = client.create(model="m", input="Hi")
        events = list(client.create(model="m", input="Hi", stream=True))
        message = anthropic_client(server.url).create(model="m", max_tokens=9, messages=[QUESTION])
    assert (response.status, response.incomplete_details.reason) == (
        "incomplete",
        "max_output_tokens",
    )
    assert events[-1].type == "response.incomplete" and events[-1].response.id != response.id
    assert message.stop_reason == "max_tokens"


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
