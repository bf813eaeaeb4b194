"""Replies as real providers send them."""

import json
import re

import pytest

from agent_tutor.language import _
from agent_tutor.model.script import call, calls, reply, say, tool_call
from tests.grader import expect
from tests.grader.harness import ANSWER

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
    """An empty reasoning_content goes back to the model too.

    When you drop fields from a message, test with "is None", so that an empty string stays.
    Why: Some providers refuse the request if the field is missing, even if it was empty.
    Look up: None.
    """
    run = agent.run(calls(READ, reasoning_content=""), say(ANSWER))
    expect.equal(
        _("The reasoning_content that was sent back"), run.echoed[0].get("reasoning_content"), ""
    )


@pytest.mark.providers(idea="echo")
def test_reasoning_is_echoed_on_a_final_answer(agent):
    """In a conversation, an answer goes back to the model with all its fields.

    Without -q, answer each line of input. Keep the model's whole message in the history after an
    answer too, not only after a tool call.
    Why: Some providers need the earlier reasoning_content in later requests.
    Look up: openai.BaseModel.model_dump.
    """
    run = second_question(agent, say("One.", reasoning_content="Hm."))
    expect.equal(
        expect.REPLIES,
        run.echoed,
        [{"role": "assistant", "content": "One.", "reasoning_content": "Hm."}],
    )


@pytest.mark.providers(idea="echo")
def test_signature_and_unknown_fields_are_echoed_and_none_is_added(agent):
    """Fields that your program does not know go back unchanged, and no field is added.

    Keep unknown fields exactly as they came, also inside tool calls. Do not add any, not even an
    empty content.
    Why: Gemini puts a signature in each call, and refuses the next request without it.
    Look up: openai.BaseModel.model_dump.
    """
    signed = READ | {"id": "a", "index": 0, "extra_content": {"google": {"thought_signature": "s"}}}
    fields = {"reasoning_details": [{"data": "x", "id": None}], "novel": 1}
    run = agent.run(reply({"tool_calls": [signed], **fields}), say(ANSWER))
    expect.equal(
        expect.REPLIES,
        run.echoed,
        [{"role": "assistant", "tool_calls": [signed], **fields}],
    )


@pytest.mark.providers(idea="echo")
def test_a_deeply_nested_field_is_echoed(agent):
    """A field that is nested 200 levels deep goes back to the model without a crash.

    Keep the reply as the plain dicts and lists that JSON gives you. If your own function walks
    through them, check that it can go 200 levels deep.
    Why: A provider's own fields can have any shape.
    Look up: json.loads, RecursionError.
    """
    deep = reply({"tool_calls": [READ], "novel": json.loads("[" * 200 + "]" * 200)})
    expect.equal(expect.RESULT, agent.result_of(deep), "alpha")


@pytest.mark.providers
def test_nulls_are_not_sent_back(agent):
    """Fields whose value is null are not sent back.

    Leave out every field that is None, both in the model's message and inside its tool calls. The
    exclude_none option does this.
    Why: Some servers send null fields but refuse to receive them.
    Look up: openai.BaseModel.model_dump.
    """
    entry = READ | {"index": None, "function": READ["function"] | {"strict": None}}
    message = {"content": None, "tool_calls": [entry], "annotations": None, "refusal": None}
    run = agent.run(reply(message), say(ANSWER))
    expect.lacks(expect.HISTORY, json.dumps(run.messages), "null")


@pytest.mark.providers
def test_no_sampling_option_is_sent_by_default(agent):
    """The request has no options such as temperature.

    Send only model, messages and tools, unless the user asks for more.
    Why: Some models refuse a request that sets temperature or max_tokens.
    Look up: openai.OpenAI.
    """
    extras = set(agent.run(say(ANSWER)).requests[0]) - {"model", "messages", "tools"}
    harmless = set() if agent.ours else {"stream", "tool_choice"}
    expect.equal(_("The list of extra fields in the request"), sorted(extras - harmless), [])


