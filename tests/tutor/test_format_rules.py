"""Each rule of the scripted model: a request that breaks it, and who refuses that request.

A case is the second request of a conversation, after FIRST. It names who refuses it. With ANYONE,
the rule is part of the API. With DEFAULT, it applies by default although the API's maker lacks it.
With NOT_IN_ALL, "all" leaves it out, or finds another broken rule first.
"""

import pytest

from agent_tutor.model import formats
from agent_tutor.model.rules import PROVIDERS
from agent_tutor.model.rules.request import Request
from agent_tutor.model.rules.table import BASIC, RULES
from agent_tutor.model.script import ScriptedModel, call, calls, say, tool_call
from agent_tutor.model.wire import reply_of

ANYONE, DEFAULT, NOT_IN_ALL = "anyone", "default", "not-in-all"
MAKERS = {"chat": "OpenAI", "responses": "OpenAI", "messages": "Anthropic"}
USER = {"role": "user", "content": "Hi"}
FIRST = calls(tool_call("f", {}), tool_call("g", {}), reasoning_content="Hm.")
OPEN = {"type": "object", "properties": {"a": {"type": "string"}}}
CLOSED = OPEN | {"required": ["a"], "additionalProperties": False}
OPENING = {
    "chat": {"model": "m", "messages": [USER]},
    "responses": {"model": "m", "input": [USER], "store": False},
    "messages": {"model": "m", "max_tokens": 9, "messages": [USER]},
}


def after_the_first_reply(format, provider=None, first=FIRST):
    model = ScriptedModel([first, say("Done.")], provider=provider)
    return model, model.handle(formats.CODECS[format].PATH, OPENING[format]).body


def without(value, *names):
    return {name: item for name, item in value.items() if name not in names}


# Chat Completions


def chat(*messages, **options):
    return "chat", OPENING["chat"] | {"messages": [USER, *messages]} | options


def tool(name="f", **fields):
    return {"type": "function", "function": {"name": name, **fields}}


def own_call(*results, **fields):
    """A call that is not the script's, and does not stand in its place, and its result."""
    entry = tool_call("f", {}, id="x") | fields
    return [USER, {"role": "assistant", "tool_calls": [entry]}, *(results or [RESULT])]


def with_arguments(arguments):
    return own_call(function={"name": "f", "arguments": arguments})


TOOLS = [tool()]
RESULT = {"role": "tool", "tool_call_id": "x", "content": "ok"}
SAID = reply_of(after_the_first_reply("chat")[1])
BOTH = [RESULT | {"tool_call_id": f"call_{n}"} for n in "12"]
FORGETFUL = without(SAID, "reasoning_content")
IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,"}}
JSON_SCHEMA = {"type": "json_schema", "json_schema": {"name": "a", "schema": OPEN}}
NAMES = "OpenAI DeepSeek Mistral"

