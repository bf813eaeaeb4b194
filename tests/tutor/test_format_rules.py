"""What the scripted model refuses on Responses and on Messages, and what it lets through."""

import pytest

from agent_tutor.model.script import ScriptedModel, call, calls, say, tool_call

USER = {"role": "user", "content": "Hi"}
FIRST = calls(tool_call("f", {}), tool_call("g", {}), reasoning_content="Hm.")


def without(value, *names):
    return {name: item for name, item in value.items() if name not in names}


# Responses

OPENING = {"model": "m", "input": [USER], "store": False}
THOUGHT, F, G = ScriptedModel([FIRST]).handle("/v1/responses", OPENING).body["output"]
F_OUT, G_OUT = (
    {"type": "function_call_output", "call_id": f"call_{n}", "output": "ok"} for n in "12"
)


def on_responses(*items, **options):
    model = ScriptedModel([FIRST, say("Done.")])
    model.handle("/v1/responses", OPENING)
    response = model.handle("/v1/responses", OPENING | {"input": [USER, *items]} | options)
    assert response.status == (400 if model.problems() else 200)
    return " ".join(model.problems())


@pytest.mark.parametrize(
    "items, options",
    [
        ([THOUGHT, F, G, G_OUT, F_OUT], {"include": [], "stream": False, "tools": []}),
        ([THOUGHT, F, F_OUT, G, G_OUT, USER], {"tools": [{"type": "web_search"}]}),
        ([without(F, "id"), without(G, "id"), F_OUT, G_OUT], {}),
        ([without(THOUGHT, "encrypted_content"), F, G, F_OUT, G_OUT], {"store": True}),
        ([THOUGHT, F, F_OUT | {"output": [{"type": "input_text", "text": "ok"}]}], {}),
        ([{"type": "item_reference", "id": "rs_1"}, F, F_OUT], {}),
    ],
)
def test_responses_takes(items, options):
    assert on_responses(*items, **options) == ""


@pytest.mark.parametrize(
    "items, objection",
    [
        ([THOUGHT, F, G, F_OUT], "No tool output found for function call call_2."),
        ([F_OUT], "No tool call found for function call output with call_id call_1."),
        ([THOUGHT, F, F_OUT | {"call_id": F["id"]}], "with call_id fc_1."),
        ([F, F_OUT], "without its required 'reasoning' item: 'rs_1'."),
        ([THOUGHT, USER], "without its required following item."),
        ([THOUGHT, F, F, F_OUT], "Duplicate item found with id fc_1."),
        ([without(THOUGHT, "encrypted_content"), F, F_OUT], "encrypted_content"),
        ([THOUGHT | {"encrypted_content": "x"}, F, F_OUT], "encrypted_content"),
        ([THOUGHT, F | {"async_": False}, F_OUT], '"async_"'),
        ([THOUGHT, F, F_OUT | {"output": {"a": 1}}], '"output"'),
        ([THOUGHT, F, {"role": "tool", "content": "ok"}], "role"),
    ],
)
def test_responses_refuses_the_history(items, objection):
    assert objection in on_responses(*items)


@pytest.mark.parametrize(
    "options, objection",
    [
        ({"tools": [{"type": "function", "function": {"name": "f"}}]}, "flat"),
        ({"previous_response_id": "resp_1"}, "not stored"),
        ({"input": None, "messages": [USER]}, "input"),
    ],
)
def test_responses_refuses_the_option(options, objection):
    assert objection in on_responses(**options)


def test_a_history_saved_by_an_earlier_run_gets_new_ids():
    request = OPENING | {"input": [USER, THOUGHT, F, G, F_OUT, G_OUT]}
    [item] = ScriptedModel([call("f")]).handle("/v1/responses", request).body["output"]
    assert (item["id"], item["call_id"]) == ("fc_2", "call_3")


# Messages

START = {"model": "m", "max_tokens": 9, "messages": [USER]}
REPLY = ScriptedModel([FIRST]).handle("/v1/messages", START).body
THINKING, USE_F, USE_G = REPLY["content"]
F_RESULT, G_RESULT = ({"type": "tool_result", "tool_use_id": f"call_{n}"} for n in "12")
TEXT = {"type": "text", "text": "And?"}


def assistant(*blocks):
    return {"role": "assistant", "content": list(blocks)}


def user(*blocks):
    return {"role": "user", "content": list(blocks)}


ECHO, RESULTS = assistant(THINKING, USE_F, USE_G), user(F_RESULT, G_RESULT)


def on_messages(*messages, **options):
    model = ScriptedModel([FIRST, say("Done.")])
    model.handle("/v1/messages?beta=true", START)
    response = model.handle("/v1/messages", START | {"messages": [USER, *messages]} | options)
    assert response.body["type"] == ("error" if model.problems() else "message")
    return " ".join(model.problems())


@pytest.mark.parametrize(
    "messages, options",
    [
        ([ECHO, RESULTS], {"system": [TEXT], "tools": [{"type": "bash_20250124", "name": "bash"}]}),
        ([ECHO, user(G_RESULT | {"is_error": True}, F_RESULT | {"content": [TEXT]}, TEXT)], {}),
        ([assistant(USE_F, USE_G), RESULTS, assistant(TEXT | {"citations": None}), USER], {}),
    ],
)
def test_messages_takes(messages, options):
    assert on_messages(*messages, **options) == ""


@pytest.mark.parametrize(
    "messages, objection",
    [
        ([ECHO], "without `tool_result` blocks immediately after: call_1"),
        ([ECHO, user(F_RESULT)], "immediately after: call_2"),
        ([ECHO, user(F_RESULT), user(G_RESULT)], "all results belong (DeepSeek refuses"),
        ([ECHO, USER, RESULTS], "call_1"),
        ([RESULTS], "unexpected `tool_use_id`"),
        ([ECHO, user(F_RESULT, F_RESULT, G_RESULT)], "unexpected `tool_use_id`"),
        ([ECHO, user(TEXT, F_RESULT, G_RESULT)], "results come first"),
        ([ECHO, RESULTS, ECHO, RESULTS], "must be unique"),
        ([assistant(USE_F, USE_G), RESULTS], "dropped a thinking block"),
        ([assistant(THINKING | {"thinking": "x"}, USE_F, USE_G), RESULTS], "`signature`"),
        ([assistant(without(THINKING, "signature"), USE_F, USE_G), RESULTS], "`signature`"),
        ([REPLY, RESULTS], "only role and content"),
        ([ECHO, {"role": "tool", "content": "ok"}], "role"),
        ([ECHO, user(F_RESULT | {"content": {"a": 1}}, G_RESULT)], "not text"),
        ([assistant(THINKING, USE_F | {"input": "{}"}, USE_G), RESULTS], "input"),
        ([assistant(TEXT | {"text": ""}), USER], "empty text"),
        ([assistant(), USER], "list of blocks"),
        ([assistant(TEXT)], "ends with an assistant"),
    ],
)
def test_messages_refuses_the_history(messages, objection):
    assert objection in on_messages(*messages)


def test_messages_refuses_the_options():
    assert "max_tokens" in on_messages(max_tokens=None)
    assert "flat" in on_messages(tools=[{"type": "function", "function": {"name": "f"}}])
