"""ch01: the model remembers nothing, so the history is sent again."""

import pytest

from agent_tutor.script import hear, say
from agent_tutor.server import refusal
from agent_tutor.wire import text_of
from tests import expect

pytestmark = pytest.mark.since("ch01")


@pytest.mark.core
@pytest.mark.only("ch01")
def test_without_tools_the_model_sees_nothing_of_the_project(agent):
    """Send no tools and no file with the question."""
    agent.write("README.md", "Counts the pancakes on my tab.")
    run = agent.run(say("A dispatch platform."), query="What is the Pancake Hero Dispatch System?")
    assert "tools" not in run.requests[0], "the request declares tools"
    assert "on my tab" not in str(run.requests), "the README was sent"
    assert "A dispatch platform." in run.stdout, "the answer is not on stdout"


@pytest.mark.core
@pytest.mark.only("ch01")
def test_the_second_request_holds_the_first_question_and_its_answer(agent):
    """Without -q, answer each line of stdin, and send all the earlier messages again each time."""
    script = [hear("I am Lin."), say("Hello, Lin."), hear("Who am I?"), say("You are Lin.")]
    agent.run(
        *script, query=None, typed=["I am Lin.", "Who am I?", "exit"], status=None, strict=False
    )
    assert len(agent.model.requests) > 1, "two lines on stdin should make two requests"
    history = [text_of(message) for message in agent.model.requests[1]["messages"]]
    expect.holds("the second request", "\n".join(history), "I am Lin.", "Hello, Lin.", "Who am I?")


@pytest.mark.interface(idea="conversation")
def test_the_history_is_sent_again_unchanged_until_exit(agent):
    """Without -q, answer each line of stdin until exit, skip empty lines, and keep prompts off
    stdout."""
    script = [hear("I am Lin."), say("Hello, Lin."), hear("Who am I?"), say("You are Lin.")]
    run = agent.run(*script, query=None, typed=["I am Lin.", "", "Who am I?", "exit", "Unread."])
    first, second = (request["messages"] for request in run.requests)
    expect.equal(
        "the second request",
        second,
        [
            *first,
            {"role": "assistant", "content": "Hello, Lin."},
            {"role": "user", "content": "Who am I?"},
        ],
    )
    expect.equal("stdout", run.stdout, "Hello, Lin.\nYou are Lin.\n")


@pytest.mark.interface(idea="conversation")
def test_a_question_without_an_answer_is_dropped_and_the_conversation_goes_on(agent):
    """When a question fails in a conversation, show why, drop it from the history, and go on."""
    script = [say("One."), refusal("The context is full."), say("Three.")]
    run = agent.run(*script, query=None, typed=["first", "second", "third"])
    kept = [text_of(message) for message in run.messages if message["role"] != "system"]
    expect.equal("the history", kept, ["first", "One.", "third"])
    expect.holds("stderr", run.stderr, "The context is full.")
    if agent.ours:
        assert "dropped" in run.stderr