CHAT_REFUSES = [
    (chat(model=None), "with a model", ANYONE),
    (chat({"role": "robot"}), 'role "robot"', ANYONE),
    (chat(USER | {"role": "developer"}), "role developer", "DeepSeek"),
    (chat(tool_choice=None), 'null field "tool_choice"', "Groq"),
    (chat(tools=[tool(description=None)]), 'null field "description"', "Groq"),
    (chat(tools=[{"type": "function", "name": "f"}]), "not a list of", ANYONE),
    (chat(tools=[]), "empty list of tools", "Qwen"),
    (chat(tools=[tool("查询库存")]), 'tool name "查询库存"', NAMES),
    (chat(tools=[tool("a" * 65)]), "tool name", NAMES),
    (chat(*own_call(function={"name": "a.b", "arguments": "{}"})), 'tool name "a.b"', NAMES),
    (chat(tools=TOOLS * 2), "two tools with the name f", "DeepSeek"),
    (chat(tools=[tool(strict=True, parameters=OPEN)]), "strict on f", "OpenAI"),
    (chat(tools=[tool(strict=True, parameters=CLOSED | {"required": []})]), "strict", "OpenAI"),
    (
        chat(tools=[tool(strict=True, parameters=CLOSED | {"$defs": {"b": OPEN}})]),
        "strict",
        "OpenAI",
    ),
    (chat(tool_choice="auto"), "but no tools", "OpenAI"),
    (chat(parallel_tool_calls=False), "but no tools", "OpenAI"),
    (chat(tools=TOOLS, tool_choice="any"), 'tool_choice "any"', "OpenAI"),
    (chat(tools=TOOLS, tool_choice=tool("g")), "a declared tool", "OpenAI"),
    (chat(tools=TOOLS, tool_choice="required"), "forces a call", "DeepSeek Kimi GLM"),
    (chat(tools=TOOLS, tool_choice=tool(), thinking={"type": "disabled"}), "forces a call", "GLM"),
    (
        chat(tools=TOOLS, tool_choice=tool(), thinking={"type": "disabled"}, enable_thinking=True),
        "enable_thinking",
        "Qwen",
    ),
    (chat(response_format=JSON_SCHEMA), "type json_schema", "DeepSeek"),
    (chat(response_format={"type": "json_schema"}), "without the key", f"OpenAI {NOT_IN_ALL}"),
    (chat(response_format={"type": "json_object"}), "the word json", "DeepSeek Qwen"),
    (chat({"role": "assistant", "content": "x", "tool_calls": []}), "empty tool_calls", ANYONE),
    (chat(*own_call(RESULT | {"content": {"a": 1}})), "content is not text", ANYONE),
    (chat({"role": "assistant", "content": ""}, USER), "neither text nor calls", "Mistral Kimi"),
    (chat(*with_arguments({})), "arguments in a string", ANYONE),
    (chat(*with_arguments('{"a": ')), "not a JSON object", "Qwen"),
    (chat(*with_arguments('{"a": NaN}')), "not a JSON object", "Qwen"),
    (chat(*own_call(RESULT | {"tool_call_id": ""}, id="")), "empty or repeated", "Mistral"),
    (chat(*own_call(RESULT | {"tool_call_id": "y"})), "the call's id is x", ANYONE),
    (chat(RESULT), "no assistant message before it", ANYONE),
    (chat(*own_call(RESULT, RESULT)), "no assistant message before it", ANYONE),
    (chat(*own_call(USER)), "no result for call x", ANYONE),
    (chat(*own_call(USER, RESULT)), "no result for call x", ANYONE),
    (chat(*own_call(RESULT | {"content": [{"id": 1}]})), "json.dumps", ANYONE),
    (chat(*own_call(RESULT | {"content": [IMAGE]})), "an image", "OpenAI"),
    (chat(*own_call(), USER), "straight after a tool result", "Mistral"),
    (chat(FORGETFUL, *BOTH, tools=TOOLS), "changed reasoning_content", f"DeepSeek Kimi {DEFAULT}"),
    (chat(FORGETFUL, *BOTH), "changed reasoning_content", "Kimi"),
    (chat(SAID, *BOTH, tools=TOOLS), "the field reasoning_content", f"Groq {NOT_IN_ALL}"),
]
CHAT_TAKES = [
    chat(*own_call(), tools=TOOLS, tool_choice="auto", parallel_tool_calls=False),
    chat(temperature=None, tools=None),
    chat(USER, own_call(index=None)[1] | {"content": None, "annotations": None}, RESULT),
    chat(*own_call(RESULT | {"content": [{"type": "text", "text": "ok"}]})),
    chat(tools=[tool("a-B_9" + "x" * 59, strict=True, parameters=CLOSED)]),
    chat(tools=[{"type": "custom", "custom": {"name": "sql"}}]),
    chat({"role": "function", "name": "f", "content": None}),
    chat(USER | {"content": "As JSON."}, response_format={"type": "json_object"}),
]

# Responses


def responses(*items, **options):
    return "responses", OPENING["responses"] | {"input": [USER, *items]} | options


THOUGHT, F, G = after_the_first_reply("responses")[1]["output"]
F_OUT, G_OUT = (
    {"type": "function_call_output", "call_id": f"call_{n}", "output": "ok"} for n in "12"
)
FLAT = {"type": "function", "name": "f", "parameters": OPEN}

