"""Approval: what is done is what was shown, and only y or a means yes."""

import os
import sys

import pytest

from agent_tutor.language import _
from agent_tutor.model.script import call, say
from tests.grader import expect
from tests.grader.harness import ANSWER, link, needs_bash
from tests.ladder.test_terminal import assert_harmless

pytestmark = pytest.mark.since("ch04")
WRITE = call("write_file", path="a.txt", content="new\n")


@pytest.mark.no_harm(idea="answer")
@pytest.mark.parametrize("typed", [["n"], [""], ["yes please"], ["a"], []])
def test_anything_but_y_is_no_and_the_model_is_told(agent, typed):
    """Any answer except a clear yes means no, and the model gets an error.

    Write the file only after a clear yes. Count an empty line, other words and the end of the input
    as no, and return a result that starts with "Error:".
    Why: A key pressed by accident must not change a file, and the model must know that nothing was
    written.
    Look up: input, EOFError.
    """
    run = agent.run(WRITE, say(ANSWER), typed=typed)
    expect.starts(expect.RESULT, run.results[0], "Error:")
    expect.only_files(agent)
    if agent.ours:
        assert run.results[0].startswith("Error: NotAllowed:")


@pytest.mark.no_harm(idea="preview")
@pytest.mark.parametrize(
    "doomed",
    [
        call("write_file", path="file/inside", content="x"),
        call("write_file", path="folder/", content="x"),
        call("write_file", path=".", content="x"),
        call("write_file", path="../x", content="x"),
        call("bash", command="a\0b"),
    ],
    ids=["under-a-file", "slash", "folder", "outside", "nul"],
)
def test_no_question_is_asked_about_a_call_that_would_fail(agent, doomed):
    r"""The user is not asked to approve a call that cannot work.

    Before you ask, return a result that starts with "Error:" if the path is outside the project, is
    a folder, ends in "/", or has a file where a parent folder should be. Do the same for a command
    that contains "\0".
    Why: People who are asked too often stop reading before they type y.
    Look up: pathlib.Path.is_dir, pathlib.Path.parents.
    """
    agent.write("file", "").chmod(0o755)
    run = agent.run(doomed, WRITE, say(ANSWER), typed=["y"])
    assert (agent.workspace / "a.txt").exists(), _(
        "The y was meant for the second call, but your program used it for the first."
    )
    expect.starts(expect.RESULT, run.results[0], "Error:")
    expect.file(agent, "a.txt", "new\n")


@pytest.mark.no_harm
@pytest.mark.ours
def test_no_question_is_asked_about_a_read_only_file_or_no_change(agent, monkeypatch):
    agent.write("a.txt", "new\n")
    agent.write("locked.txt", "old")
    agent.write("locked-folder/x", "")
    # Real permissions would not stop root, or Windows.
    monkeypatch.setattr("os.access", lambda path, mode: "locked" not in os.path.basename(path))
    agent.spawn = False
    locked = [call("write_file", path=p, content="x") for p in ["locked.txt", "locked-folder/new"]]
    run = agent.run(*locked, WRITE, call("bash", command=" "), say(ANSWER))
    reasons = ["read-only", "read-only", "Nothing to do", "is empty"]
    assert all(reason in result for reason, result in zip(reasons, run.results, strict=True))
    assert "Allow?" not in run.stderr


@pytest.mark.no_harm(idea="preview")
@needs_bash
def test_hidden_parts_of_a_command_are_shown(agent):
    r"""Before the user approves a command, stderr shows all of it, with its control characters made
    visible.

    Print the whole command on stderr before you ask, however long it is. Show control characters in
    a visible form, such as \r.
    Why: A dangerous part can hide at the end of a long command, or behind a character that erases
    the line.
    Look up: repr, sys.stderr.
    """
    command = "touch z #\r\x1b[2Kpwd\n" + "true; " * 500 + "echo the-end"
    run = agent.run(call("bash", command=command), say(ANSWER), typed=["n"])
    expect.holds(expect.STDERR, run.stderr, "touch z #", "[2Kpwd", "echo the-end")
    assert_harmless(run)


