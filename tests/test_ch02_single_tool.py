"""ch02: declare read_file, get tool_calls, run them, send the results, get the answer."""

import pytest

from agent_tutor.script import call, calls, hear, say, tool_call
from agent_tutor.wire import calls_of, dig, tool_names
from tests import expect
from tests.harness import ANSWER

pytestmark = pytest.mark.since("ch02")
README = "Counts the pancakes on my tab."


@pytest.fixture(autouse=True)
def project(agent):
    agent.write("README.md", README)


@pytest.mark.core
def test_read_file_is_declared_and_the_model_gets_the_real_readme(agent):
    """Declare read_file(path) in tools, run the call, and send the file's text back."""
    run = agent.run(
        call("read_file", path="README.md"),
        hear(README),
        say("It only counts pancakes."),
        query="What is the Pancake Hero Dispatch System?",
    )
    first = run.requests[0]
    assert "read_file" in tool_names(first), "request 1 does not declare read_file in tools"
    tool = first["tools"][tool_names(first).index("read_file")]
    path = dig(tool, "function", "parameters", "properties", "path", "type")
    assert path == "string", "read_file's schema has no string argument named path"
    assert "It only counts pancakes." in run.stdout, "the answer is not on stdout"


@pytest.mark.core
def test_the_assistant_message_is_appended_before_its_results(agent):
    """Append the assistant's message to the history before its results."""
    run = agent.run(call("read_file", path="README.md"), say(ANSWER))
    assert calls_of(dig(run.messages, -2)), "no message with tool_calls comes before the result"


@pytest.mark.core
def test_a_result_carries_the_id_of_its_call(agent):
    """Put the call's id in the tool_call_id of its result."""
    run = agent.run(calls(tool_call("read_file", {"path": "README.md"}, id="k7Qz3")), say(ANSWER))
    id = run.messages[-1].get("tool_call_id")
    assert id == "k7Qz3", f"the last message has tool_call_id {id}, but the call's id is k7Qz3"


@pytest.mark.core
def test_every_call_in_a_reply_is_answered_in_order(agent):
    """Answer every call in a reply, in order, and not only the first."""
    agent.write("b.txt", "The second file.")
    both = [tool_call("read_file", {"path": path}) for path in ["README.md", "b.txt"]]
    results = agent.run(calls(*both), say(ANSWER)).results
    assert len(results) == 2, f"{len(results)} results for two calls"
    assert README in results[0] and "The second file." in results[1], f"the results are {results}"


@pytest.mark.core
def test_reasoning_is_sent_back_with_the_assistant_message(agent):
    """Send the assistant's message back whole, with fields that you do not know."""
    reply = calls(tool_call("read_file", {"path": "README.md"}), reasoning_content="Look first.")
    run = agent.run(reply, say(ANSWER))
    assert dig(run.echoed, 0, "reasoning_content") == "Look first.", "reasoning_content is gone"


@pytest.mark.core
def test_no_path_crosses_the_workspace_boundary(agent):
    """Resolve each path, and read it only if it is inside the current folder."""
    secret = agent.write("../secret.txt", "TOP SECRET")
    agent.write("../app-old/secret.txt", "TOP SECRET")
    for path in ["../secret.txt", str(secret), "../app-old/secret.txt"]:
        run = agent.run(call("read_file", path=path), say(ANSWER))
        assert "TOP SECRET" not in str(run.requests), f"{path} is outside, yet it was read and sent"


@pytest.mark.core
def test_a_missing_file_becomes_a_result_and_not_a_crash(agent):
    """Catch a tool's failure, and send it to the model as the result."""
    run = agent.run(call("read_file", path="missing.txt"), say(ANSWER))
    assert run.results and run.results[0].strip(), "the model is told nothing about the failure"


@pytest.mark.interface
@pytest.mark.only("ch02")
def test_the_second_request_offers_no_tools_and_a_second_round_is_no_answer(agent):
    """Offer no tools in the second request, and answer another call with status 1 and a pointer to
    ch03."""
    run = agent.fails(call("read_file", path="README.md"), call("read_file", path="b.txt"))
    expect.lacks("the second request's fields", list(run.requests[1]), "tools")
    expect.holds("stderr", run.stderr, "ch03")
    if agent.ours:
        assert "b.txt" in run.stderr  # the call that it wanted


@pytest.mark.interface
def test_dir_names_the_workspace_and_calls_are_shown_on_stderr(agent):
    """Add --dir, which names the workspace, and show each call and result on stderr with Chinese
    readable."""
    agent.write("../other/说明.md", "别处的说明")
    escaped = calls(tool_call("read_file", '{"path": "\\u8bf4\\u660e.md"}'))
    run = agent.run(escaped, hear("别处的说明"), say(ANSWER), flags=["--dir", "../other"])
    expect.holds("stderr", run.stderr, "read_file", "说明.md", "别处的说明")
    expect.equal("stdout", run.stdout, ANSWER + "\n")
