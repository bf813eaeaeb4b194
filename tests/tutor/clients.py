"""Small programs on the real SDKs, one for each of the three APIs."""

import functools
import json
from dataclasses import dataclass

import openai
import pytest

from agent_tutor.model.response import KEY
from agent_tutor.testing import calls, hear, say, tool_call

SCHEMA = {"type": "object", "properties": {"path": {"type": "string"}}}
QUESTION = {"role": "user", "content": "读一下"}
ANSWER = "两个都读完了。"
SCRIPT = [
    hear("读一下"),
    calls(
        tool_call("read_file", {"path": "说明.md"}),
        tool_call("read_file", {"path": "b"}),
        content="Let me look.",
        reasoning_content="I should read both.",
    ),
    hear("text of 说明.md\ntext of b"),
    say(ANSWER),
]


@functools.cache
def http_client(sdk):
    """A new one takes long to load its certificates."""
    return sdk.DefaultHttpxClient(trust_env=False)


def openai_client(url, **options):
    return openai.OpenAI(base_url=url, api_key=KEY, http_client=http_client(openai), **options)


def anthropic_client(url, **options):
    sdk = sdk_of("messages")
    options |= {"base_url": url.removesuffix("/v1"), "http_client": http_client(sdk)}
    return sdk.Anthropic(api_key=KEY, **options).messages


def chat_agent(url, stream):
    client = openai_client(url).chat.completions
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
    client = openai_client(url).responses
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


@dataclass
class Heard:
    text: str = ""
    ending: str | None = None  # in the API's own words
    usage: object = None


def sdk_of(name):
    return pytest.importorskip("anthropic") if name == "messages" else openai


def ask(name, url, stream=False, question="Hi", max_retries=0, timeout=60):
    """One request, read as a program reads it that uses none of the SDK's helpers."""
    options = {"max_retries": max_retries, "timeout": timeout}
    request = {"model": "m", "stream": stream}
    messages = [{"role": "user", "content": question}]
    if name == "messages":
        reply = anthropic_client(url, **options).create(**request, messages=messages, max_tokens=9)
        return _from_messages(reply, stream)
    client = openai_client(url, **options)
    if name == "responses":
        return _from_responses(client.responses.create(**request, input=messages), stream)
    if stream:
        request["stream_options"] = {"include_usage": True}
    return _from_chat(client.chat.completions.create(**request, messages=messages), stream)


def _from_chat(reply, stream):
    heard = Heard()
    for part in reply if stream else [reply]:
        heard.usage = part.usage
        for choice in part.choices:
            heard.text += (choice.delta if stream else choice.message).content or ""
            heard.ending = choice.finish_reason
    return heard


def _from_responses(reply, stream):
    if stream:
        events = list(reply)
        text = "".join(e.delta for e in events if e.type == "response.output_text.delta")
        if not hasattr(events[-1], "response"):
            return Heard(text)
        reply = events[-1].response
        assert reply.output_text == text and events[-1].type == f"response.{reply.status}"
    ending = reply.incomplete_details.reason if reply.status == "incomplete" else reply.status
    return Heard(reply.output_text, ending, reply.usage)


def _from_messages(reply, stream):
    if not stream:
        text = "".join(block.text for block in reply.content if block.type == "text")
        return Heard(text, reply.stop_reason, reply.usage)
    heard = Heard()
    for event in reply:
        if event.type == "content_block_delta":
            heard.text += getattr(event.delta, "text", "")
        if event.type == "message_delta":
            heard.ending, heard.usage = event.delta.stop_reason, event.usage
    return heard