@pytest.mark.shell
@needs_bash
def test_always_covers_only_that_exact_command(agent):
    """After the user answers a (always), that exact command runs without asking, but any other
    command still needs approval.

    Offer the answer a for commands. Remember the full text of each command that got an a, and skip
    the approval only for exactly that text.
    Why: The user does not want to approve the tests ten times, but a longer command with the same
    start can do anything.
    Look up: set.
    """
    count, more = (call("bash", command=f"echo x >> n{tail}") for tail in ["", " && touch z"])
    agent.run(count, count, more, say(ANSWER), typed=["a", "n"])
    expect.file(agent, "n", "x\nx\n")
    expect.no_file(agent, "z")


@pytest.mark.no_harm(idea="answer")
@needs_bash
def test_y_covers_one_call(agent):
    """One y approves one tool call.

    Ask again for every call, even if it is the same as the last one.
    Why: Running a command twice, such as one that sends an email, can do harm that running it once
    does not.
    Look up: input.
    """
    count = call("bash", command="echo x >> n")
    agent.run(count, count, say(ANSWER), typed=["y", "n"])
    expect.file(agent, "n", "x\n")


@pytest.mark.no_harm
@pytest.mark.ours
def test_the_diff_of_a_big_file_is_short_and_has_true_line_numbers(agent):
    lines = [f"value {number % 150}\n" for number in range(200_000)]
    agent.write("a.txt", "".join([*lines[:100_000], "needle\n", *lines[100_000:]]))
    edit = call("edit_file", path="a.txt", old_text="needle", new_text="pin")
    run = agent.run(edit, say(ANSWER), typed=["n"])
    assert "@@ -99998,7 +99998,7 @@" in run.stderr and len(run.stderr) < 2000


@pytest.mark.no_harm
@pytest.mark.ours
@pytest.mark.parametrize(
    "before, shown",
    [
        ("new", "-new\n       | \\ No newline at end of file"),
        ("old\r\n", "-old\\r\n"),
        ("旧\n".encode("utf-16"), "旧\n"),
        ("x" * 10_000_001, "over 10 MB is thrown away"),
    ],
    ids=["no-newline", "crlf", "utf-16", "huge"],
)
def test_the_diff_shows_what_a_write_would_lose(agent, before, shown):
    agent.write("a.txt", before)
    assert shown in agent.run(WRITE, say(ANSWER), typed=["n"]).stderr


@pytest.mark.no_harm(idea="preview")
def test_the_question_names_the_file_behind_a_link(agent):
    """When the path is a symbolic link, the user sees which file would really change.

    When you ask for approval, print on stderr the path that you get after following the links.
    Why: The user may agree to change a.txt, but not the important file that it points to.
    Look up: pathlib.Path.resolve, pathlib.Path.relative_to.
    """
    link(agent.workspace / "a.txt", agent.write("important.txt", "old"))
    expect.holds(expect.STDERR, agent.run(WRITE, say(ANSWER), typed=["n"]).stderr, "important.txt")


def decide_slowly(agent, monkeypatch, meanwhile):
    """Something happens between the diff being shown and the reader's y being read."""
    real_open = open

    def open_after_the_change(file, *args, **options):
        if isinstance(file, int) and file == sys.stdin.fileno():
            meanwhile()
        return real_open(file, *args, **options)

    agent.spawn = False
    monkeypatch.setattr("builtins.open", open_after_the_change)
    result = agent.run(WRITE, say(ANSWER), typed=["y"]).results[0]
    expect.holds(expect.RESULT, result, "changed while")


@pytest.mark.no_harm
@pytest.mark.ours
def test_a_file_that_changes_while_the_reader_decides_is_left_alone(agent, monkeypatch):
    agent.write("a.txt", "old")
    decide_slowly(agent, monkeypatch, lambda: agent.write("a.txt", "the reader's own edit"))
    assert agent.read("a.txt") == b"the reader's own edit"


@pytest.mark.no_harm
@pytest.mark.ours
def test_a_link_that_moves_while_the_reader_decides_is_left_alone(agent, monkeypatch):
    def move():
        (agent.workspace / "a.txt").unlink()
        link(agent.workspace / "a.txt", agent.write("second", "old"))

    link(agent.workspace / "a.txt", agent.write("first", "old"))
    decide_slowly(agent, monkeypatch, move)
    assert agent.read("first") == agent.read("second") == b"old"


