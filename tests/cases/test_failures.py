"""Servers that fail. Each failure ends in a message and exit status 1."""

import json
import socket

import pytest

from agent_tutor.script import say
from agent_tutor.server import KEY, Response, refusal
from tests import expect
from tests.harness import ANSWER


@pytest.mark.providers(idea="no completion")
def test_error_in_200_shows_the_message(agent):
    """When a reply with status 200 holds an error and no choices, show the error and exit with
    1."""
    expect.holds(
        "stderr", agent.fails(Response({"error": {"message": "余额不足"}})).stderr, "余额不足"
    )


@pytest.mark.providers(idea="no completion")
def test_error_in_200_inside_a_choice_is_no_answer(agent):
    """When the choice itself has an error field, show it and exit with 1, whatever text came with
    it."""
    broken = say("Half an ans")
    broken.body["choices"][0]["error"] = {"message": "Upstream hung up."}
    expect.holds("stderr", agent.fails(broken).stderr, "Upstream hung up.")


@pytest.mark.providers(idea="no completion")
def test_html_200_points_at_the_base_url(agent):
    """When the reply is a web page, exit with 1 and a short message that names OPENAI_BASE_URL."""
    run = agent.fails(Response("<!doctype html>" + "<p>Welcome</p>" * 5000))
    expect.holds("stderr", run.stderr, "OPENAI_BASE_URL")
    expect.at_most("the length of stderr", len(run.stderr), 5000)


@pytest.mark.providers(idea="no completion")
@pytest.mark.only("ch00", "ch04")
@pytest.mark.parametrize("body", [None, {"choices": []}, {"choices": {"a": 1}}, say(7).body])
def test_a_200_that_is_not_a_completion_is_no_answer(agent, body):
    """Check that a reply has a message with text or calls; if not, exit with 1 and a message."""
    agent.fails(Response(body))


@pytest.mark.providers(idea="error status")
@pytest.mark.parametrize("body", [[{"error": {"message": "The cause."}}], {"detail": "The cause."}])
def test_error_body_shows_its_cause(agent, body):
    """Show the body of an error reply, whatever its shape, and exit with 1."""
    expect.holds("stderr", agent.fails(Response(body, 400)).stderr, "The cause.")


@pytest.mark.interface(idea="failure")
@pytest.mark.parametrize(
    "status, setting",
    [(400, "MODEL"), (401, "API_KEY"), (402, "API_KEY"), (404, "BASE_URL"), (429, "API_KEY")]
    + [(503, "BASE_URL")],
)
def test_status_names_the_cause_the_url_and_the_setting(agent, status, setting):
    """For an error status, show the server's words, the URL and the setting to check, and mask the
    key."""
    run = agent.fails(refusal(f"The cause, with {KEY}.", status))
    expect.holds("stderr", run.stderr, "The cause", agent.server.url, f"OPENAI_{setting}")
    expect.lacks("stderr", run.stderr, KEY)


@pytest.mark.providers(idea="retry")
def test_status_429_and_5xx_are_tried_again(agent):
    """Send the request again after status 429 or 5xx, at least twice."""
    busy = [Response({}, status, retry=True) for status in (429, 502)]
    expect.equal("stdout", agent.run(*busy, say(ANSWER)).stdout, ANSWER + "\n")


@pytest.mark.interface(idea="failure")
def test_status_refused_connection_names_the_url(agent, no_backoff):
    """When the connection is refused, exit with 1 and a message that names the URL."""
    url = f"http://{agent.dead_end}/v1"
    expect.holds("stderr", agent.fails(env={"OPENAI_BASE_URL": url}).stderr, url)


@pytest.mark.interface(idea="failure")
def test_status_no_reply_ends_at_the_timeout(agent):
    """Wait no longer than OPENAI_TIMEOUT seconds, then exit with 1 and a message that names that
    setting."""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        run = agent.fails(env={"OPENAI_BASE_URL": url, "OPENAI_TIMEOUT": "0.03"})
    expect.holds("stderr", run.stderr, "OPENAI_TIMEOUT")


@pytest.mark.interface
@pytest.mark.ours
def test_a_refused_exchange_is_traced_too(agent):
    agent.fails(refusal("No."), flags=["--trace", "run.jsonl"])
    assert json.loads(agent.read("run.jsonl"))["response"]["error"]["message"] == "No."


@pytest.mark.interface
@pytest.mark.ours
@pytest.mark.only("ch00")
def test_a_trace_that_stops_being_writable_does_not_cost_the_answer(agent):
    def spoil(request):
        (agent.workspace / "run.jsonl").unlink()
        (agent.workspace / "run.jsonl").mkdir()
        return say(ANSWER)

    run = agent.run(spoil, flags=["--trace", "run.jsonl"])
    assert "run.jsonl" in run.stderr and run.stdout == ANSWER + "\n"


@pytest.mark.providers(idea="error status")
@pytest.mark.only("ch00", "ch04")
def test_an_error_status_is_no_answer_whatever_its_body(agent):
    """Take an error status as no answer, even if its body looks like one."""
    agent.fails(Response(say(ANSWER).body, 400))
