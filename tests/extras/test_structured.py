"""stdout holds an answer of the right shape, or nothing."""

import json

import pytest

from agent_tutor.testing import call, calls, hear, say, tool_call

ANSWER = {"price": 8, "source": "config.yaml"}
GOOD = call("final_answer", **ANSWER)
READ = tool_call("read_file", {"path": "a.txt"})


@pytest.fixture
def agent(program):
    return program("structured")


@pytest.mark.parametrize("price", [8, 0, 2.5, None])
def test_stdout_is_the_json_alone_and_the_request_has_only_portable_fields(agent, price):
    answer = {"price": price, "source": "菜单\x7f\U000e0001.md"}
    reply = calls(tool_call("final_answer", answer), content="Here it is.")
    run = agent.run(calls(READ), reply)
    assert json.loads(run.stdout) == answer
    assert set(run.requests[0]) == {"model", "messages", "tools"}


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ('{"price": "8", "source": "a"}', "price"),
        ('{"price": true, "source": "a"}', "price"),
        ('{"price": -1, "source": "a"}', "price"),
        ('{"price": NaN, "source": "a"}', "price"),
        ('{"price": 1e999, "source": "a"}', "price"),
        ('{"price": 8, "source": null}', "source"),
        ('{"price": 8}', "source"),
        ('{"price": 8, "source": "a", "mood": "good"}', "mood"),
    ],
)
def test_a_wrong_shape_gets_an_error_that_names_the_field(agent, arguments, named):
    run = agent.run(calls(tool_call("final_answer", arguments)), GOOD)
    assert run.results[0].startswith("Error:") and named in run.results[0]
    assert json.loads(run.stdout) == ANSWER


def test_plain_text_and_wrong_shapes_share_three_tries_and_reading_uses_none(agent):
    text, wrong = say(json.dumps(ANSWER)), call("final_answer", price="8", source="a")
    agent.write("a.txt", "OK")  # the result that an accepted answer has
    two_tries = [text, hear("final_answer"), *[calls(READ)] * 4, wrong]
    assert json.loads(agent.run(*two_tries, GOOD).stdout) == ANSWER
    run = agent.run(*two_tries, text, status=1)
    assert run.stdout == "" and "3 tries" in run.stderr
    assert run.stderr.count("[retry]") == 1  # after the last try, no reminder is sent


def test_an_answer_beside_another_call_was_written_without_its_result(agent):
    agent.write("a.txt", "price: 8")
    guess = tool_call("final_answer", {"price": 12, "source": "a.txt"})
    run = agent.run(calls(READ, guess), GOOD)
    assert run.results[0] == "price: 8" and "on its own" in run.results[1]
    assert json.loads(run.stdout) == ANSWER


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (calls(tool_call("final_answer", ANSWER), finish_reason="length"), "cut short"),
        (say(None, refusal="I will not."), "I will not."),
    ],
)
def test_a_cut_reply_or_a_refusal_is_never_parsed(agent, reply, reason):
    run = agent.run(reply, status=1)
    assert run.stdout == "" and reason in run.stderr


def test_each_question_stands_alone_and_gets_one_line(agent):
    run = agent.run(say("8"), say("8"), GOOD, say("8"), GOOD, query=None, typed=["One?", "Two?"])
    assert [json.loads(line) for line in run.stdout.splitlines()] == [ANSWER, ANSWER]
    assert [each["content"] for each in run.requests[3]["messages"][1:]] == ["Two?"]