@pytest.mark.mistakes
def test_parallel_calls_are_all_answered_though_one_fails(agent):
    """When one of three calls fails, the other two still run.

    Catch errors around each call, not around the whole loop. Give the failed call a result that
    starts with "Error:", and run the next call.
    Why: A provider refuses a history in which any call has no result.
    Look up: try.
    """
    reply = calls(READ | {"id": "a"}, tool_call("nope", {}, id="b"), READ | {"id": "c"})
    results = agent.run(reply, say(ANSWER)).results
    expect.equal(
        _("The list of tool results, each cut to 5 characters,"),
        [r[:5] for r in results],
        ["alpha", "Error", "alpha"],
    )


@pytest.mark.providers
def test_stop_with_calls_runs_the_calls_and_shows_the_text(agent):
    """Tool calls run even if finish_reason is "stop", and the text beside them is shown on stderr.

    Decide by tool_calls, not by finish_reason. If a reply has both calls and text, print the text
    on stderr.
    Why: Some servers always say "stop". The text tells the user what the model is doing, but it is
    not the answer.
    Look up: print, sys.stderr.
    """
    run = agent.run(calls(READ, finish_reason="stop", content="Looking."), say(ANSWER))
    expect.equal(_("The list of tool results"), run.results, ["alpha"])
    expect.holds(expect.STDERR, run.stderr, "Looking.")
    expect.equal(expect.STDOUT, run.stdout, ANSWER + "\n")


@pytest.mark.providers
def test_empty_calls_beside_text_are_a_final_answer(agent):
    """A reply with text and an empty tool_calls list is an answer, and the empty list is not sent
    back.

    If tool_calls is an empty list, remove that field before you add the message to the history.
    Why: Some servers send an empty list, and others refuse to receive one.
    Look up: dict.pop.
    """
    run = second_question(agent, calls(content="One."))
    expect.equal(
        expect.REPLIES,
        run.echoed,
        [{"role": "assistant", "content": "One."}],
    )


@pytest.mark.mistakes(idea="empty reply")
@pytest.mark.parametrize("content", [None, " \n"])
def test_empty_reply_is_no_answer(agent, content):
    """When a reply has no text and no tool calls, your program says so on stderr and exits with
    status 1.

    Check the text before you print it, and count None or only spaces as no text. In that case print
    nothing on stdout, print a message on stderr (the output for errors), and exit with status 1.
    Why: Models sometimes return nothing, and that must not look like success.
    Look up: str.strip, sys.exit.
    """
    agent.fails(say(content))


@pytest.mark.mistakes(idea="empty reply")
def test_empty_reply_does_not_stay_in_the_history(agent):
    """In a conversation, an empty reply is left out of the history, and the next question is
    answered.

    Without -q, do not exit after an empty reply. Remove it from the history, and read the next
    question.
    Why: Some providers refuse every request that has an empty message in its history.
    Look up: list.pop, continue.
    """
    expect.equal(expect.REPLIES, second_question(agent, say("")).echoed, [])


@pytest.mark.mistakes
@pytest.mark.parametrize(
    "text",
    ['{"path": "a.t', '{"path": NaN}', '{"path": "a.txt"}{"path": "b"}', "[" * 100_000],
    ids=["cut-off", "nan", "two-objects", "deep"],
)
def test_bad_json_is_not_run_and_is_stored_as_an_empty_object(agent, text):
    """When the arguments are broken JSON, the model gets an error, and the history has "{}" in
    their place.

    Try to parse each call's arguments before you add the model's message to the history. If that
    fails in any way, store "{}" as the arguments, and return a result that starts with "Error:".
    Refuse NaN too, with the parse_constant option.
    Why: A long reply can be cut off in the middle, and some servers refuse every request that has
    broken JSON in its history.
    Look up: json.loads.
    """
    reason = "length" if agent.ours else "tool_calls"  # a chapter rightly stops at "length"
    run = agent.run(calls(tool_call("read_file", text), finish_reason=reason), say(ANSWER))
    expect.starts(expect.RESULT, run.results[0], "Error:")
    stored = run.echoed[0]["tool_calls"][0]["function"]["arguments"]
    expect.equal(_("The value of arguments in the history"), stored, "{}")
    if agent.ours:
        assert "not valid JSON" in run.results[0] and text[-10:] in run.results[0]


@pytest.mark.providers
def test_args_shape_an_object_is_accepted(agent):
    """Arguments that arrive as a JSON object, and not as a string, still work.

    If the arguments are already a dict, turn them into a JSON string before you store and run the
    call.
    Why: Some local servers send an object, but the history must contain a string.
    Look up: isinstance, json.dumps.
    """
    expect.equal(expect.RESULT, agent.result_of(raw_call({"path": "a.txt"})), "alpha")


