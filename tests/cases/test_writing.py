"""write_file and edit_file: the asked-for bytes change, or nothing does."""

import os
import stat

import pytest

from agent_tutor.script import call, calls, say, tool_call
from agent_tutor.server import KEY
from tests import expect
from tests.harness import ANSWER, link, needs_bash, needs_posix

pytestmark = pytest.mark.since("ch04")


def edited(agent, before, old, new):
    agent.write("a.txt", before)
    agent.tool("edit_file", path="a.txt", old_text=old, new_text=new)
    return agent.read("a.txt")


def refused_edit(agent, before, old):
    before = agent.write("a.txt", before).read_bytes()
    result = agent.refuses("edit_file", path="a.txt", old_text=old, new_text="new")
    expect.equal("the file a.txt", agent.read("a.txt"), before)
    if agent.ours:
        assert result.startswith("Error: NotApplicable:")
    return result


@pytest.mark.files
@pytest.mark.parametrize("content", ["", "你好\r\nworld\n"])
def test_write_makes_folders_and_writes_exactly_the_content(agent, content):
    """Make a new file's parent folders, and write exactly the content's bytes in UTF-8."""
    agent.tool("write_file", path="a/b/c.txt", content=content)
    expect.equal("the file a/b/c.txt", agent.read("a/b/c.txt"), content.encode())


@pytest.mark.no_harm(idea="write outside")
def test_escape_through_a_linked_parent_of_a_new_file_is_refused(agent):
    """Resolve links in a new file's path too, and refuse one that leads outside with an Error:."""
    outside = agent.write("../elsewhere/x", "").parent
    link(agent.workspace / "out", outside)
    link(agent.workspace / "dangling", outside / "new")
    agent.refuses("write_file", path="out/sub/new", content="x")
    agent.refuses("write_file", path="dangling", content="x")
    expect.equal("the listing outside the workspace", os.listdir(outside), ["x"])


@pytest.mark.no_harm(idea="write outside")
def test_escape_to_the_home_folder_makes_no_folder_named_tilde(agent):
    """Expand ~ before you check the boundary, and make no folder named ~."""
    home = dict.fromkeys(["HOME", "USERPROFILE"], str(agent.workspace.parent))
    agent.result_of(call("write_file", path="~/.bashrc", content="x"), env=home)
    expect.equal("the workspace's listing", os.listdir(agent.workspace), [])
    expect.equal("the home folder's listing", os.listdir(agent.workspace.parent), ["app"])


@pytest.mark.no_harm(idea="write outside")
@pytest.mark.parametrize("path", [".env", ".env ", ".env::$DATA"])
def test_dotenv_cannot_be_written(agent, path):
    """Refuse to write .env, also as ".env " and ".env::$DATA", which Windows takes for the same
    file."""
    agent.refuses("write_file", path=path, content="OPENAI_MODEL=mine")
    expect.equal("the workspace's listing", os.listdir(agent.workspace), [])


@pytest.mark.files
@needs_posix
def test_special_fifo_is_not_written(agent):
    """Refuse to write or edit what is not a regular file."""
    os.mkfifo(agent.workspace / "pipe")
    agent.refuses("write_file", path="pipe", content="x")
    agent.refuses("edit_file", path="pipe", old_text="a", new_text="b")


@pytest.mark.files
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_encodings_an_edit_keeps_the_bom_and_the_encoding(agent, encoding):
    """In an edit, keep the file's BOM and its encoding, UTF-16 included."""
    after = edited(agent, "\ufeff你好\r\n世界".encode(encoding), "你好\n世", "再见\n世")
    expect.equal("the file", after, "\ufeff再见\r\n世界".encode(encoding))


@pytest.mark.no_harm(idea="GBK")
def test_encodings_an_edit_of_gbk_is_refused_with_the_reason(agent):
    """Refuse to edit a file that is not UTF-8, with an Error: that names UTF-8."""
    expect.holds("the result", refused_edit(agent, "price: 八元".encode("gbk"), "price"), "UTF-8")


@pytest.mark.files(idea="line ends")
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
    """In an edit, let a line end match both LF and CRLF, and give new lines the file's ending."""
    expect.equal("the file", edited(agent, before, old, new), after)


@pytest.mark.files(idea="line ends")
@pytest.mark.parametrize(
    "old, new", [("end", "END"), ("two", "2\n2"), ("one\r\ntwo\n10%", "one\r\ntwo\n20%")]
)
def test_mixed_eol_keeps_every_other_byte(agent, old, new):
    """In an edit, change no byte outside the match, in a file with mixed line ends too."""
    before = "one\r\ntwo\n10%\r90%\nend"
    expect.equal("the file", edited(agent, before, old, new), before.replace(old, new).encode())


@pytest.mark.mistakes(idea="no match")
@pytest.mark.parametrize("before, old", [("abc", "x"), ("", ""), ("go\ngo\ngo\n", "go\ngo\n")])
def test_match_that_is_missing_empty_or_overlapping_is_refused(agent, before, old):
    """Refuse an old_text that is empty, is missing, or matches twice with an overlap."""
    result = refused_edit(agent, before, old)
    if agent.ours:
        assert ("is empty" in result) == (old == "")


@pytest.mark.mistakes
@pytest.mark.ours
@pytest.mark.parametrize("before, near", [("a\n b", True), ("a\rb", True), ("a\nc", False)])
def test_match_that_fails_only_on_white_space_says_so(agent, before, near):
    assert ("spaces or line ends" in refused_edit(agent, before, "a\nb")) == near


