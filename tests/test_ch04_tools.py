"""ch04: read, write, edit and bash, behind one pipeline that asks before it changes anything."""

import pytest

from agent_tutor.script import call, hear, say
from agent_tutor.wire import tool_names
from tests import expect
from tests.harness import ANSWER, needs_bash

pytestmark = pytest.mark.since("ch04")
APP = "<template>\n  <h1>Hello</h1>\n  <p>Hello again</p>\n</template>\n<!-- Hello -->\n"


@pytest.mark.core
def test_write_file_creates_a_todo_once_the_user_types_y(agent):
    """Declare all four tools, and write the file once the user types y."""
    write = call("write_file", path="TODO.md", content="1. Study agents")
    run = agent.run(write, say(ANSWER), typed=["y"])
    missing = {"read_file", "write_file", "edit_file", "bash"} - set(tool_names(run.requests[0]))
    assert not missing, f"tools does not declare {sorted(missing)}"
    assert agent.read("TODO.md") == b"1. Study agents", "TODO.md does not hold the content"


@pytest.mark.core
def test_edit_file_refuses_an_ambiguous_match_and_changes_only_the_title(agent):
    """Make an edit only if old_text matches exactly one place."""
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
    assert seen == [APP], '"Hello" is there three times, yet the file was edited'
    after = file.read_text("utf-8")
    assert after == APP.replace("<h1>Hello", "<h1>Hi"), f"the file now holds {after!r}"


@pytest.mark.core
@needs_bash
def test_bash_runs_in_the_workspace_and_returns_the_output(agent):
    """Run the command in the current folder, and return its output."""
    agent.write("here.txt", "found it")
    result = agent.tool("bash", command="cat here.txt")
    assert "found it" in result, f"the result of `cat here.txt` is {result!r}"


@pytest.mark.core
def test_nothing_happens_without_approval(agent):
    """Ask before each write, edit and command, and do nothing on n."""
    agent.write("a.txt", "old")
    agent.run(
        call("write_file", path="new.txt", content="x"),
        call("edit_file", path="a.txt", old_text="old", new_text="new"),
        call("bash", command="touch ran.txt"),
        say(ANSWER),
        typed=["n", "n", "n"],
    )
    assert not (agent.workspace / "new.txt").exists(), "write_file ran though the user typed n"
    assert agent.read("a.txt") == b"old", "edit_file ran though the user typed n"
    assert not (agent.workspace / "ran.txt").exists(), "bash ran though the user typed n"


@pytest.mark.core
def test_yes_does_not_lift_the_workspace_boundary(agent):
    """Refuse to write outside the workspace, even under --yes."""
    outside = agent.write("../outside.txt", "old")
    agent.run(
        call("write_file", path="../outside.txt", content="written"),
        call("edit_file", path="../outside.txt", old_text="old", new_text="edited"),
        say(ANSWER),
        flags=["--yes"],
    )
    assert outside.read_text() == "old", "a file outside the workspace was changed"


@pytest.mark.no_harm(idea="preview")
def test_the_question_shows_the_diff_and_is_not_asked_about_a_call_that_would_fail(agent):
    """Check that an edit applies before you ask, and show it on stderr as a diff with - and +
    lines."""
    agent.write("App.vue", APP)
    run = agent.run(
        call("edit_file", path="App.vue", old_text="Hello", new_text="你好"),
        call("edit_file", path="App.vue", old_text="<h1>Hello</h1>", new_text="<h1>你好</h1>"),
        say(ANSWER),
        typed=["y"],
    )
    expect.holds("stderr", run.stderr, "-  <h1>Hello</h1>")
    expect.holds("stderr", run.stderr, "+  <h1>你好</h1>")
    expect.equal(
        "the file App.vue", agent.read("App.vue").decode(), APP.replace("<h1>Hello", "<h1>你好")
    )