@pytest.mark.mistakes
@pytest.mark.parametrize("arguments", ["", None, '"a.txt"', ["a.txt"]])
def test_args_shape_anything_else_is_an_error(agent, arguments):
    """When the arguments are empty, a string or a list, the model gets an error.

    Check that the parsed arguments are a dict. If they are not, treat them like broken JSON: store
    "{}" in the history, and return a result that starts with "Error:".
    Why: "a.txt" is valid JSON, but it does not say which argument it is for.
    Look up: isinstance, dict.
    """
    result = agent.result_of(raw_call(arguments))
    expect.starts(expect.RESULT, result, "Error:")
    if agent.ours:
        assert ("JSON object" if arguments else "path is missing") in result


@pytest.mark.providers
def test_ids_that_are_empty_or_repeated_are_replaced(agent):
    """A tool call whose id is missing or repeated gets a new id.

    If an id is empty, is not a string, or was already used in this reply, replace it with 9 random
    letters and digits. Use the new id in both the call and its result.
    Why: Each result must match exactly one call, and Mistral accepts only ids of this form.
    Look up: random.choices, string.ascii_letters.
    """
    run = agent.run(calls(*(READ | {"id": id} for id in ["a", "a", "", None, 7])), say(ANSWER))
    first, *fresh = [entry["id"] for entry in run.echoed[0]["tool_calls"]]
    expect.equal(_("The id of the first call"), first, "a")
    for id in fresh:
        assert re.fullmatch(r"[A-Za-z0-9]{9}", id), _(
            "A new id should be 9 letters and digits, but one is {id}."
        ).format(id=expect.short(id))
    expect.equal(_("The list of tool results"), run.results, ["alpha"] * 5)


@pytest.mark.mistakes
def test_unknown_tool_gets_the_list_of_tools(agent):
    """When the model calls a tool that does not exist, the result lists the tools that do.

    Check the tool's name before you call it. If you have no such tool, return a result that starts
    with "Error:" and lists the names of your tools.
    Why: Models invent names such as open_file. With the list, the model can correct itself in one
    step.
    Look up: dict.keys, str.join.
    """
    expect.holds(expect.RESULT, agent.refuses("open_file", path="a.txt"), "read_file")


@pytest.mark.providers
def test_a_call_without_a_name_or_a_type_still_gets_a_result(agent):
    """A tool call with missing parts still gets a result.

    Complete each call before you store it, even one that is null. Give it an id, the type
    "function", a name such as "unknown", and "{}" as its arguments, where these are missing. A call
    that had no name gets an error.
    Why: One incomplete call in the history makes every later request fail.
    Look up: dict.setdefault.
    """
    untyped = {"id": "b", "function": READ["function"]}
    results = agent.run(calls({"id": "a"}, None, untyped), say(ANSWER)).results
    expect.equal(
        _("The list of tool results, each cut to 5 characters,"),
        [r[:5] for r in results],
        ["Error", "Error", "alpha"],
    )


@pytest.mark.providers
def test_a_message_without_a_role_is_the_assistants(agent):
    """A reply without a role goes into the history with the role "assistant".

    Always set the role of the model's message to "assistant" before you store it.
    Why: Some servers leave the role out, but every message in a request must have one.
    Look up: dict.update.
    """
    expect.equal(
        expect.RESULT, agent.result_of(reply({"role": None, "tool_calls": [READ]})), "alpha"
    )


@pytest.mark.mistakes(idea="arguments")
@pytest.mark.parametrize(
    "arguments, name",
    [({}, "path"), ({"path": 3}, "path"), ({"path": "a.txt", "workspace": "/"}, "workspace")],
)
def test_wrong_args_are_named(agent, arguments, name):
    """When an argument is missing, unknown or of the wrong type, the error names that argument.

    Before you run a tool, compare its arguments with its schema (the "parameters" that you
    declared). Return a result that starts with "Error:" and names the wrong argument.
    Why: Python's own error describes your code, which the model cannot see.
    Look up: isinstance, dict.items.
    """
    result = agent.refuses("read_file", **arguments)
    expect.holds_word(expect.RESULT, result, name)
    if agent.ours:
        assert result.startswith("Error: Malformed:")


