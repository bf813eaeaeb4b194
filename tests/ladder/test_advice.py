"""Slow, busy and forgetful servers, and the advice that each failure earns."""

import socket

import pytest

from agent_tutor.host.server import Response, refusal
from agent_tutor.model.script import say
from tests.grader import expect
from tests.grader.harness import ANSWER

pytestmark = pytest.mark.providers(idea="retry")
BUSY = Response({"error": {"message": "3 requests a minute"}}, 429, headers={})
FULL, HISTORY, STREAM = "The context is full", "refused the history", "--stream"


@pytest.mark.ours
@pytest.mark.parametrize(
    "response, advice",
    [
        (refusal("This model's maximum context length is 8192 tokens."), FULL),
        (refusal("Too much.", code="context_length_exceeded"), FULL),
        (refusal("Your input exceeds the context window of this model"), FULL),
        (refusal("request exceeds the available context size", 500), FULL),
        (refusal("Range of input length should be [1, 30720]"), FULL),
        (refusal("prompt is too long: 210000 tokens"), FULL),
        (refusal("Your request exceeded model token limit: 8192"), FULL),
        (refusal("The input token count (9) exceeds the maximum", 200), FULL),
        (refusal("context window exceeds limit"), FULL),
        (refusal("Your organization exceeded its token limit per minute", 429), "Wait a minute"),
        (refusal("Messages with role 'tool' must be a response to a preceding message"), HISTORY),
        (refusal("Not the same number of function calls and responses"), HISTORY),
        (refusal("messages 参数非法"), HISTORY),
        (Response('data: {"choices": []}\n\ndata: [DONE]\n\n'), STREAM),
        (Response(': keep-alive\n\ndata: {"choices": []}\n\n'), STREAM),
        (
            refusal("This model only support stream mode, please enable the stream parameter"),
            STREAM,
        ),
        (refusal("enable_thinking must be set to false for non-streaming calls"), STREAM),
        (refusal("Upstream said no"), "If that names a model"),
        (Response("<html>How to raise the context length"), "web page"),
    ],
)
def test_advice_fits_the_failure_in_any_providers_words(agent, response, advice):
    last = agent.fails(response).stderr.splitlines()[-1]
    assert advice in last
    assert advice not in (FULL, HISTORY, STREAM) or "OPENAI_MODEL" not in last and "/v1" not in last


def test_a_rate_limit_that_lasts_some_seconds_is_waited_out(agent, no_backoff):
    """After status 429 three times in a row, your program tries again and gets the answer.

    After status 429, try again more than twice. Wait longer each time, for about a minute in total.
    The max_retries option of the client is the easiest way.
    Why: Free accounts may allow only a few requests a minute, and one question needs several.
    Look up: openai.OpenAI, time.sleep.
    """
    run = agent.run(*[BUSY] * 3, say(ANSWER))
    expect.holds(expect.STDOUT, run.stdout, ANSWER)
    if agent.ours:
        assert run.stderr.count("[retry]") == 3


@pytest.mark.ours
@pytest.mark.parametrize(
    "response, waits",
    [
        (BUSY, [1, 2, 4, 8, 16, 30]),
        (Response({}, 429, headers={"Retry-After": "25"}), [25, 25]),
        (Response({}, 429, headers={"Retry-After": "3600"}), []),
        (Response({}, 503, headers={"Retry-After": "-1"}), [0.5, 1]),
        (Response({}, 401, headers={}), []),
    ],
    ids=["429", "asked", "an-hour", "503", "401"],
)
def test_retries_are_bounded_and_each_is_announced(agent, no_backoff, response, waits):
    agent.spawn = False
    run = agent.fails(*[response] * (len(waits) + 1))
    assert no_backoff == waits and run.stderr.count("[retry]") == len(waits)


@pytest.mark.ours
def test_a_reply_that_timed_out_is_not_asked_for_again(agent, no_backoff):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        run = agent.fails(env={"OPENAI_BASE_URL": url, "OPENAI_TIMEOUT": "0.03"})
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()
    assert "[retry]" not in run.stderr


@pytest.mark.ours
def test_the_default_is_600_s_to_answer_and_10_to_connect(agent, monkeypatch):
    import openai

    real, seen = openai.OpenAI, []
    monkeypatch.setattr(openai, "OpenAI", lambda **kw: seen.append(kw["timeout"]) or real(**kw))
    agent.spawn = False
    agent.run(say(ANSWER))
    assert (seen[0].read, seen[0].connect) == (600, 10)


@pytest.mark.ours
@pytest.mark.parametrize(
    "words, counted, warns",
    [(3000, 32, True), (3000, 3000, False), (3000, 0, False), (3000, "?", False), (1, 1, False)],
)
def test_a_count_far_below_what_was_sent_earns_a_warning(agent, words, counted, warns):
    reply = say(ANSWER)
    reply.body["usage"] = {"prompt_tokens": counted}
    run = agent.run(reply, query="word " * words)
    assert ("dropped old messages" in run.stderr) == warns and run.stdout == ANSWER + "\n"