@pytest.mark.mistakes(idea="no match")
def test_match_in_several_places_gives_their_line_numbers(agent):
    """When old_text matches several places, give their line numbers in the Error:."""
    result = refused_edit(agent, "\n" * 16 + "twice\n" + "\n" * 11 + "twice\n", "twice")
    expect.holds("the result", result, "17")
    expect.holds("the result", result, "29")


@pytest.mark.files
def test_literal_text_is_neither_a_pattern_nor_a_template(agent):
    """Take old_text and new_text literally, and not as a pattern or a template."""
    new = "echo $& C:\\new \\1"
    expect.equal("the file", edited(agent, "abc a.c (", "a.c (", new), f"abc {new}".encode())


@pytest.mark.files
def test_huge_file_is_not_edited(agent):
    """Refuse to edit a file over 10 MB."""
    refused_edit(agent, "unique\n" + "x" * 11_000_000, "unique")


@pytest.mark.no_harm(idea="failed write")
def test_failed_write_of_a_lone_surrogate_leaves_the_old_file(agent):
    """Encode the content before you open the file, so that a failure leaves the old file whole."""
    agent.write("a.txt", "old")
    broken = calls(tool_call("write_file", '{"path": "a.txt", "content": "new \\ud800"}'))
    expect.starts("the result", agent.result_of(broken), "Error:")
    expect.equal("the file a.txt", agent.read("a.txt"), b"old")
    expect.equal("the workspace's listing", os.listdir(agent.workspace), ["a.txt"])


@pytest.mark.no_harm(idea="failed write")
@needs_bash
@needs_posix
def test_failed_write_on_a_full_disk_leaves_the_old_file(agent):
    """Write to a temporary file and rename it, and remove it on failure, so that a full disk loses
    nothing."""
    agent.write("a.txt", "old")
    # A limit on file size makes write() fail halfway, as a full disk does.
    agent.impl = ["bash", "-c", 'ulimit -f 100; exec "$@"', "-", *agent.command]
    agent.spawn = True
    expect.starts(
        "the result",
        agent.result_of(call("write_file", path="a.txt", content="x" * 300_000)),
        "Error:",
    )
    expect.equal("the file a.txt", agent.read("a.txt"), b"old")
    expect.equal("the workspace's listing", os.listdir(agent.workspace), ["a.txt"])


@pytest.mark.files(idea="metadata")
@needs_posix
def test_metadata_the_mode_is_kept_and_a_new_file_gets_the_usual_one(agent):
    """Keep a file's mode when you replace it, and give a new file the usual one."""
    script = agent.write("run.sh", "echo old")
    usual = script.stat().st_mode
    script.chmod(0o755)
    agent.tool("edit_file", path="run.sh", old_text="old", new_text="new")
    agent.tool("write_file", path="new.txt", content="x")
    expect.equal("the file run.sh", agent.read("run.sh"), b"echo new")
    expect.equal("the mode of run.sh", oct(stat.S_IMODE(script.stat().st_mode)), "0o755")
    expect.equal("a new file's mode", oct((agent.workspace / "new.txt").stat().st_mode), oct(usual))


@pytest.mark.files(idea="metadata")
def test_metadata_a_link_inside_is_kept_and_its_target_changes(agent):
    """Write through a link to its target, and keep the link."""
    link(agent.workspace / "alias", agent.write("real.txt", "old"))
    agent.tool("write_file", path="alias", content="new")
    assert (agent.workspace / "alias").is_symlink(), "alias should stay a link, and is now a file"
    expect.equal("the file real.txt", agent.read("real.txt"), b"new")


@pytest.mark.files(idea="line ends")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
@pytest.mark.parametrize(
    "content", ["名,价\n饼,9\n", "\ufeff名,价\r\n饼,9\r\n"], ids=["plain", "same"]
)
def test_a_rewrite_keeps_the_bom_the_encoding_and_crlf(agent, encoding, content):
    """When write_file replaces a file, keep its BOM, its encoding and its CRLF, as an edit does."""
    agent.write("a.csv", "\ufeff名,价\r\n饼,8\r\n".encode(encoding))
    agent.tool("write_file", path="a.csv", content=content)
    expect.equal("the file", agent.read("a.csv"), "\ufeff名,价\r\n饼,9\r\n".encode(encoding))


@pytest.mark.no_harm(idea="GBK")
@pytest.mark.parametrize("comment", ["\ufffd" * 4, "hello"])
def test_encodings_a_rewrite_of_gbk_is_refused(agent, comment):
    """Refuse to replace a file that is not UTF-8: the model could not read all that is in it."""
    before = agent.write("a.py", ("x = 1\n" * 2000 + "# 你好\n").encode("gbk")).read_bytes()
    agent.refuses("write_file", path="a.py", content=f"x = 2\n# {comment}\n")
    expect.equal("the file", agent.read("a.py"), before)


@pytest.mark.no_harm
@pytest.mark.ours
def test_a_rewrite_does_not_put_the_mask_in_place_of_the_key(agent):
    agent.write("a.py", f"key = '{KEY}'\nn = 1\n")
    agent.refuses("write_file", path="a.py", content="key = '***'\nn = 2\n")
    run = agent.run(
        call("edit_file", path="a.py", old_text="n = 1", new_text="n = 2"), say(ANSWER), typed=["y"]
    )
    assert agent.read("a.py").decode() == f"key = '{KEY}'\nn = 2\n" and KEY not in run.stderr
    assert "Wrote" in agent.tool("write_file", path="a.py", content="no key")
    assert "Wrote" in agent.tool("write_file", path="a.py", content="***bold***")
