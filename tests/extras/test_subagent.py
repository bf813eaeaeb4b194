"""A subagent has a history of its own, and limits that the model cannot lift."""

import json

from agent_tutor.model.wire import tool_names
from agent_tutor.testing import call, calls, hear, refusal, say, tool_call

DELEGATE = call("delegate", task="Read a.txt.")


def test_the_subagent_gets_only_its_task_and_gives_back_only_its_answer(extra):
    extra.write("a.txt", "long notes")
    read = call("read_file", path="a.txt")
    run = extra.run(DELEGATE, read, hear("long notes"), say("Short."), say("Done."), query="Secret")
    first, child, _, last = run.requests
    assert [each["content"] for each in child["messages"][1:]] == ["Read a.txt."]
    assert tool_names(first) == tool_names(last) == ["read_file", "delegate"]
    assert tool_names(child) == ["read_file"]
    assert run.results == ["Short."] and "long notes" not in json.dumps(last)
    assert run.stdout == "Done.\n"


def test_each_subagent_starts_with_a_new_history(extra):
    both = calls(tool_call("delegate", {"task": "One"}), tool_call("delegate", {"task": "Two"}))
    run = extra.run(both, hear("One"), say("1"), hear("Two"), say("2"), say("Done."))
    assert [len(request["messages"]) for request in run.requests] == [2, 2, 2, 5]
    assert run.results == ["1", "2"]


def test_a_subagent_cannot_delegate_even_if_it_names_a_depth(extra):
    deeper = [DELEGATE, hear("cannot delegate"), call("delegate", task="x", depth=0), hear("Error")]
    run = extra.run(DELEGATE, *deeper, say("I did it."), say("Done."))
    assert run.results == ["I did it."]


def test_a_subagent_that_fails_is_an_error_result_and_the_parent_goes_on(extra):
    circles = [call("read_file", path="x")] * 10
    script = [DELEGATE, *circles, DELEGATE, say(""), DELEGATE, refusal("Busy."), say("Done.")]
    results = extra.run(*script).results
    assert [result.startswith("Error:") for result in results] == [True] * 3
    assert "10 steps" in results[0] and "empty" in results[1] and "Busy." in results[2]


def test_a_cut_reply_never_reaches_the_parent(extra):
    run = extra.run(DELEGATE, say("The total is 12", finish_reason="length"), say("Done."))
    assert run.results[0].startswith("Error:") and "cut short" in run.results[0]
    assert "total" not in run.results[0] and "The total is 12" in run.stderr
