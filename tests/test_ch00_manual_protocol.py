"""ch00: the model writes a call as text, and the reader carries it out."""

import json

import pytest

from agent_tutor.script import hear, say
from agent_tutor.server import KEY, refusal
from agent_tutor.wire import reply_of, text_of
from tests import expect
from tests.harness import ANSWER


@pytest.mark.core
@pytest.mark.only("ch00")
def test_the_typed_weather_goes_back_as_a_user_message(agent):
    """Find get_weather(city) in the reply, read its result from stdin, and send that as a user
    message."""
    run = agent.run(
        hear("Beijing"),
        say("One moment.\nget_weather(北京)"),
        hear("light rain"),
        say("Take an umbrella."),
        query="What is the weather in Beijing?",
        typed=["light rain"],
    )
    assert not any("tools" in request for request in run.requests), "a request declares tools"
    assert "get_weather" in str(run.requests[0]), "the prompt never mentions get_weather"
    roles = [message["role"] for message in run.messages[-3:]]
    assert roles == ["user", "assistant", "user"], f"the history ends in {roles}"
    assert "Take an umbrella." in run.stdout, "the answer is not on stdout"


@pytest.mark.core
def test_the_question_goes_to_the_named_model_and_the_answer_to_stdout(agent):
    """Post the -q question to OPENAI_BASE_URL with OPENAI_MODEL and OPENAI_API_KEY, and print the
    reply."""
    run = agent.run(hear("Who are you?"), say(ANSWER), query="Who are you?")
    assert run.requests[0]["model"] == "scripted-model", "the model is not OPENAI_MODEL"
    assert agent.server.authorization == f"Bearer {KEY}", "the key is not OPENAI_API_KEY"
    assert ANSWER in run.stdout, "the answer is not on stdout"


@pytest.mark.core
def test_a_refused_request_ends_in_exit_status_1(agent):
    """Exit with status 1 when the server refuses the request."""
    agent.run(refusal("Wrong key.", 401), status=1)


@pytest.mark.interface(idea="conversation")
@pytest.mark.only("ch00")
def test_without_q_it_asks_for_one_question_and_plays_one_round(agent):
    """Without -q, read one question from stdin, skip empty lines, and stop after one round."""
    script = [hear("天气"), say("get_weather(北京)"), hear("小雨"), say("get_weather(上海)")]
    run = agent.run(*script, query=None, typed=["北京天气怎么样？", "", "小雨", "晴"])
    expect.equal("stdout", run.stdout, "get_weather(上海)\n")


@pytest.mark.interface
def test_only_the_answer_is_on_stdout_and_progress_is_on_stderr(agent):
    """Keep stdout for the answer, and print finish_reason and the token counts on stderr."""
    reply = say(ANSWER)
    reply.body["usage"] = {"prompt_tokens": 4321, "completion_tokens": 765}
    run = agent.run(reply)
    expect.equal("stdout", run.stdout, ANSWER + "\n")
    expect.holds("stderr", run.stderr, "stop", "4321", "765")


@pytest.mark.interface
def test_v_shows_the_wire_and_trace_appends_it_without_the_key(agent):
    """Add -v, which shows the JSON on stderr, and --trace FILE, which appends it; mask the key in
    both."""
    trace = agent.write("../run.jsonl", '{"earlier": "run"}\n')
    run = agent.run(
        say("你好", reasoning_content=KEY), query="天气", flags=["-v", "--trace", trace]
    )
    expect.holds("stderr", run.stderr, "天气")
    expect.holds("stderr", run.stderr, "你好")
    earlier, exchange = map(json.loads, trace.read_text("utf-8").splitlines())
    expect.equal("the trace's earlier line", earlier, {"earlier": "run"})
    expect.equal("the traced request", exchange.get("request"), run.requests[0])
    expect.equal("the traced reply", text_of(reply_of(exchange.get("response"))), "你好")
    assert exchange.get("seconds", -1) >= 0, "the trace should say how many seconds it took"
    expect.lacks("stderr", trace.read_text("utf-8") + run.stderr, KEY)
