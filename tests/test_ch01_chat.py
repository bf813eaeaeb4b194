"""ch01: the model remembers nothing, so the history is sent again."""

import pytest

from agent_tutor.script import hear, say
from agent_tutor.server import refusal
from agent_tutor.wire import text_of

pytestmark = pytest.mark.since("ch01")


@pytest.mark.core
@pytest.mark.only("ch01")
def test_without_tools_the_model_sees_nothing_of_the_project(agent):
    agent.write("README.md", "Counts the pancakes on my tab.")
    run = agent.run(say("A dispatch platform."), query="What is the Pancake Hero Dispatch System?")
    assert "tools" not in run.requests[0], "the request declares tools"
    assert "on my tab" not in str(run.requests), "the README was sent"
    assert "A dispatch platform." in run.stdout, "the answer is not on stdout"


def test_the_history_is_sent_again_unchanged_until_exit(agent):
    script = [hear("I am Lin."), say("Hello, Lin."), hear("Who am I?"), say("You are Lin.")]
    run = agent.run(*script, query=None, typed=["I am Lin.", "", "Who am I?", "exit", "Unread."])
    first, second = (request["messages"] for request in run.requests)
    assert second == [
        *first,
        {"role": "assistant", "content": "Hello, Lin."},
        {"role": "user", "content": "Who am I?"},
    ]
    assert run.stdout.split("\n") == ["Hello, Lin.", "You are Lin.", ""]


def test_a_question_without_an_answer_is_dropped_and_the_conversation_goes_on(agent):
    script = [say("One."), refusal("The context is full."), say("Three.")]
    run = agent.run(*script, query=None, typed=["first", "second", "third"])
    kept = [text_of(message) for message in run.messages if message["role"] != "system"]
    assert kept == ["first", "One.", "third"]
    assert "The context is full." in run.stderr
    if agent.ours:
        assert "dropped" in run.stderr