RESPONSES_REFUSES = [
    (responses(input=None, messages=[USER]), "as its input", ANYONE),
    (responses(previous_response_id="resp_1"), "not stored", ANYONE),
    (responses(RESULT), 'role "tool"', ANYONE),
    (responses(tools=TOOLS), "flat", ANYONE),
    (responses(tools=[FLAT | {"name": "查询库存"}]), "tool name", NAMES),
    (responses(tools=[FLAT | {"strict": True}]), "strict on f", "OpenAI"),
    (responses(tools=[FLAT], tool_choice="any"), 'tool_choice "any"', "OpenAI"),
    (responses(THOUGHT, F, F_OUT | {"output": {"a": 1}}), '"output" is missing', ANYONE),
    (responses(THOUGHT, F, F_OUT | {"output": [{"id": 1}]}), "json.dumps", ANYONE),
    (responses(THOUGHT, F | {"async_": False}, F_OUT), '"async_"', "OpenAI"),
    (responses(THOUGHT | {"status": None}, F, F_OUT), '"status"', "OpenAI"),
    (responses(THOUGHT, F, F, F_OUT), "item fc_1 twice", "OpenAI"),
    (responses(F_OUT), "no item before it", ANYONE),
    (responses(THOUGHT, F, F_OUT | {"call_id": F["id"]}), "answers call fc_1", ANYONE),
    (responses(THOUGHT, F, G, F_OUT), "No tool output found for function call call_2.", ANYONE),
    (responses(F, F_OUT), "without its required 'reasoning' item: 'rs_1'.", "OpenAI"),
    (responses(THOUGHT, USER), "without its required following item.", "OpenAI"),
    (responses(without(THOUGHT, "encrypted_content"), F, F_OUT), "encrypted_content", "OpenAI"),
    (responses(THOUGHT | {"encrypted_content": "x"}, F, F_OUT), "encrypted_content", "OpenAI"),
]
RESPONSES_TAKES = [
    responses(THOUGHT, F, G, G_OUT, F_OUT, include=[], stream=False, tools=[]),
    responses(THOUGHT, F, F_OUT, G, G_OUT, USER, tools=[{"type": "web_search"}]),
    responses(without(F, "id"), without(G, "id"), F_OUT, G_OUT),
    responses(without(THOUGHT, "encrypted_content"), F, G, F_OUT, G_OUT, store=True),
    responses(THOUGHT, F, F_OUT | {"output": [{"type": "input_text", "text": "ok"}]}),
    responses({"type": "item_reference", "id": "rs_1"}, F, F_OUT),
    responses(F_OUT, conversation="conv_1"),
]

# Messages


def messages(*history, **options):
    return "messages", OPENING["messages"] | {"messages": [USER, *history]} | options


def assistant(*blocks):
    return {"role": "assistant", "content": list(blocks)}


def user(*blocks):
    return {"role": "user", "content": list(blocks)}


REPLY = after_the_first_reply("messages")[1]
THINKING, USE_F, USE_G = REPLY["content"]
F_RESULT, G_RESULT = ({"type": "tool_result", "tool_use_id": f"call_{n}"} for n in "12")
TEXT = {"type": "text", "text": "And?"}
ECHO, RESULTS = assistant(THINKING, USE_F, USE_G), user(F_RESULT, G_RESULT)
UNSIGNED = assistant(without(THINKING, "signature"), USE_F, USE_G)
DECLARED = {"name": "f", "input_schema": OPEN}

MESSAGES_REFUSES = [
    (messages(messages=[]), "a list of messages", ANYONE),
    (messages(max_tokens=None), "max_tokens", ANYONE),
    (messages(ECHO, RESULT), 'role "tool"', ANYONE),
    (messages(messages=[USER | {"role": "system"}, USER]), "the field system", "Anthropic"),
    (messages(tools=TOOLS), "flat", ANYONE),
    (messages(tools=[DECLARED | {"name": "查询库存"}]), "tool name", "Anthropic"),
    (messages(tools=[DECLARED] * 2), "two tools", "Anthropic DeepSeek"),
    (messages(REPLY, RESULTS), "only role and content", "Anthropic"),
    (messages({"role": "assistant", "content": None}, USER), "list of blocks", ANYONE),
    (messages(assistant(TEXT | {"text": ""}), USER), "empty text", "Anthropic"),
    (messages(USER | {"content": " \n"}), "only spaces", "Anthropic"),
    (messages(assistant(USE_F | {"input": "{}"}), user(F_RESULT)), "as its input", ANYONE),
    (messages(ECHO, RESULTS, ECHO, RESULTS), "must be unique", "Anthropic"),
    (messages(RESULTS), "unexpected `tool_use_id`", ANYONE),
    (messages(ECHO, user(F_RESULT, F_RESULT, G_RESULT)), "unexpected `tool_use_id`", ANYONE),
    (messages(ECHO, user(F_RESULT)), "immediately after: call_2", ANYONE),
    (messages(ECHO, user(F_RESULT), user(G_RESULT)), "a message of its own", "DeepSeek"),
    (messages(ECHO, user(TEXT, F_RESULT, G_RESULT)), "results come first", "Anthropic"),
    (messages(ECHO, user(F_RESULT | {"content": [{"id": 1}]}, G_RESULT)), "json.dumps", ANYONE),
    (messages(ECHO, user(F_RESULT | {"is_error": True}, G_RESULT)), "is_error", "Anthropic"),
    (messages(assistant(TEXT), model="claude-opus-4-6"), "ends with an assistant", "Anthropic"),
    (messages(assistant(THINKING | {"thinking": "x"}), USER), "`signature`", "Anthropic"),
    (messages(UNSIGNED, RESULTS), "`signature`", "Anthropic"),
    (messages(assistant(USE_F, USE_G), RESULTS), "dropped a thinking block", "Anthropic DeepSeek"),
]
MESSAGES_TAKES = [
    messages(ECHO, RESULTS, system=[TEXT], tools=[{"type": "bash_20250124", "name": "bash"}]),
    messages(ECHO, user(G_RESULT | {"is_error": True, "content": [TEXT]}, F_RESULT, TEXT)),
    messages(assistant(USE_F, USE_G), RESULTS, assistant(TEXT | {"citations": None}), USER),
    messages(assistant(TEXT), assistant(TEXT), USER),
    messages(assistant(), USER),
    messages(tools=[DECLARED | {"name": "a" * 128}]),
]