@pytest.mark.mistakes(idea="arguments")
@pytest.mark.since("ch04")
@pytest.mark.parametrize("timeout", [0, 601, True, "5", 1.5])
def test_wrong_args_keep_a_command_from_running(agent, timeout):
    """When the timeout argument of bash is wrong, the command does not run, and the error names
    timeout.

    Check the arguments of bash before you run anything. If your bash has a timeout argument, accept
    only a whole number from 1 to 600. Note that Python counts True as an int.
    Why: After a command has run, it is too late to refuse it.
    Look up: isinstance, bool.
    """
    expect.holds(
        expect.RESULT, agent.refuses("bash", command="touch ran", timeout=timeout), "timeout"
    )
    expect.no_file(agent, "ran")


@pytest.mark.files
@pytest.mark.since("ch04")
def test_wrong_args_null_means_left_out_and_a_whole_float_is_an_integer(agent):
    """read_file accepts null for an optional argument, and 1.0 for an integer.

    Before you check the arguments, drop optional ones that are None, and turn a number such as 1.0
    into 1.
    Why: Some models fill in every argument, and JSON does not separate 1.0 from 1.
    Look up: float.is_integer.
    """
    expect.equal(
        expect.RESULT, agent.tool("read_file", path="a.txt", offset=1.0, limit=None), "alpha"
    )
    expect.equal(expect.RESULT, agent.tool("read_file", path="a.txt", offset=None), "alpha")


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
    """When the model writes a tool call in its text, nothing runs, and your program exits with
    status 1.

    Look in the text for a tag with tool_call in its name, or for JSON that has "arguments" and the
    "name" of one of your tools. If you find one, run nothing, print a message on stderr, and exit
    with status 1.
    Why: A local server with a wrong setting passes calls on as text, and that text is not an
    answer.
    Look up: re.search, json.loads.
    """
    run = agent.run(say(text), status=1)
    expect.lacks(expect.OUTPUT, run.stdout + run.stderr, "alpha")
    if agent.ours:
        assert "tool parser" in run.stderr


@pytest.mark.mistakes(idea="call as text")
@pytest.mark.parametrize("text", ["Qwen writes `<tool_call>{}`.", "Mistral writes [TOOL_CALLS]."])
def test_call_as_text_that_is_only_mentioned_is_an_ordinary_answer(agent, text):
    """An answer that only talks about tool calls is printed like any other answer.

    When you look for a call in the text, skip what is in backticks, and skip a tag that is only a
    word in a sentence.
    Why: A user may ask how tool calls work, and must still get the answer.
    Look up: re.sub.
    """
    expect.equal(expect.STDOUT, agent.run(say(text)).stdout, text + "\n")


@pytest.mark.providers(idea="content parts")
def test_content_parts_without_a_text_part_are_no_answer(agent):
    """When content is a list with no text part, your program says so and exits with status 1.

    Join the text parts first, and then do your check for an empty reply.
    Why: The list is not empty, but it contains only the model's thinking.
    Look up: str.join.
    """
    agent.fails(say([{"type": "thinking", "text": "Hm."}]))


@pytest.mark.providers(idea="content parts")
def test_content_parts_show_their_text_and_are_echoed(agent):
    """When content is a list of parts, only the text parts are printed, and the list goes back
    unchanged.

    If content is a list, join the "text" of the parts whose "type" is "text", and print that. Keep
    the list in the history.
    Why: Some providers send the thinking and the answer as separate parts.
    Look up: isinstance, str.join.
    """
    parts = [{"type": "thinking", "thinking": [{"text": "Hm."}]}, {"type": "text", "text": "One."}]
    run = second_question(agent, say(parts))
    expect.holds(expect.STDOUT, run.stdout, "One.\n", ANSWER)
    expect.lacks(expect.STDOUT, run.stdout, "Hm.")
    if agent.ours:
        assert run.stdout == f"One.\n{ANSWER}\n"
    expect.equal(_("The content that was sent back"), run.echoed[0]["content"], parts)


