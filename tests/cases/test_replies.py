"""Replies as real providers send them. The first word of a test's name is its kind of case."""

import json
import re

import pytest

from agent_tutor.script import call, calls, hear, reply, say, tool_call
from tests.harness import ANSWER

pytestmark = pytest.mark.since("ch02")
READ = tool_call("read_file", {"path": "a.txt"})


@pytest.fixture(autouse=True)
def project(agent):
    agent.write("a.txt", "alpha")


def second_question(agent, first_reply):
    return agent.run(first_reply, say(ANSWER), query=None, typed=["one", "two"])


def raw_call(arguments):
    return calls({**READ, "function": {"name": "read_file", "arguments": arguments}})


def test_reasoning_is_echoed_even_when_empty(agent):
    run = agent.run(calls(READ, reasoning_content=""), say(ANSWER))
    assert run.echoed[0]["reasoning_content"] == ""


@pytest.mark.since("ch01")
def test_reasoning_is_echoed_on_a_final_answer(agent):
    run = second_question(agent, say("One.", reasoning_content="Hm."))
    assert run.echoed == [{"role": "assistant", "content": "One.", "reasoning_content": "Hm."}]


def test_signature_and_unknown_fields_are_echoed_and_none_is_added(agent):
    signed = READ | {"id": "a", "index": 0, "extra_content": {"google": {"thought_signature": "s"}}}
    fields = {"reasoning_details": [{"data": "x", "id": None}], "novel": 1}
    run = agent.run(calls(signed, **fields), say(ANSWER))
    assert run.echoed == [{"role": "assistant", "tool_calls": [signed], **fields}]


@pytest.mark.only("ch04")
def test_a_deeply_nested_field_is_echoed(agent):
    assert agent.result_of(calls(READ, novel=json.loads("[" * 200 + "]" * 200))) == "alpha"


def test_nulls_are_not_sent_back(agent):
    entry = READ | {"index": None, "function": READ["function"] | {"strict": None}}
    run = agent.run(calls(entry, annotations=None, refusal=None), say(ANSWER))
    assert "null" not in json.dumps(run.messages)


def test_no_sampling_option_is_sent_by_default(agent):
    assert set(agent.run(say(ANSWER)).requests[0]) == {"model", "messages", "tools"}


def test_parallel_calls_are_all_answered_though_one_fails(agent):
    results = agent.run(calls(READ, tool_call("nope", {}), READ), say(ANSWER)).results
    assert [result[:5] for result in results] == ["alpha", "Error", "alpha"]


def test_stop_with_calls_runs_the_calls_and_shows_the_text(agent):
    run = agent.run(calls(READ, finish_reason="stop", content="Looking."), say(ANSWER))
    assert run.results == ["alpha"]
    assert "Looking." in run.stderr and run.stdout == ANSWER + "\n"


@pytest.mark.since("ch01")
def test_empty_calls_beside_text_are_a_final_answer(agent):
    run = second_question(agent, calls(content="One."))
    assert run.echoed == [{"role": "assistant", "content": "One."}]


@pytest.mark.since("ch00")
@pytest.mark.parametrize("content", [None, " \n", [{"type": "thinking", "text": "Hm."}]])
def test_empty_reply_is_no_answer(agent, content):
    agent.fails(say(content))


@pytest.mark.since("ch01")
def test_empty_reply_does_not_stay_in_the_history(agent):
    assert second_question(agent, say("")).echoed == []


@pytest.mark.only("ch00", "ch01")
def test_a_call_that_was_never_offered_is_no_answer(agent):
    agent.fails(calls(READ, content="Let me look."))


@pytest.mark.parametrize(
    "text",
    ['{"path": "a.t', '{"path": NaN}', '{"path": "a.txt"}{"path": "b"}', "[" * 100_000],
    ids=["cut-off", "nan", "two-objects", "deep"],
)
def test_bad_json_is_not_run_and_is_stored_as_an_empty_object(agent, text):
    run = agent.run(calls(tool_call("read_file", text), finish_reason="length"), say(ANSWER))
    assert run.results[0].startswith("Error:")
    assert run.echoed[0]["tool_calls"][0]["function"]["arguments"] == "{}"
    if agent.ours:
        assert "not valid JSON" in run.results[0] and text[-10:] in run.results[0]


def test_args_shape_an_object_is_accepted(agent):
    assert agent.result_of(raw_call({"path": "a.txt"})) == "alpha"


@pytest.mark.parametrize("arguments", ["", None, '"a.txt"', ["a.txt"]])
def test_args_shape_anything_else_is_an_error(agent, arguments):
    result = agent.result_of(raw_call(arguments))
    assert result.startswith("Error:")
    if agent.ours:
        assert ("JSON object" if arguments else "path is missing") in result


