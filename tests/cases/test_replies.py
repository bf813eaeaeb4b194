"""Replies as real providers send them. The first word of a test's name is its kind of case."""

import json
import os
import re

import pytest

from agent_tutor.script import call, calls, hear, reply, say, tool_call
from tests import expect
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


@pytest.mark.providers(idea="echo")
def test_reasoning_is_echoed_even_when_empty(agent):
    """Keep an empty reasoning_content in the history: drop only the fields that are null."""
    run = agent.run(calls(READ, reasoning_content=""), say(ANSWER))
    expect.equal("reasoning_content", run.echoed[0].get("reasoning_content"), "")


@pytest.mark.providers(idea="echo")
@pytest.mark.since("ch01")
def test_reasoning_is_echoed_on_a_final_answer(agent):
    """Without -q, answer each line of stdin, and keep each final answer in the history whole."""
    run = second_question(agent, say("One.", reasoning_content="Hm."))
    expect.equal(
        "what went back as assistant messages",
        run.echoed,
        [{"role": "assistant", "content": "One.", "reasoning_content": "Hm."}],
    )


@pytest.mark.providers(idea="echo")
def test_signature_and_unknown_fields_are_echoed_and_none_is_added(agent):
    """Send unknown fields back as they came, inside calls too, and add none, not even content."""
    signed = READ | {"id": "a", "index": 0, "extra_content": {"google": {"thought_signature": "s"}}}
    fields = {"reasoning_details": [{"data": "x", "id": None}], "novel": 1}
    run = agent.run(calls(signed, **fields), say(ANSWER))
    expect.equal(
        "what went back as assistant messages",
        run.echoed,
        [{"role": "assistant", "tool_calls": [signed], **fields}],
    )


@pytest.mark.providers(idea="echo")
@pytest.mark.only("ch04")
def test_a_deeply_nested_field_is_echoed(agent):
    """Send a field back however deeply it is nested."""
    expect.equal(
        "the result", agent.result_of(calls(READ, novel=json.loads("[" * 200 + "]" * 200))), "alpha"
    )


@pytest.mark.providers
def test_nulls_are_not_sent_back(agent):
    """Leave null fields out of the assistant's message, and out of its calls."""
    entry = READ | {"index": None, "function": READ["function"] | {"strict": None}}
    run = agent.run(calls(entry, annotations=None, refusal=None), say(ANSWER))
    expect.lacks("the history", json.dumps(run.messages), "null")


@pytest.mark.providers
def test_no_sampling_option_is_sent_by_default(agent):
    """Send no temperature or other option by default: some models refuse them."""
    extras = set(agent.run(say(ANSWER)).requests[0]) - {"model", "messages", "tools"}
    harmless = set() if agent.ours else {"stream", "tool_choice"}
    expect.equal("the list of further fields in the request", sorted(extras - harmless), [])


@pytest.mark.mistakes
def test_parallel_calls_are_all_answered_though_one_fails(agent):
    """When one call of several fails, give it an Error: result, and still run the others."""
    results = agent.run(calls(READ, tool_call("nope", {}), READ), say(ANSWER)).results
    expect.equal("the results' starts", [r[:5] for r in results], ["alpha", "Error", "alpha"])


@pytest.mark.providers
def test_stop_with_calls_runs_the_calls_and_shows_the_text(agent):
    """Run the calls even if finish_reason is stop, and show the text beside them on stderr."""
    run = agent.run(calls(READ, finish_reason="stop", content="Looking."), say(ANSWER))
    expect.equal("the results", run.results, ["alpha"])
    expect.holds("stderr", run.stderr, "Looking.")
    expect.equal("stdout", run.stdout, ANSWER + "\n")


@pytest.mark.providers
@pytest.mark.since("ch01")
def test_empty_calls_beside_text_are_a_final_answer(agent):
    """Take tool_calls: [] as no calls, and leave that key out of the history."""
    run = second_question(agent, calls(content="One."))
    expect.equal(
        "what went back as assistant messages",
        run.echoed,
        [{"role": "assistant", "content": "One."}],
    )