@pytest.mark.providers
def test_half_an_emoji_or_a_nan_does_not_poison_the_history(agent):
    """After a reply with half an emoji or the number NaN, the conversation continues.

    Before you print or store a reply, replace characters that UTF-8 cannot encode with "?"
    (errors="replace" does this), and replace NaN with the string "NaN".
    Why: Neither can be sent as JSON, so every later request would fail.
    Look up: str.encode, math.isnan.
    """
    run = second_question(agent, reply({"content": "cut \ud83d", "score": float("nan")}))
    expect.holds(expect.STDOUT, run.stdout, ANSWER + "\n")
    assert run.echoed, _("The first answer is missing from the history.")


@pytest.mark.mistakes
def test_runaway_stops_after_25_requests_by_default(agent):
    """When the model never stops calling tools, your program stops after exactly 25 requests, and
    says why.

    Set the step limit to 25. At the limit, print a message on stderr and exit with status 1.
    Why: Without a message, the user cannot tell why there is no answer.
    Look up: range, sys.exit.
    """
    agent.fails(*[call("read_file", path="a.txt")] * 25)


@pytest.mark.providers(idea="thoughts")
def test_think_at_the_start_is_not_the_answer_and_goes_back_whole(agent):
    """When a reply starts with <think>...</think>, only the text after it is printed.

    If the text starts with <think>, print only what follows the first </think>. Keep the full text
    in the history.
    Why: Some models write their thinking before the answer, and the user wants only the answer.
    Look up: str.startswith, str.partition.
    """
    content = "<think>\nHm.\n</think>\n\nQwen writes <think>x</think> first."
    run = second_question(agent, say(content))
    expect.holds(expect.STDOUT, run.stdout, "Qwen writes <think>x</think> first.")
    expect.lacks(expect.STDOUT, run.stdout, "Hm.")
    expect.equal(_("The content that was sent back"), run.echoed[0]["content"], content)


@pytest.mark.providers(idea="thoughts")
@pytest.mark.parametrize("field", ["content", "reasoning_content", "refusal"])
def test_a_thought_or_a_refusal_alone_is_no_answer_but_is_shown_whole(agent, field):
    """When a reply has only thinking or a refusal, your program shows all of it on stderr and exits
    with status 1.

    If there is no answer, look in the reasoning_content and refusal fields, and after a <think>
    that is never closed. Print all that you find on stderr, and exit with status 1.
    Why: That text is the user's only clue to why there is no answer.
    Look up: getattr, sys.stderr.
    """
    text = "<think>" * (field == "content") + "Let me see. " * 40 + "The end."
    expect.holds(
        expect.STDERR, agent.fails(reply({field: text})).stderr, text.removeprefix("<think>")
    )


@pytest.mark.providers
@pytest.mark.parametrize("reason", ["length", "content_filter"])
def test_an_answer_that_was_cut_is_no_answer(agent, reason):
    """When the server cuts an answer short, your program says so on stderr and exits with status 1.

    Read finish_reason, which is next to the message in the response. If it is "length" or
    "content_filter", print nothing on stdout. Print a message on stderr, and exit with status 1.
    Why: "The total is 12" looks complete, even if the total is 1250.
    Look up: sys.exit.
    """
    agent.fails(reply({"content": "The total is 12"}, reason))


@pytest.mark.mistakes
def test_a_name_with_white_space_around_it_runs(agent):
    """A tool name with a space or a line break around it still works.

    Remove the spaces and line breaks around the tool's name. Do it before you add the model's
    message to the history, because some providers refuse such a name.
    Why: Some models add a line break after the name. The meaning is clear, so an error would only
    waste a step.
    Look up: str.strip.
    """
    result = agent.result_of(calls(tool_call("read_file\n", {"path": "a.txt"})))
    expect.equal(expect.RESULT, result, "alpha")


@pytest.mark.mistakes
@pytest.mark.ours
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


@pytest.mark.mistakes
def test_an_invented_name_does_not_spoil_the_history(agent):
    """After a call to a tool with a dot in its name, the next request is still accepted.

    Before you add the model's message to the history, replace each character of a tool's name that
    is not an English letter, a digit, _ or - with _. The call still gets an error.
    Why: Some models invent the tool multi_tool_use.parallel, and OpenAI refuses a history with that
    name in it.
    Look up: re.sub.
    """
    agent.refuses("multi_tool_use.parallel", tool_uses=[])
