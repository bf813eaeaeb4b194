"""write_file and edit_file: the asked-for bytes change, or nothing does."""

import os
import stat

import pytest

from agent_tutor.script import call, calls, tool_call
from tests.harness import link, needs_bash, needs_posix

pytestmark = pytest.mark.since("ch04")


def edited(agent, before, old, new):
    agent.write("a.txt", before)
    agent.tool("edit_file", path="a.txt", old_text=old, new_text=new)
    return agent.read("a.txt")


def refused_edit(agent, before, old):
    before = agent.write("a.txt", before).read_bytes()
    result = agent.refuses("edit_file", path="a.txt", old_text=old, new_text="new")
    assert agent.read("a.txt") == before
    if agent.ours:
        assert result.startswith("Error: NotApplicable:")
    return result


@pytest.mark.parametrize("content", ["", "你好\r\nworld\n"])
def test_write_makes_folders_and_writes_exactly_the_content(agent, content):
    agent.tool("write_file", path="a/b/c.txt", content=content)
    assert agent.read("a/b/c.txt") == content.encode()


def test_escape_through_a_linked_parent_of_a_new_file_is_refused(agent):
    outside = agent.write("../elsewhere/x", "").parent
    link(agent.workspace / "out", outside)
    link(agent.workspace / "dangling", outside / "new")
    agent.refuses("write_file", path="out/sub/new", content="x")
    agent.refuses("write_file", path="dangling", content="x")
    assert os.listdir(outside) == ["x"]


def test_escape_to_the_home_folder_makes_no_folder_named_tilde(agent):
    home = dict.fromkeys(["HOME", "USERPROFILE"], str(agent.workspace.parent))
    agent.result_of(call("write_file", path="~/.bashrc", content="x"), env=home)
    assert os.listdir(agent.workspace) == [] and os.listdir(agent.workspace.parent) == ["app"]


@pytest.mark.parametrize("path", [".env", ".env ", ".env::$DATA"])
def test_dotenv_cannot_be_written(agent, path):
    agent.refuses("write_file", path=path, content="OPENAI_MODEL=mine")
    assert os.listdir(agent.workspace) == []


@needs_posix
def test_special_fifo_is_not_written(agent):
    os.mkfifo(agent.workspace / "pipe")
    agent.refuses("write_file", path="pipe", content="x")
    agent.refuses("edit_file", path="pipe", old_text="a", new_text="b")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_encodings_an_edit_keeps_the_bom_and_the_encoding(agent, encoding):
    after = edited(agent, "\ufeff你好\r\n世界".encode(encoding), "你好\n世", "再见\n世")
    assert after == "\ufeff再见\r\n世界".encode(encoding)


def test_encodings_an_edit_of_gbk_is_refused_with_the_reason(agent):
    assert "UTF-8" in refused_edit(agent, "price: 八元".encode("gbk"), "price")


@pytest.mark.parametrize(
    "before, old, new, after",
    [
        (b"p=1\r\nq=2\r\n", "p=1\nq=2", "p=1\nq=3", b"p=1\r\nq=3\r\n"),
        (b"p=1\r\nq=2\r\n", "p=1\r\nq=2", "p=1\r\nq=3", b"p=1\r\nq=3\r\n"),
        (b"p=1\r\nq=2\r\n", "\nq=2", "\nq=3", b"p=1\r\nq=3\r\n"),
        (b"a\r\nb\r\n", "a\r\n", "a\nx\n", b"a\r\nx\r\nb\r\n"),
        (b"p=1\r\nq=2", "q=2", "q=2\nr=3", b"p=1\r\nq=2\r\nr=3"),
    ],
)
def test_crlf_survives_an_edit(agent, before, old, new, after):
    assert edited(agent, before, old, new) == after


@pytest.mark.parametrize(
    "old, new", [("end", "END"), ("two", "2\n2"), ("one\r\ntwo\n10%", "one\r\ntwo\n20%")]
)
def test_mixed_eol_keeps_every_other_byte(agent, old, new):
    before = "one\r\ntwo\n10%\r90%\nend"
    assert edited(agent, before, old, new) == before.replace(old, new).encode()


@pytest.mark.parametrize("before, old", [("abc", "x"), ("", ""), ("go\ngo\ngo\n", "go\ngo\n")])
def test_match_that_is_missing_empty_or_overlapping_is_refused(agent, before, old):
    result = refused_edit(agent, before, old)
    if agent.ours:
        assert ("is empty" in result) == (old == "")


@pytest.mark.ours
@pytest.mark.parametrize("before, near", [("a \nb", True), ("a\rb", True), ("a\nc", False)])
def test_match_that_fails_only_on_white_space_says_so(agent, before, near):
    assert ("spaces or line ends" in refused_edit(agent, before, "a\nb")) == near


def test_match_in_several_places_gives_their_line_numbers(agent):
    result = refused_edit(agent, "\n" * 16 + "twice\n" + "\n" * 11 + "twice\n", "twice")
    assert "17" in result and "29" in result


def test_literal_text_is_neither_a_pattern_nor_a_template(agent):
    new = "echo $& C:\\new \\1"
    assert edited(agent, "abc a.c (", "a.c (", new) == f"abc {new}".encode()


def test_huge_file_is_not_edited(agent):
    refused_edit(agent, "unique\n" + "x" * 11_000_000, "unique")


def test_failed_write_of_a_lone_surrogate_leaves_the_old_file(agent):
    agent.write("a.txt", "old")
    broken = calls(tool_call("write_file", '{"path": "a.txt", "content": "new \\ud800"}'))
    assert agent.result_of(broken).startswith("Error:")
    assert agent.read("a.txt") == b"old" and os.listdir(agent.workspace) == ["a.txt"]


@needs_bash
@needs_posix
def test_failed_write_on_a_full_disk_leaves_the_old_file(agent):
    agent.write("a.txt", "old")
    # A limit on file size makes write() fail halfway, as a full disk does.
    agent.impl = ["bash", "-c", 'ulimit -f 100; exec "$@"', "-", *agent.command]
    agent.spawn = True
    assert agent.result_of(call("write_file", path="a.txt", content="x" * 300_000)).startswith(
        "Error:"
    )
    assert agent.read("a.txt") == b"old" and os.listdir(agent.workspace) == ["a.txt"]


@needs_posix
def test_metadata_the_mode_is_kept_and_a_new_file_gets_the_usual_one(agent):
    script = agent.write("run.sh", "echo old")
    usual = script.stat().st_mode
    script.chmod(0o755)
    agent.tool("edit_file", path="run.sh", old_text="old", new_text="new")
    agent.tool("write_file", path="new.txt", content="x")
    assert agent.read("run.sh") == b"echo new" and stat.S_IMODE(script.stat().st_mode) == 0o755
    assert (agent.workspace / "new.txt").stat().st_mode == usual


def test_metadata_a_link_inside_is_kept_and_its_target_changes(agent):
    link(agent.workspace / "alias", agent.write("real.txt", "old"))
    agent.tool("write_file", path="alias", content="new")
    assert (agent.workspace / "alias").is_symlink() and agent.read("real.txt") == b"new"