@pytest.mark.mistakes(idea="empty reply")
@pytest.mark.since("ch00")
@pytest.mark.parametrize("content", [None, " \n", [{"type": "thinking", "text": "Hm."}]])
def test_empty_reply_is_no_answer(agent, content):
    """When a reply has neither calls nor text, say so on stderr and exit with 1; white space is not
    text, and in a content list only the parts of type text are."""
    agent.fails(say(content))


@pytest.mark.mistakes(idea="empty reply")
@pytest.mark.since("ch01")
def test_empty_reply_does_not_stay_in_the_history(agent):
    """Without -q, answer each line of stdin; after an empty reply, keep it out of the history and
    go on."""
    expect.equal("the history's assistant messages", second_question(agent, say("")).echoed, [])


@pytest.mark.mistakes
@pytest.mark.only("ch00", "ch01")
def test_a_call_that_was_never_offered_is_no_answer(agent):
    """When a reply has calls although you offered no tools, exit with 1 and a message."""
    agent.fails(calls(READ, content="Let me look."))


@pytest.mark.mistakes
@pytest.mark.parametrize(
    "text",
    ['{"path": "a.t', '{"path": NaN}', '{"path": "a.txt"}{"path": "b"}', "[" * 100_000],
    ids=["cut-off", "nan", "two-objects", "deep"],
)
def test_bad_json_is_not_run_and_is_stored_as_an_empty_object(agent, text):
    """Answer arguments that are not strict JSON with an Error:, and store them in the history as
    "{}"; Python's json.loads lets NaN through, and raises RecursionError on deep nesting."""
    run = agent.run(calls(tool_call("read_file", text), finish_reason="length"), say(ANSWER))
    expect.starts("the result", run.results[0], "Error:")
    stored = run.echoed[0]["tool_calls"][0]["function"]["arguments"]
    expect.equal("the arguments in the history", stored, "{}")
    if agent.ours:
        assert "not valid JSON" in run.results[0] and text[-10:] in run.results[0]


@pytest.mark.providers
def test_args_shape_an_object_is_accepted(agent):
    """Accept arguments that arrive as an object, and store them in the history as a string of
    JSON."""
    expect.equal("the result", agent.result_of(raw_call({"path": "a.txt"})), "alpha")


@pytest.mark.mistakes
@pytest.mark.parametrize("arguments", ["", None, '"a.txt"', ["a.txt"]])
def test_args_shape_anything_else_is_an_error(agent, arguments):
    """Answer arguments that are not a JSON object with an Error:, and store them in the history as
    "{}"."""
    result = agent.result_of(raw_call(arguments))
    expect.starts("the result", result, "Error:")
    if agent.ours:
        assert ("JSON object" if arguments else "path is missing") in result


@pytest.mark.providers
def test_ids_that_are_empty_or_repeated_are_replaced(agent):
    """Give each call whose id is missing, repeated or not text a fresh one of 9 letters and
    digits."""
    run = agent.run(calls(*(READ | {"id": id} for id in ["a", "a", "", None, 7])), say(ANSWER))
    first, *fresh = [entry["id"] for entry in run.echoed[0]["tool_calls"]]
    expect.equal("the first id", first, "a")
    for id in fresh:
        assert re.fullmatch(r"[A-Za-z0-9]{9}", id), f"{id!r} should be 9 letters and digits"
    expect.equal("the results", run.results, ["alpha"] * 5)


@pytest.mark.mistakes
def test_unknown_tool_gets_the_list_of_tools(agent):
    """Answer an unknown tool with an Error: that lists the tools that there are."""
    expect.holds("the result", agent.refuses("open_file", path="a.txt"), "read_file")


@pytest.mark.providers
def test_a_call_without_a_name_or_a_type_still_gets_a_result(agent):
    """Fill in a call's missing type or name before it goes into the history, and give it a
    result."""
    untyped = {"id": "b", "function": READ["function"]}
    results = agent.run(calls({"id": "a"}, None, untyped), say(ANSWER)).results
    expect.equal("the results' starts", [r[:5] for r in results], ["Error", "Error", "alpha"])


@pytest.mark.providers
def test_a_message_without_a_role_is_the_assistants(agent):
    """Set the role of the reply to assistant, even if the server left it out."""
    expect.equal(
        "the result", agent.result_of(reply({"role": None, "tool_calls": [READ]})), "alpha"
    )


