"""Going on after a failure, and starting afresh."""

import pytest

from agent_tutor.script import call, hear, say
from agent_tutor.server import refusal
from agent_tutor.wire import text_of
from tests import expect
from tests.harness import ANSWER

pytestmark = [pytest.mark.since("ch01"), pytest.mark.interface(idea="continue and clear")]


def said(run):
    return [text_of(message) for message in run.messages if message["role"] != "system"]


@pytest.mark.parametrize("word", ["/continue", "Continue", "继续。"])
def test_continue_resumes_a_question_whose_request_failed(agent, word):
    """After a failed question, offer /continue; take continue and 继续 too, and send it again."""
    run = agent.run(refusal("No."), say(ANSWER), query=None, typed=["first", word])
    expect.equal("the history", said(run), ["first"])
    expect.holds("stderr", run.stderr, "/continue")


@pytest.mark.since("ch04")
@pytest.mark.parametrize(
    "failure", [[], [refusal("No.")], [say("")]], ids=["limit", "400", "empty"]
)
def test_continue_resumes_after_an_edit_from_the_last_whole_step(agent, failure):
    """On /continue, put the dropped question back with all of its whole steps, and loop again."""
    write = call("write_file", path="a.txt", content="new")
    flags = ["--yes", "--max-steps", 1 + len(failure)]
    script = [say("One."), write, *failure, say(ANSWER)]
    run = agent.run(*script, query=None, typed=["first", "second", "/continue"], flags=flags)
    expect.equal("the history", said(run)[:-1], ["first", "One.", "second", ""])
    expect.equal("the last message's role", run.messages[-1]["role"], "tool")


def test_continue_at_any_other_moment_is_an_ordinary_question(agent):
    """Resume only straight after a failure; otherwise send "continue" on, and ignore /continue."""
    script = [refusal("No."), say("Two."), hear("继续"), say(ANSWER)]
    run = agent.run(*script, query=None, typed=["first", "second", "/continue", "继续"])
    expect.equal("the history", said(run), ["second", "Two.", "继续"])


def test_clear_starts_afresh_when_the_context_is_full(agent):
    """When the context is full, say so and offer /clear, which keeps only the system prompt."""
    script = [say("One."), refusal("Prompt too long"), say(ANSWER)]
    run = agent.run(*script, query=None, typed=["first", "second", "/clear", "/continue", "third"])
    expect.equal("the history", said(run), ["third"])
    expect.equal("the history's start", run.messages[:-1], run.requests[0]["messages"][:-1])
    expect.holds("stderr", run.stderr, "/clear")