REFUSES = CHAT_REFUSES + RESPONSES_REFUSES + MESSAGES_REFUSES
# Reasoning that other providers send: the first reply, the field's name, and who wants it back.
OTHER_REASONING = [
    (calls(tool_call("f", {}, id="x"), reasoning="Hm."), "reasoning", "OpenRouter"),
    (calls(tool_call("f", {}, id="x"), reasoning_details=[{}]), "reasoning_details", "OpenRouter"),
    (calls(tool_call("f", {}, id="x", extra_content={"a": "b"})), "extra_content", "Gemini"),
]


def objection(case, provider=None, first=FIRST):
    format, request = case
    model, _ = after_the_first_reply(format, provider, first)
    response = model.handle(formats.CODECS[format].PATH, request)
    assert response.status == (400 if model.problems() else 200)
    return " ".join(model.problems())


@pytest.mark.parametrize("case, words, who", REFUSES, ids=[f"{c[0]}: {w}" for c, w, _ in REFUSES])
def test_a_rule_applies_for_those_who_have_it_and_the_refusal_names_one(case, words, who):
    maker, who = MAKERS[case[0]], who.split()
    expected = {name.lower(): name for name in who if name.lower() in PROVIDERS}
    if who == [ANYONE]:
        expected = dict.fromkeys([None, *PROVIDERS], maker)
    if maker in who or DEFAULT in who:
        expected[None] = who[0]
    if NOT_IN_ALL not in who:
        expected.setdefault("all", who[0])

    said = {provider: objection(case, provider) for provider in [None, *PROVIDERS]}
    assert {provider for provider in said if words in said[provider]} == set(expected)
    for provider, name in expected.items():
        assert said[provider].startswith("request 2 ") and f"({name} refuses this" in said[provider]
    assert None in expected or said[None] == ""


@pytest.mark.parametrize("case", CHAT_TAKES + RESPONSES_TAKES + MESSAGES_TAKES)
def test_no_provider_refuses(case):
    assert {objection(case, provider) for provider in [None, *PROVIDERS]} == {""}


@pytest.mark.parametrize("first, field, who", OTHER_REASONING)
def test_reasoning_under_another_name_must_come_back_too(first, field, who):
    assert objection(chat(reply_of(first.body), RESULT, tools=TOOLS), first=first) == ""
    for provider in [None, "all"]:
        said = objection(chat(*own_call(), tools=TOOLS), provider, first)
        assert field in said and f"({who} refuses" in said
    assert objection(chat(*own_call(), tools=TOOLS), "openai", first) == ""


def test_every_rule_has_a_case_in_each_of_its_formats():
    cases = [(case, FIRST) for case, _, _ in REFUSES]
    cases += [(chat(*own_call(), tools=TOOLS), first) for first, _, _ in OTHER_REASONING]
    seen = set()
    for (format, body), first in cases:
        model, _ = after_the_first_reply(format, None, first)
        request = Request(body, format, None, model.exchanges)
        for index, rule in enumerate(RULES):
            if format in rule.formats and rule.check(request):
                seen.add((index, format))
                if rule.scope == BASIC:
                    break  # the checks below it rely on it
    every = [(index, format) for index, rule in enumerate(RULES) for format in rule.formats]
    missing = [(format, RULES[index].text) for index, format in set(every) - seen]
    assert missing == []


def test_an_older_claude_may_be_given_the_start_of_its_reply():
    assert objection(messages(assistant(TEXT), model="claude-haiku-4-5")) == ""
    assert "ends with an assistant" in objection(messages(assistant(TEXT)), "all")


def test_a_paused_turn_goes_back_as_it_is():
    request = messages(assistant(TEXT), model="claude-opus-4-6")
    assert objection(request, "all", say("And?", finish_reason="pause_turn")) == ""


def test_a_history_saved_by_an_earlier_run_gets_new_ids():
    _, request = responses(THOUGHT, F, G, F_OUT, G_OUT)
    [item] = ScriptedModel([call("f")]).handle("/v1/responses", request).body["output"]
    assert (item["id"], item["call_id"]) == ("fc_2", "call_3")