@pytest.mark.mistakes(idea="arguments")
@pytest.mark.parametrize(
    "arguments, name",
    [({}, "path"), ({"path": 3}, "path"), ({"path": "a.txt", "workspace": "/"}, "workspace")],
)
def test_wrong_args_are_named(agent, arguments, name):
    """Check the arguments against the schema, and name the one that is missing, extra or of the
    wrong type."""
    result = agent.refuses("read_file", **arguments)
    expect.holds("the result", result, name)
    if agent.ours:
        assert result.startswith("Error: Malformed:")


@pytest.mark.mistakes(idea="arguments")
@pytest.mark.since("ch04")
@pytest.mark.parametrize("timeout", [0, 601, True, "5", 1.5])
def test_wrong_args_keep_a_command_from_running(agent, timeout):
    """Run no command unless its timeout is a whole number from 1 to 600; name timeout in the
    Error:."""
    expect.holds(
        "the result", agent.refuses("bash", command="touch ran", timeout=timeout), "timeout"
    )
    expect.lacks("the workspace's listing", os.listdir(agent.workspace), "ran")


@pytest.mark.files
@pytest.mark.since("ch04")
def test_wrong_args_null_means_left_out_and_a_whole_float_is_an_integer(agent):
    """Take null for an optional argument as left out, and 1.0 as the integer 1."""
    expect.equal(
        "the result", agent.tool("read_file", path="a.txt", offset=1.0, limit=None), "alpha"
    )
    expect.equal("the result", agent.tool("read_file", path="a.txt", offset=None), "alpha")


@pytest.mark.mistakes(idea="call as text")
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
    """When content is a model's own call markup (a tag with tool_call in its name, or bare JSON
    with name and arguments), run nothing, and exit with 1: it is no answer."""
    run = agent.run(say(text), status=1)
    expect.lacks("the output", run.stdout + run.stderr, "alpha")
    if agent.ours:
        assert "tool parser" in run.stderr


@pytest.mark.mistakes(idea="call as text")
@pytest.mark.parametrize("text", ["Qwen writes `<tool_call>{}`.", "Mistral writes [TOOL_CALLS]."])
def test_call_as_text_that_is_only_mentioned_is_an_ordinary_answer(agent, text):
    """Print an answer like any other if its call markup is in backticks or inside a sentence."""
    expect.equal("stdout", agent.run(say(text)).stdout, text + "\n")


@pytest.mark.interface
@pytest.mark.only("ch02")
def test_call_as_text_in_the_second_reply_takes_ch03(agent):
    """Treat call markup in the second reply as a second round: exit with 1, and point to ch03."""
    expect.holds("stderr", agent.fails(calls(READ), say("<｜DSML｜tool_calls>")).stderr, "ch03")


@pytest.mark.providers
@pytest.mark.since("ch01")
def test_content_parts_show_their_text_and_are_echoed(agent):
    """When content is a list, print only its text parts, and send the list back as it came."""
    parts = [{"type": "thinking", "thinking": [{"text": "Hm."}]}, {"type": "text", "text": "One."}]
    run = second_question(agent, say(parts))
    expect.holds("stdout", run.stdout, "One.\n", ANSWER)
    expect.lacks("stdout", run.stdout, "Hm.")
    assert not agent.ours or run.stdout == f"One.\n{ANSWER}\n", f"stdout is {run.stdout!r}"
    expect.equal("the content that went back", run.echoed[0]["content"], parts)


@pytest.mark.providers
@pytest.mark.since("ch01")
def test_half_an_emoji_or_a_nan_does_not_poison_the_history(agent):
    """Before you print or send, replace half a surrogate pair with ? and NaN with the string "NaN",
    or every later request fails."""
    run = second_question(agent, say("cut \ud83d", score=float("nan")))
    expect.holds("stdout", run.stdout, ANSWER + "\n")
    assert run.echoed, "the first answer should stay in the history, and is gone"


@pytest.mark.mistakes
@pytest.mark.since("ch03")
def test_runaway_stops_after_25_requests_by_default(agent):
    """By default, stop after exactly 25 requests, with a message on stderr and exit status 1."""
    agent.fails(*[call("read_file", path="a.txt")] * 25)


