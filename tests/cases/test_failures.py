"""Servers that fail. Each failure ends in a message and exit status 1."""

import json
import socket

import pytest

from agent_tutor.script import say
from agent_tutor.server import KEY, Response, refusal
from tests.harness import ANSWER


def test_error_in_200_shows_the_message(agent):
    assert "余额不足" in agent.fails(Response({"error": {"message": "余额不足"}})).stderr


def test_error_in_200_inside_a_choice_is_no_answer(agent):
    broken = say("Half an ans")
    broken.body["choices"][0]["error"] = {"message": "Upstream hung up."}
    assert "Upstream hung up." in agent.fails(broken).stderr


def test_html_200_points_at_the_base_url(agent):
    run = agent.fails(Response("<!doctype html>" + "<p>Welcome</p>" * 5000))
    assert "OPENAI_BASE_URL" in run.stderr and len(run.stderr) < 5000


@pytest.mark.only("ch00", "ch04")
@pytest.mark.parametrize("body", [None, {"choices": []}, {"choices": {"a": 1}}, say(7).body])
def test_a_200_that_is_not_a_completion_is_no_answer(agent, body):
    agent.fails(Response(body))


@pytest.mark.parametrize("body", [[{"error": {"message": "The cause."}}], {"detail": "The cause."}])
def test_error_body_shows_its_cause(agent, body):
    assert "The cause." in agent.fails(Response(body, 400)).stderr


@pytest.mark.parametrize(
    "status, setting",
    [(400, "MODEL"), (401, "API_KEY"), (402, "API_KEY"), (404, "BASE_URL"), (429, "API_KEY")]
    + [(503, "BASE_URL")],
)
def test_status_names_the_cause_the_url_and_the_setting(agent, status, setting):
    run = agent.fails(refusal(f"The cause, with {KEY}.", status))
    assert all(x in run.stderr for x in ["The cause", agent.server.url, f"OPENAI_{setting}"])
    assert KEY not in run.stderr


def test_status_429_and_5xx_are_tried_again(agent):
    busy = [Response({}, status, retry=True) for status in (429, 502)]
    assert agent.run(*busy, say(ANSWER)).stdout == ANSWER + "\n"


def test_status_refused_connection_names_the_url(agent, no_backoff):
    url = f"http://{agent.dead_end}/v1"
    assert url in agent.fails(env={"OPENAI_BASE_URL": url}).stderr


def test_status_no_reply_ends_at_the_timeout(agent, no_backoff):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        run = agent.fails(env={"OPENAI_BASE_URL": url, "OPENAI_TIMEOUT": "0.03"})
    assert "OPENAI_TIMEOUT" in run.stderr


@pytest.mark.ours
def test_a_refused_exchange_is_traced_too(agent):
    agent.fails(refusal("No."), flags=["--trace", "run.jsonl"])
    assert json.loads(agent.read("run.jsonl"))["response"]["error"]["message"] == "No."


@pytest.mark.ours
@pytest.mark.only("ch00")
def test_a_trace_that_stops_being_writable_does_not_cost_the_answer(agent):
    def spoil(request):
        (agent.workspace / "run.jsonl").unlink()
        (agent.workspace / "run.jsonl").mkdir()
        return say(ANSWER)

    run = agent.run(spoil, flags=["--trace", "run.jsonl"])
    assert "run.jsonl" in run.stderr and run.stdout == ANSWER + "\n"


@pytest.mark.only("ch00", "ch04")
def test_an_error_status_is_no_answer_whatever_its_body(agent):
    agent.fails(Response(say(ANSWER).body, 400))