def test_ids_that_are_empty_or_repeated_are_replaced(agent):
    run = agent.run(calls(*(READ | {"id": id} for id in ["a", "a", "", None, 7])), say(ANSWER))
    first, *fresh = [entry["id"] for entry in run.echoed[0]["tool_calls"]]
    assert first == "a" and all(re.fullmatch(r"[A-Za-z0-9]{9}", id) for id in fresh)
    assert run.results == ["alpha"] * 5


def test_unknown_tool_gets_the_list_of_tools(agent):
    assert "read_file" in agent.refuses("open_file", path="a.txt")


def test_a_call_without_a_name_or_a_type_still_gets_a_result(agent):
    untyped = {"id": "b", "function": READ["function"]}
    results = agent.run(calls({"id": "a"}, None, untyped), say(ANSWER)).results
    assert [result[:5] for result in results] == ["Error", "Error", "alpha"]


def test_a_message_without_a_role_is_the_assistants(agent):
    assert agent.result_of(reply({"role": None, "tool_calls": [READ]})) == "alpha"


@pytest.mark.parametrize(
    "arguments, name",
    [({}, "path"), ({"path": 3}, "path"), ({"path": "a.txt", "workspace": "/"}, "workspace")],
)
def test_wrong_args_are_named(agent, arguments, name):
    result = agent.refuses("read_file", **arguments)
    assert name in result
    if agent.ours:
        assert result.startswith("Error: Malformed:")


@pytest.mark.since("ch04")
@pytest.mark.parametrize("timeout", [0, 601, True, "5", 1.5])
def test_wrong_args_keep_a_command_from_running(agent, timeout):
    assert "timeout" in agent.refuses("bash", command="touch ran", timeout=timeout)
    assert not (agent.workspace / "ran").exists()


@pytest.mark.since("ch04")
def test_wrong_args_null_means_left_out_and_a_whole_float_is_an_integer(agent):
    assert agent.tool("read_file", path="a.txt", offset=1.0, limit=None) == "alpha"
    assert agent.tool("read_file", path="a.txt", offset=None) == "alpha"


@pytest.mark.parametrize(
    "text",
    [
        'Sure. <tool_call>\n{"name": "read_file", "arguments": {"path": "a.txt"}}</tool_call>',
        '<｜DSML｜tool_calls><｜DSML｜invoke name="read_file">',
        "<tool_call>read_file\n<arg_key>path</arg_key>",
        "<|tool_calls_section_begin|>",
        '{"name": "read_file", "arguments": {"path": "a.txt"}}',
    ],
    ids=["qwen", "deepseek", "name-first", "section", "bare"],
)
def test_call_as_text_is_never_run_and_earns_a_hint(agent, text):
    run = agent.run(say(text), status=1 if agent.ours else None)
    assert "alpha" not in run.stdout + run.stderr
    if agent.ours:
        assert "tool parser" in run.stderr


@pytest.mark.parametrize("text", ["Qwen writes `<tool_call>{}`.", "Mistral writes [TOOL_CALLS]."])
def test_call_as_text_that_is_only_mentioned_is_an_ordinary_answer(agent, text):
    assert agent.run(say(text)).stdout == text + "\n"


@pytest.mark.only("ch02")
def test_call_as_text_in_the_second_reply_takes_ch03(agent):
    assert "ch03" in agent.fails(calls(READ), say("<｜DSML｜tool_calls>")).stderr


@pytest.mark.since("ch01")
def test_content_parts_show_their_text_and_are_echoed(agent):
    parts = [{"type": "thinking", "thinking": [{"text": "Hm."}]}, {"type": "text", "text": "One."}]
    run = second_question(agent, say(parts))
    assert run.stdout == f"One.\n{ANSWER}\n" and run.echoed[0]["content"] == parts


@pytest.mark.since("ch01")
def test_half_an_emoji_or_a_nan_does_not_poison_the_history(agent):
    run = second_question(agent, say("cut \ud83d", score=float("nan")))
    assert run.stdout.endswith(ANSWER + "\n") and run.echoed


@pytest.mark.since("ch03")
def test_runaway_stops_after_25_requests_by_default(agent):
    agent.fails(*[call("read_file", path="a.txt")] * 25)


@pytest.mark.only("ch00")
@pytest.mark.parametrize(
    "text",
    [
        "`get_weather(北京)`",
        "**get_weather**(北京)",
        "get_weather（北京）",
        "get\\_weather( 北京 )",
        "好的，请稍等！get_weather(北京)\nget_weather(上海)",
    ],
)
def test_text_protocol_finds_the_first_call_however_it_is_dressed(agent, text):
    run = agent.run(say(text), hear("小雨"), say(ANSWER), typed=["小雨"])
    assert run.stdout == ANSWER + "\n"
    if agent.ours:
        assert "get_weather(北京): 小雨" in run.messages[-1]["content"]


@pytest.mark.only("ch00")
def test_text_protocol_without_a_typed_result_is_no_answer(agent):
    agent.fails(say("get_weather(北京)"))
