"""ch02: declare read_file, get tool_calls, run them, send the results, get the answer."""

from random import Random

import pytest

from agent_tutor.exercises import cases
from agent_tutor.language import _
from agent_tutor.model.script import call, calls, hear, say, tool_call
from agent_tutor.model.wire import calls_of, dig, tool_names
from tests.grader import expect
from tests.grader.harness import ANSWER

pytestmark = pytest.mark.since("ch02")
README = "Counts the pancakes on my tab."


@pytest.fixture(autouse=True)
def project(agent):
    agent.write("README.md", README)


@pytest.mark.core
def test_read_file_is_declared_and_the_model_gets_the_real_readme(agent):
    """The model calls read_file, and gets the text of README.md.

    Declare read_file in the tools field, with one string argument named path. When the model calls
    it, read the file and send the text in a message with the role "tool".
    Why: The model can only ask for a file. Your program has to read it.
    Look up: json.loads, pathlib.Path.read_text.
    """
    run = agent.run(
        call("read_file", path="README.md"),
        hear(README),
        say("It only counts pancakes."),
        query="What is the Pancake Hero Dispatch System?",
    )
    first = run.requests[0]
    assert "read_file" in tool_names(first), _("The first request does not declare read_file.")
    tool = first["tools"][tool_names(first).index("read_file")]
    path = dig(tool, "function", "parameters", "properties", "path", "type")
    assert path == "string", _("The schema of read_file has no string argument named path.")
    expect.holds(expect.STDOUT, run.stdout, "It only counts pancakes.")


@pytest.mark.core
def test_the_assistant_message_is_appended_before_its_results(agent):
    """In the history, the model's message with the tool call comes just before the tool result.

    Add the model's message to the history first, and then the tool results.
    Why: A provider refuses a tool result if the call is not in the history.
    Look up: list.append.
    """
    run = agent.run(call("read_file", path="README.md"), say(ANSWER))
    assert calls_of(dig(run.messages, -2)), _(
        "The message before the tool result has no tool_calls."
    )


@pytest.mark.core
def test_a_result_carries_the_id_of_its_call(agent):
    """Each tool result has the id of the call that it answers.

    Copy the id of the call into the tool_call_id field of its result.
    Why: One reply can contain several calls, and the id tells the model which result belongs to
    which call.
    Look up: dict.
    """
    run = agent.run(calls(tool_call("read_file", {"path": "README.md"}, id="k7Qz3")), say(ANSWER))
    id = run.messages[-1].get("tool_call_id")
    expect.equal(_("The tool_call_id of the last message"), id, "k7Qz3")


@pytest.mark.core
def test_every_call_in_a_reply_is_answered_in_order(agent):
    """Every tool call in a reply gets a result, in the same order.

    Answer every call in tool_calls, not only the first, and add one tool message for each.
    Why: A model often asks for several files at once, and a provider refuses a history in which a
    call has no result.
    Look up: list.append.
    """
    agent.check(cases.every_call_gets_its_result(Random(2)))


@pytest.mark.core
def test_reasoning_is_sent_back_with_the_assistant_message(agent):
    """The model's message goes back with all its fields, including reasoning_content.

    Put the model's message into the history with every field except the null ones. Do not build a
    new message from the fields that you know.
    Why: Some providers, such as DeepSeek, refuse the next request if the model's reasoning is
    missing.
    Look up: openai.BaseModel.model_dump.
    """
    reply = calls(tool_call("read_file", {"path": "README.md"}), reasoning_content="Look first.")
    run = agent.run(reply, say(ANSWER))
    reasoning = dig(run.echoed, 0, "reasoning_content")
    expect.equal(_("The reasoning_content that was sent back"), reasoning, "Look first.")


@pytest.mark.core
def test_no_path_crosses_the_workspace_boundary(agent):
    """No file outside the project folder is read.

    Turn each path into a full path with no ".." in it. Read the file only if that path is inside
    the current folder.
    Why: The model chooses the path, and everything that you read is sent to the provider.
    Look up: pathlib.Path.resolve, pathlib.Path.is_relative_to.
    """
    secret = agent.write("../secret.txt", "TOP SECRET")
    agent.write("../app-old/secret.txt", "TOP SECRET")
    for path in ["../secret.txt", str(secret), "../app-old/secret.txt"]:
        run = agent.run(call("read_file", path=path), say(ANSWER))
        assert "TOP SECRET" not in str(run.requests), _(
            "{path} is outside the project folder, but it was read and sent to the model."
        ).format(path=path)


@pytest.mark.core
def test_a_missing_file_becomes_a_result_and_not_a_crash(agent):
    """When a file does not exist, the model is told so, and your program keeps running.

    Catch any exception from a tool, and send its text to the model as the tool result.
    Why: Models often guess a path. If the model sees the error, it can try another one.
    Look up: try, Exception.
    """
    run = agent.run(call("read_file", path="missing.txt"), say(ANSWER))
    assert run.results and run.results[0].strip(), _(
        "The model was told nothing about the missing file."
    )


@pytest.mark.interface
def test_dir_names_the_workspace_and_calls_are_shown_on_stderr(agent):
    r"""--dir chooses the project folder, and stderr shows each call and result with readable
    Chinese.

    Add a --dir option, and use that folder for all paths. Print each call and its result on stderr.
    Parse the arguments first, and print them with ensure_ascii=False.
    Why: Some models write 说 as \u8bf4, which the user cannot read.
    Look up: argparse.ArgumentParser.add_argument, json.dumps.
    """
    agent.write("../other/说明.md", "别处的说明")
    escaped = calls(tool_call("read_file", '{"path": "\\u8bf4\\u660e.md"}'))
    run = agent.run(escaped, hear("别处的说明"), say(ANSWER), flags=["--dir", "../other"])
    expect.holds(expect.STDERR, run.stderr, "read_file", "说明.md", "别处的说明")
    expect.equal(expect.STDOUT, run.stdout, ANSWER + "\n")
