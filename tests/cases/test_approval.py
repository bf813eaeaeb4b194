"""Approval: what is done is what was shown, and only y or a means yes."""

import os
import sys

import pytest

from agent_tutor.script import call, say
from tests.harness import ANSWER, link, needs_bash

pytestmark = pytest.mark.since("ch04")
WRITE = call("write_file", path="a.txt", content="new\n")


@pytest.mark.parametrize("typed", [["n"], [""], ["yes please"], ["a"], []])
def test_anything_but_y_is_no_and_the_model_is_told(agent, typed):
    run = agent.run(WRITE, say(ANSWER), typed=typed)
    assert run.results[0].startswith("Error:") and os.listdir(agent.workspace) == []
    if agent.ours:
        assert run.results[0].startswith("Error: NotAllowed:")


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
    agent.write("file", "").chmod(0o755)
    run = agent.run(doomed, WRITE, say(ANSWER), typed=["y"])
    assert run.results[0].startswith("Error:") and agent.read("a.txt") == b"new\n"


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


@needs_bash
def test_hidden_parts_of_a_command_are_shown(agent):
    command = "touch z #\r\x1b[2Kpwd\n" + "true; " * 500 + "echo the-end"
    run = agent.run(call("bash", command=command), say(ANSWER), typed=["n"])
    assert all(part in run.stderr for part in ["touch z #", "[2Kpwd", "echo the-end"])
    assert not set(run.stderr) & set("\r\x1b")


@needs_bash
def test_always_covers_only_that_exact_command(agent):
    count, more = (call("bash", command=f"echo x >> n{tail}") for tail in ["", " && touch z"])
    agent.run(count, count, more, say(ANSWER), typed=["a", "n"])
    assert agent.read("n") == b"x\nx\n" and not (agent.workspace / "z").exists()


@needs_bash
def test_y_covers_one_call(agent):
    count = call("bash", command="echo x >> n")
    agent.run(count, count, say(ANSWER), typed=["y", "n"])
    assert agent.read("n") == b"x\n"


@pytest.mark.ours
def test_the_diff_of_a_big_file_is_short_and_has_true_line_numbers(agent):
    lines = [f"value {number % 150}\n" for number in range(200_000)]
    agent.write("a.txt", "".join([*lines[:100_000], "needle\n", *lines[100_000:]]))
    edit = call("edit_file", path="a.txt", old_text="needle", new_text="pin")
    run = agent.run(edit, say(ANSWER), typed=["n"])
    assert "@@ -99998,7 +99998,7 @@" in run.stderr and len(run.stderr) < 2000


@pytest.mark.ours
@pytest.mark.parametrize(
    "before, shown",
    [
        ("new", "-new\n       | \\ No newline at end of file"),
        ("new\r\n", "-new\\r\n"),
        ("旧\n".encode("utf-16"), "旧\n"),
        ("x" * 10_000_001, "over 10 MB is thrown away"),
    ],
    ids=["no-newline", "crlf", "utf-16", "huge"],
)
def test_the_diff_shows_what_a_write_would_lose(agent, before, shown):
    agent.write("a.txt", before)
    assert shown in agent.run(WRITE, say(ANSWER), typed=["n"]).stderr


def test_the_question_names_the_file_behind_a_link(agent):
    link(agent.workspace / "a.txt", agent.write("important.txt", "old"))
    assert "important.txt" in agent.run(WRITE, say(ANSWER), typed=["n"]).stderr


def decide_slowly(agent, monkeypatch, meanwhile):
    """Something happens between the diff being shown and the reader's y being read."""
    real_open = open

    def open_after_the_change(file, *args, **options):
        if isinstance(file, int) and file == sys.stdin.fileno():
            meanwhile()
        return real_open(file, *args, **options)

    agent.spawn = False
    monkeypatch.setattr("builtins.open", open_after_the_change)
    assert "changed while" in agent.run(WRITE, say(ANSWER), typed=["y"]).results[0]


@pytest.mark.ours
def test_a_file_that_changes_while_the_reader_decides_is_left_alone(agent, monkeypatch):
    agent.write("a.txt", "old")
    decide_slowly(agent, monkeypatch, lambda: agent.write("a.txt", "the reader's own edit"))
    assert agent.read("a.txt") == b"the reader's own edit"


@pytest.mark.ours
def test_a_link_that_moves_while_the_reader_decides_is_left_alone(agent, monkeypatch):
    def move():
        (agent.workspace / "a.txt").unlink()
        link(agent.workspace / "a.txt", agent.write("second", "old"))

    link(agent.workspace / "a.txt", agent.write("first", "old"))
    decide_slowly(agent, monkeypatch, move)
    assert agent.read("first") == agent.read("second") == b"old"