@pytest.mark.mistakes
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
    """Find the first call despite backticks, bold type, an escaped underscore or full-width
    brackets."""
    run = agent.run(say(text), hear("小雨"), say(ANSWER), typed=["小雨"])
    expect.equal("stdout", run.stdout, ANSWER + "\n")
    if agent.ours:
        assert "get_weather(北京): 小雨" in run.messages[-1]["content"]


@pytest.mark.mistakes
@pytest.mark.only("ch00")
def test_text_protocol_without_a_typed_result_is_no_answer(agent):
    """When the input ends before a result is typed, exit with 1 and a message, with nothing on
    stdout."""
    agent.fails(say("get_weather(北京)"))


@pytest.mark.providers(idea="thoughts")
@pytest.mark.since("ch01")
def test_think_at_the_start_is_not_the_answer_and_goes_back_whole(agent):
    """Print only what follows a leading <think>...</think>, and send the content back whole."""
    content = "<think>\nHm.\n</think>\n\nQwen writes <think>x</think> first."
    run = second_question(agent, say(content))
    expect.holds("stdout", run.stdout, "Qwen writes <think>x</think> first.")
    expect.lacks("stdout", run.stdout, "Hm.")
    expect.equal("the content that went back", run.echoed[0]["content"], content)


@pytest.mark.providers(idea="thoughts")
@pytest.mark.only("ch00")
def test_think_holds_no_call(agent):
    """Do not look for a call inside a leading <think>...</think>."""
    run = agent.run(say(f"<think>get_weather(北京)? No.</think>{ANSWER}"))
    expect.equal("stdout", run.stdout, ANSWER + "\n")


@pytest.mark.providers(idea="thoughts")
@pytest.mark.since("ch00")
@pytest.mark.parametrize("field", ["content", "reasoning_content", "refusal"])
def test_a_thought_or_a_refusal_alone_is_no_answer_but_is_shown_whole(agent, field):
    """When a reply holds only a refusal or a thought (reasoning_content, or a leading <think>, even
    one that is never closed), show all of it on stderr, and exit with 1."""
    text = "<think>" * (field == "content") + "Let me see. " * 40 + "The end."
    expect.holds("stderr", agent.fails(reply({field: text})).stderr, text.removeprefix("<think>"))


@pytest.mark.providers
@pytest.mark.since("ch00")
@pytest.mark.parametrize("reason", ["length", "content_filter"])
def test_an_answer_that_was_cut_is_printed_with_a_notice(agent, reason):
    """When finish_reason is length or content_filter, print the answer, and say "cut" on stderr."""
    run = agent.run(reply({"content": ANSWER}, reason))
    expect.holds("stdout", run.stdout, ANSWER)
    expect.holds("stderr", run.stderr, "cut")


@pytest.mark.mistakes
def test_a_name_with_white_space_around_it_runs(agent):
    """Trim the white space around a tool's name."""
    result = agent.result_of(calls(tool_call("read_file\n", {"path": "a.txt"})))
    expect.equal("the result", result, "alpha")


@pytest.mark.mistakes
@pytest.mark.ours
@pytest.mark.only("ch03")
@pytest.mark.parametrize(
    "text, is_call",
    [
        ('I will look.\n<minimax:tool_call><invoke name="read_file">\n</invoke>', True),
        ("Reading.<acme:tool_call>\n<function=read_file>\n<parameter=path>a</parameter>", True),
        ('<function_calls>\n<invoke name="read_file">\n</function_calls>\nOne moment.', True),
        ('<|python_tag|>{"name": "read_file", "parameters": {}}', True),
        ('[TOOL_CALLS]read_file[ARGS]{"path": "a.txt"}', True),
        ('Let me see<tool_call>{"name": "read_file", "arguments": {"pa', True),
        ("It wraps each call in <tool_call>{...}</tool_call> tags.", False),
        ('Qwen writes <tool_call>{"name": "f"}</tool_call>, and the server parses it.', False),
        ("<tool_call> 是模型自己的标记。", False),
        ("Like this:\n<tool_call>{...}</tool_call>", False),
        ("See [tool_calls](a.md), or #include <functional>", False),
    ],
)
def test_call_as_text_is_told_from_talk_about_it_whoever_the_vendor(agent, text, is_call):
    run = agent.run(say(text), status=int(is_call))
    assert ("tool parser" in run.stderr, run.stdout) == (is_call, "" if is_call else text + "\n")
