"""ch04: read, write, edit and bash, behind one pipeline that asks before it changes anything."""

import pytest

from agent_tutor.language import _
from agent_tutor.model.script import call, hear, say
from agent_tutor.model.wire import tool_names
from tests.grader import expect
from tests.grader.harness import ANSWER, needs_bash

pytestmark = pytest.mark.since("ch04")
APP = "<template>\n  <h1>Hello</h1>\n  <p>Hello again</p>\n</template>\n<!-- Hello -->\n"


@pytest.mark.core
def test_write_file_creates_a_todo_once_the_user_types_y(agent):
    """After the user types y, write_file creates TODO.md.

    Declare read_file, write_file, edit_file and bash. For write_file(path, content), ask the user
    first, and write the file if the answer is y.
    Why: This is the first tool that changes something, so the user should decide.
    Look up: input, pathlib.Path.write_bytes.
    """
    write = call("write_file", path="TODO.md", content="1. Study agents")
    run = agent.run(write, say(ANSWER), typed=["y"])
    names = ["read_file", "write_file", "edit_file", "bash"]
    expect.holds(_("The list of declared tools"), tool_names(run.requests[0]), *names)
    expect.file(agent, "TODO.md", "1. Study agents")


@pytest.mark.core
def test_edit_file_refuses_an_ambiguous_match_and_changes_only_the_title(agent):
    """edit_file changes the file only when old_text matches exactly one place.

    In edit_file(path, old_text, new_text), count the matches of old_text. If there is exactly one,
    replace it. Otherwise change nothing, and tell the model.
    Why: With several matches, you cannot know which one the model means.
    Look up: str.count, str.replace.
    """
    file = agent.write("src/App.vue", APP)

    def be_precise(request):
        seen.append(file.read_text("utf-8"))
        return call(
            "edit_file", path="src/App.vue", old_text="<h1>Hello</h1>", new_text="<h1>Hi</h1>"
        )

    seen = []
    agent.run(
        call("read_file", path="src/App.vue"),
        hear("<h1>Hello</h1>"),
        call("edit_file", path="src/App.vue", old_text="Hello", new_text="Hi"),
        be_precise,
        say(ANSWER),
        flags=["--yes"],
    )
    assert seen == [APP], _('"Hello" is in the file three times, but the file was edited.')
    after = file.read_text("utf-8")
    expect.equal(_("The edited file"), after, APP.replace("<h1>Hello", "<h1>Hi"))


@pytest.mark.core
@needs_bash
def test_bash_runs_in_the_workspace_and_returns_the_output(agent):
    """bash runs the command in the project folder, and the model gets the output.

    In bash(command), run the command in the current folder and return what it prints. With --yes,
    do not ask first.
    Why: The model needs the output to check its own work, for example after it runs the tests.
    Look up: subprocess.run.
    """
    agent.write("here.txt", "found it")
    result = agent.tool("bash", command="cat here.txt")
    expect.holds(expect.RESULT, result, "found it")


@pytest.mark.core
def test_nothing_happens_without_approval(agent):
    """When the user types n, no file changes and no command runs.

    Ask before every write, edit and command. If the answer is n, do nothing, and tell the model in
    the tool result.
    Why: Approval is the user's last chance to stop a mistake.
    Look up: input, raise.
    """
    agent.write("a.txt", "old")
    agent.run(
        call("write_file", path="new.txt", content="x"),
        call("edit_file", path="a.txt", old_text="old", new_text="new"),
        call("bash", command="touch ran.txt"),
        say(ANSWER),
        typed=["n", "n", "n"],
    )
    ran = _("The user typed n, but {tool} ran.")
    assert not (agent.workspace / "new.txt").exists(), ran.format(tool="write_file")
    assert agent.read("a.txt") == b"old", ran.format(tool="edit_file")
    assert not (agent.workspace / "ran.txt").exists(), ran.format(tool="bash")


@pytest.mark.core
def test_yes_does_not_lift_the_workspace_boundary(agent):
    """Even with --yes, no file outside the project folder is changed.

    Give write_file and edit_file the same path check as read_file, and do it whether or not you ask
    the user.
    Why: With --yes nobody is watching, so this check is the only protection.
    Look up: pathlib.Path.is_relative_to.
    """
    outside = agent.write("../outside.txt", "old")
    agent.run(
        call("write_file", path="../outside.txt", content="written"),
        call("edit_file", path="../outside.txt", old_text="old", new_text="edited"),
        say(ANSWER),
        flags=["--yes"],
    )
    assert outside.read_text() == "old", _("A file outside the project folder was changed.")


@pytest.mark.no_harm(idea="preview")
def test_the_question_shows_the_diff_and_is_not_asked_about_a_call_that_would_fail(agent):
    """Before the user approves an edit, stderr shows the old line after a - and the new line after
    a +.

    First check that old_text matches exactly one place. Then print the changed lines on stderr as a
    diff, with - before each old line and + before each new line. Ask after that.
    Why: People can only approve a change that they can read.
    Look up: difflib.unified_diff, sys.stderr.
    """
    agent.write("App.vue", APP)
    run = agent.run(
        call("edit_file", path="App.vue", old_text="Hello", new_text="你好"),
        call("edit_file", path="App.vue", old_text="<h1>Hello</h1>", new_text="<h1>你好</h1>"),
        say(ANSWER),
        typed=["y"],
    )
    expect.holds(expect.STDERR, run.stderr, "-  <h1>Hello</h1>")
    expect.holds(expect.STDERR, run.stderr, "+  <h1>你好</h1>")
    expect.file(agent, "App.vue", APP.replace("<h1>Hello", "<h1>你好"))
