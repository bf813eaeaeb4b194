"""Going on after a failure, and starting a new conversation."""

import pytest

from agent_tutor.host.server import refusal
from agent_tutor.language import _
from agent_tutor.model.script import call, hear, say
from agent_tutor.model.wire import text_of
from tests.grader import expect
from tests.grader.harness import ANSWER

pytestmark = pytest.mark.interface(idea="continue and clear")


def said(run):
    return [text_of(message) for message in run.messages if message["role"] != "system"]


@pytest.mark.parametrize("word", ["/continue", "Continue", "继续。"])
def test_continue_resumes_a_question_whose_request_failed(agent, word):
    """After a request fails, /continue sends the same question again.

    Keep the question that you dropped, and mention /continue on stderr. If the next line is
    /continue, continue or 继续, send the question again. Ignore upper case and a final 。 or full
    stop.
    Why: The user should not have to type a long question twice.
    Look up: str.lower, str.rstrip.
    """
    run = agent.run(refusal("No."), say(ANSWER), query=None, typed=["first", word])
    expect.equal(expect.HISTORY, said(run), ["first"])
    expect.holds(expect.STDERR, run.stderr, "/continue")


@pytest.mark.since("ch04")
@pytest.mark.parametrize(
    "failure", [[], [refusal("No.")], [say("")]], ids=["limit", "400", "empty"]
)
def test_continue_resumes_after_an_edit_from_the_last_whole_step(agent, failure):
    """/continue goes on from the last finished step, so a file is not written twice.

    When a question fails, keep it together with each step whose calls all got a result. On
    /continue, put those messages back in the history, and run the loop again.
    Why: Those steps have already changed files, and the model must know that.
    Look up: list.extend.
    """
    write = call("write_file", path="a.txt", content="new")
    flags = ["--yes", "--max-steps", 1 + len(failure)]
    script = [say("One."), write, *failure, say(ANSWER)]
    run = agent.run(*script, query=None, typed=["first", "second", "/continue"], flags=flags)
    expect.equal(expect.HISTORY, said(run)[:-1], ["first", "One.", "second", ""])
    expect.equal(_("The role of the last message"), run.messages[-1]["role"], "tool")


def test_continue_at_any_other_moment_is_an_ordinary_question(agent):
    """When the last question did not fail, /continue does nothing, and 继续 is sent as a normal
    question.

    Forget the dropped question as soon as the user asks another one. After that, skip /continue,
    and send continue or 继续 to the model.
    Why: People also use these words to ask the model for more.
    Look up: list.clear.
    """
    script = [refusal("No."), say("Two."), hear("继续"), say(ANSWER)]
    run = agent.run(*script, query=None, typed=["first", "second", "/continue", "继续"])
    expect.equal(expect.HISTORY, said(run), ["second", "Two.", "继续"])


def test_clear_starts_afresh_when_the_context_is_full(agent):
    """When the history is too long for the model, your program suggests /clear, which starts a new
    conversation.

    When the server says that the prompt is too long, mention /clear on stderr. When the user types
    /clear, keep only the system prompt. Never send /clear or /continue to the model.
    Why: Once the history is too long, every later question fails too.
    Look up: del, str.lower.
    """
    script = [say("One."), refusal("Prompt too long"), say(ANSWER)]
    run = agent.run(*script, query=None, typed=["first", "second", "/clear", "/continue", "third"])
    expect.equal(expect.HISTORY, said(run), ["third"])
    expect.equal(
        _("The history before the last question"),
        run.messages[:-1],
        run.requests[0]["messages"][:-1],
    )
    expect.holds(expect.STDERR, run.stderr, "/clear")


@pytest.mark.since("ch04")
def test_a_write_stays_in_the_history_when_its_question_fails(agent):
    """When a request fails after a file was written, the history for the next question still has
    that call.

    If a question fails after one of its calls has run, keep its messages. Add a short assistant
    message that says that there was no answer, and read the next question.
    Why: The file has changed. A model that does not know this may do the same work twice.
    Look up: list.append.
    """
    write = call("write_file", path="receipt.txt", content="paid")
    script = [write, refusal("No."), hear("second"), say(ANSWER)]
    run = agent.run(*script, query=None, typed=["first", "second"], flags=["--yes"])
    expect.holds(expect.HISTORY, str(run.messages), "receipt.txt")
