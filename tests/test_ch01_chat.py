"""ch01: the model remembers nothing, so the history is sent again."""

import pytest

from agent_tutor.host.server import refusal
from agent_tutor.language import _
from agent_tutor.model.script import hear, say
from agent_tutor.model.wire import text_of
from tests.grader import expect

pytestmark = pytest.mark.since("ch01")


@pytest.mark.core
@pytest.mark.only("ch01")
def test_without_tools_the_model_sees_nothing_of_the_project(agent):
    """The request contains the question, but no tools and no files.

    Send only the messages: leave out the tools field, and read no file.
    Why: This chapter shows that a model knows nothing about your project unless you send it.
    Look up: openai.OpenAI.
    """
    agent.write("README.md", "Counts the pancakes on my tab.")
    run = agent.run(say("A dispatch platform."), query="What is the Pancake Hero Dispatch System?")
    expect.lacks(_("The list of fields in the request"), list(run.requests[0]), "tools")
    assert "on my tab" not in str(run.requests), _("The text of README.md was sent to the model.")
    expect.holds(expect.STDOUT, run.stdout, "A dispatch platform.")


@pytest.mark.core
@pytest.mark.only("ch01")
def test_the_second_request_holds_the_first_question_and_its_answer(agent):
    """The second request contains the first question, its answer, and the second question.

    Without -q, answer each line of input. Keep every question and answer in one list, and send the
    whole list each time.
    Why: The model remembers nothing between requests.
    Look up: list.append, input.
    """
    script = [hear("I am Lin."), say("Hello, Lin."), hear("Who am I?"), say("You are Lin.")]
    agent.run(
        *script, query=None, typed=["I am Lin.", "Who am I?", "exit"], status=None, strict=False
    )
    assert len(agent.model.requests) > 1, _(
        "Two lines of input should lead to two requests, but there were fewer."
    )
    history = [text_of(message) for message in agent.model.requests[1]["messages"]]
    expect.holds(
        _("The history in the second request"),
        "\n".join(history),
        "I am Lin.",
        "Hello, Lin.",
        "Who am I?",
    )


@pytest.mark.interface(idea="conversation")
def test_the_history_is_sent_again_unchanged_until_exit(agent):
    """Without -q, your program answers each line until "exit", and stdout has only the answers.

    Skip empty lines, and stop at "exit". Print a prompt such as "You: " on stderr, and call input()
    with no text. Only add to the history.
    Why: input("You: ") writes to stdout, so the prompt would be saved with the answers.
    Look up: input, sys.stderr.
    """
    script = [hear("I am Lin."), say("Hello, Lin."), hear("Who am I?"), say("You are Lin.")]
    run = agent.run(*script, query=None, typed=["I am Lin.", "", "Who am I?", "exit", "Unread."])
    first, second = (request["messages"] for request in run.requests)
    expect.equal(
        _("The history in the second request"),
        second,
        [
            *first,
            {"role": "assistant", "content": "Hello, Lin."},
            {"role": "user", "content": "Who am I?"},
        ],
    )
    expect.equal(expect.STDOUT, run.stdout, "Hello, Lin.\nYou are Lin.\n")


@pytest.mark.interface(idea="conversation")
def test_a_question_without_an_answer_is_dropped_and_the_conversation_goes_on(agent):
    """When a request fails in a conversation, your program shows why, drops that question, and
    continues.

    Remember the length of the history before each question. If the question fails, print the error
    on stderr, cut the history back to that length, and read the next question.
    Why: One failed request should not cost the user the whole conversation.
    Look up: del, try.
    """
    script = [say("One."), refusal("The context is full."), say("Three.")]
    run = agent.run(*script, query=None, typed=["first", "second", "third"])
    kept = [text_of(message) for message in run.messages if message["role"] != "system"]
    expect.equal(expect.HISTORY, kept, ["first", "One.", "third"])
    expect.holds(expect.STDERR, run.stderr, "The context is full.")