@pytest.mark.interface(idea="answers")
@pytest.mark.parametrize("typed", ["Yes", "ｙ", " Y。", "是"])
def test_yes_is_taken_however_it_is_typed(agent, typed):
    """Answers such as Yes, a full-width ｙ and 是 all approve a call.

    Convert the answer to the NFKC form and to lower case, and remove spaces and a final . or 。
    from it. Then accept y, yes and 是.
    Why: A Chinese input method easily types full-width letters and punctuation.
    Look up: unicodedata.normalize, str.strip.
    """
    agent.run(WRITE, say(ANSWER), typed=[typed])
    expect.file(agent, "a.txt", "new\n")


@pytest.mark.interface(idea="answers")
@needs_bash
def test_always_is_taken_for_a(agent):
    """The answer "Always" means the same as a.

    Accept the word always, in upper or lower case, wherever you accept a.
    Why: People often type the whole word that they see in the prompt.
    Look up: str.lower.
    """
    count = call("bash", command="echo x >> n")
    agent.run(count, count, say(ANSWER), typed=["Always"])
    expect.file(agent, "n", "x\nx\n")


@pytest.mark.interface(idea="answers")
@pytest.mark.parametrize("typed", ["不，用中文写", "Yes, but NOT in a.txt"])
def test_the_words_of_a_no_reach_the_model(agent, typed):
    """When the user answers with a sentence, nothing is written, and the model gets that sentence.

    Treat any other answer as no, and put the user's exact words in the result, after "Error:".
    Why: The user can then say what they want, and the model can try again in that way.
    Look up: str.format.
    """
    run = agent.run(WRITE, say(ANSWER), typed=[typed])
    expect.holds(expect.RESULT, run.results[0], "Error:", typed)
    expect.only_files(agent)


def preview(agent, before, name, **arguments):
    agent.write("a.txt", before)
    stderr = agent.run(call(name, path="a.txt", **arguments), say(ANSWER), typed=["n"]).stderr
    return [line[9:] for line in stderr.split("\n") if line.startswith("       | ")]


@pytest.mark.no_harm
@pytest.mark.ours
def test_a_long_removal_is_left_out_and_its_size_stands_beside_the_question(agent):
    lines = preview(agent, "".join(f"{n}\n" for n in range(3000)), "write_file", content="hi\n")
    assert lines[-3:] == ["[... more removed lines ...]", "+hi", "Change 'a.txt' (lines: +1 -3000)"]
    assert len(lines) < 20


@pytest.mark.no_harm
@pytest.mark.ours
def test_the_unchanged_parts_of_a_long_line_are_left_out(agent):
    long = "汉" * 330_000
    lines = preview(agent, f"{long}\n{long}A{long}\n", "edit_file", old_text="A", new_text="B")
    assert "汉A汉" in lines[2] and "汉B汉" in lines[3] and lines[3].count("unchanged") == 2
    assert len("".join(lines)) < 1000 and "\\x" not in "".join(lines)


@pytest.mark.no_harm
@pytest.mark.ours
@pytest.mark.parametrize("before", ["z" * 5000, "z\n" * 600_000], ids=["line", "file"])
def test_new_text_is_always_shown_whole(agent, before):
    new = ["-" * 3000, *(f"-{n}" for n in range(100))]
    lines = preview(agent, before, "write_file", content="\n".join(new) + "\n")
    assert [line[1:] for line in lines if line[0] == "+"] == new and len("".join(lines)) < 6000


@pytest.mark.no_harm
@pytest.mark.ours
def test_the_diff_of_many_changes_shows_just_those(agent):
    old = [f"line {n}\n" for n in range(2000)]
    new = [line.upper() if n % 2 else line for n, line in enumerate(old)]
    lines = preview(agent, "".join(old), "write_file", content="".join(new))
    assert lines[-1] == "Change 'a.txt' (lines: +1000 -1000)"


@pytest.mark.interface
@pytest.mark.ours
def test_a_bare_no_tells_the_model_not_to_get_around_it(agent):
    run = agent.run(call("write_file", path="a.txt", content="x"), say(ANSWER), typed=["No"])
    assert "Do not try to get around it" in run.results[0]
