"""Servers that fail. Each failure ends in a message and exit status 1."""

import json

import pytest

from agent_tutor.host.server import KEY, Response, refusal
from agent_tutor.language import _
from agent_tutor.model.script import say
from tests.grader import expect
from tests.grader.harness import ANSWER
from tests.ladder.waiting import silent_server


@pytest.mark.providers(idea="no completion")
def test_error_in_200_shows_the_message(agent):
    """When a response has status 200 but contains an error, your program shows the error and exits
    with status 1.

    Turn the response into a dict. If it has an "error" field, print that on stderr and exit with
    status 1.
    Why: Some providers report problems, such as an empty account, with the status that means
    success.
    Look up: openai.BaseModel.model_dump, dict.get.
    """
    expect.holds(
        expect.STDERR, agent.fails(Response({"error": {"message": "余额不足"}})).stderr, "余额不足"
    )


@pytest.mark.providers(idea="no completion")
def test_error_in_200_inside_a_choice_is_no_answer(agent):
    """When choices[0] contains an error, your program shows the error and exits with status 1.

    Look for an "error" field in choices[0] too. If it is there, print it on stderr, do not print
    the text as the answer, and exit with status 1.
    Why: Some providers report there that the model stopped in the middle of its answer.
    Look up: dict.get.
    """
    broken = say("Half an ans")
    broken.body["choices"][0]["error"] = {"message": "Upstream hung up."}
    expect.holds(expect.STDERR, agent.fails(broken).stderr, "Upstream hung up.")


@pytest.mark.providers(idea="no completion")
def test_html_200_points_at_the_base_url(agent):
    """When the server returns a web page, your program exits with status 1 and a short message that
    names OPENAI_BASE_URL.

    Check that the response is JSON. For a web page, the SDK gives you a plain str. In that case
    tell the user to check OPENAI_BASE_URL, and do not print the whole page.
    Why: This happens when the URL is the provider's website, or has no /v1 at the end.
    Look up: isinstance.
    """
    run = agent.fails(Response("<!doctype html>" + "<p>Welcome</p>" * 5000))
    expect.holds(expect.STDERR, run.stderr, "OPENAI_BASE_URL")
    expect.at_most(_("The number of characters on stderr"), len(run.stderr), 5000)


@pytest.mark.providers(idea="no completion")
@pytest.mark.parametrize("body", [None, {"choices": []}, {"choices": {"a": 1}}, say(7).body])
def test_a_200_that_is_not_a_completion_is_no_answer(agent, body):
    """When a response has no usable message, your program says so and exits with status 1.

    Check that choices is a list, that its first item has a message, and that the content is not of
    a strange type such as a number. Otherwise print a message on stderr and exit with status 1.
    Why: The SDK does not check this, and a traceback tells the user nothing about the server.
    Look up: isinstance.
    """
    agent.fails(Response(body))


@pytest.mark.providers(idea="error status")
@pytest.mark.parametrize("body", [[{"error": {"message": "The cause."}}], {"detail": "The cause."}])
def test_error_body_shows_its_cause(agent, body):
    """When the server returns an error, your program shows the server's explanation and exits with
    status 1.

    Print the body of the error response (error.response.text) on stderr, whatever its shape, and
    exit with status 1.
    Why: Each provider puts the explanation in a different field, and the user needs it to fix the
    problem.
    Look up: openai.APIStatusError.
    """
    expect.holds(expect.STDERR, agent.fails(Response(body, 400)).stderr, "The cause.")


@pytest.mark.interface(idea="failure")
@pytest.mark.parametrize(
    "status, setting",
    [(400, "MODEL"), (401, "API_KEY"), (402, "API_KEY"), (404, "BASE_URL"), (429, "API_KEY")]
    + [(503, "BASE_URL")],
)
def test_status_names_the_cause_the_url_and_the_setting(agent, status, setting):
    """For an HTTP error, stderr shows the server's explanation, the URL and the setting to check,
    but not the key.

    Name OPENAI_MODEL for status 400, OPENAI_API_KEY for 401, 402 and 429, and OPENAI_BASE_URL for
    404 and 503. Print the URL and the server's message too, with the key hidden.
    Why: A status number alone does not tell the user what to change.
    Look up: openai.APIStatusError.
    """
    run = agent.fails(refusal(f"The cause, with {KEY}.", status))
    expect.holds(expect.STDERR, run.stderr, "The cause", agent.server.url, f"OPENAI_{setting}")
    expect.lacks(expect.STDERR, run.stderr, KEY)


@pytest.mark.providers(idea="retry")
def test_status_429_and_5xx_are_tried_again(agent):
    """After HTTP status 429 (too many requests) or 502 (a server problem), the request is sent
    again.

    Send the request again at least twice after status 429, or a status from 500 to 599. The
    max_retries option of the client can do this for you.
    Why: These failures usually last only a moment.
    Look up: openai.OpenAI.
    """
    busy = [Response({}, status, retry=True) for status in (429, 502)]
    expect.equal(expect.STDOUT, agent.run(*busy, say(ANSWER)).stdout, ANSWER + "\n")


@pytest.mark.interface(idea="failure")
def test_status_refused_connection_names_the_url(agent, no_backoff):
    """When your program cannot connect, it names the URL and exits with status 1.

    Catch the connection error, print a message with the URL on stderr, and exit with status 1.
    Why: Usually the local server is not running or the port is wrong, and the URL shows which to
    check.
    Look up: openai.APIConnectionError.
    """
    url = f"http://{agent.dead_end}/v1"
    expect.holds(expect.STDERR, agent.fails(env={"OPENAI_BASE_URL": url}).stderr, url)


@pytest.mark.interface(idea="failure")
def test_status_no_reply_ends_at_the_timeout(agent):
    """When the server is silent for OPENAI_TIMEOUT seconds, your program names that setting and
    exits with status 1.

    Read OPENAI_TIMEOUT as a float, and give it to the client as its timeout option. When the time
    runs out, print a message that names OPENAI_TIMEOUT, and exit with status 1.
    Why: By default the SDK waits ten minutes, and the right limit depends on the model.
    Look up: openai.APITimeoutError.
    """
    with silent_server() as url:
        run = agent.fails(env={"OPENAI_BASE_URL": url, "OPENAI_TIMEOUT": "0.03"})
    expect.holds(expect.STDERR, run.stderr, "OPENAI_TIMEOUT")


@pytest.mark.interface
@pytest.mark.ours
def test_a_refused_exchange_is_traced_too(agent):
    agent.fails(refusal("No."), flags=["--trace", "run.jsonl"])
    assert json.loads(agent.read("run.jsonl"))["response"]["error"]["message"] == "No."


@pytest.mark.interface
@pytest.mark.ours
def test_a_trace_that_stops_being_writable_does_not_cost_the_answer(agent):
    def spoil(request):
        (agent.workspace / "run.jsonl").unlink()
        (agent.workspace / "run.jsonl").mkdir()
        return say(ANSWER)

    run = agent.run(spoil, flags=["--trace", "run.jsonl"])
    assert "run.jsonl" in run.stderr and run.stdout == ANSWER + "\n"


@pytest.mark.providers(idea="error status")
def test_an_error_status_is_no_answer_whatever_its_body(agent):
    """A response with an error status is never printed as the answer.

    Check the HTTP status before you look for an answer. If it is an error, print a message on
    stderr and exit with status 1.
    Why: The status says that the request failed, even if the body looks normal.
    Look up: openai.APIStatusError.
    """
    agent.fails(Response(say(ANSWER).body, 400))


@pytest.mark.providers(idea="retry")
def test_an_account_with_no_credit_is_not_tried_again(agent, no_backoff):
    """When status 429 means that the account has no credit, your program stops at once and shows
    the cause.

    Before you try again after status 429, look in the response for a code such as
    credit_balance_exhausted. If it is there, print the server's message and exit with status 1.
    Why: Waiting does not help, and the user needs to know that the account is empty.
    Look up: openai.RateLimitError.
    """
    empty = refusal("Add some credit.", 429, retry_after=0, code="credit_balance_exhausted")
    expect.holds(expect.STDERR, agent.fails(empty).stderr, "Add some credit.")
