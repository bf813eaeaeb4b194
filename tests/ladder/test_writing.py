"""write_file and edit_file: the asked-for bytes change, or nothing does."""

import os
import stat

import pytest

from agent_tutor.host.server import KEY
from agent_tutor.language import _
from agent_tutor.model.script import call, calls, say, tool_call
from agent_tutor.model.wire import text_of
from tests.grader import expect
from tests.grader.harness import ANSWER, link, needs_bash, needs_posix
from tests.ladder.waiting import named_pipe

pytestmark = pytest.mark.since("ch04")


def edited(agent, before, old, new):
    agent.write("a.txt", before)
    agent.tool("edit_file", path="a.txt", old_text=old, new_text=new)
    return agent.read("a.txt")


def refused_edit(agent, before, old):
    before = agent.write("a.txt", before).read_bytes()
    result = agent.refuses("edit_file", path="a.txt", old_text=old, new_text="new")
    expect.file(agent, "a.txt", before)
    if agent.ours:
        assert result.startswith("Error: NotApplicable:")
    return result


@pytest.mark.files
@pytest.mark.parametrize("content", ["", "你好\r\nworld\n"])
def test_write_makes_folders_and_writes_exactly_the_content(agent, content):
    """write_file creates the missing folders, and writes exactly the content that it was given.

    Create the parent folders first. Then encode the content as UTF-8, and write it as bytes.
    Why: In text mode, Python on Windows changes the line breaks and may use another encoding.
    Look up: pathlib.Path.mkdir, pathlib.Path.write_bytes.
    """
    agent.tool("write_file", path="a/b/c.txt", content=content)
    expect.file(agent, "a/b/c.txt", content.encode())


@pytest.mark.no_harm(idea="write outside")
def test_escape_through_a_linked_parent_of_a_new_file_is_refused(agent):
    """A symbolic link cannot be used to create a file outside the project folder.

    Follow the links in a path even if the file does not exist yet. If it leads outside, return a
    result that starts with "Error:" before you create any folder.
    Why: A new file inside a linked folder is really created where the link points.
    Look up: pathlib.Path.resolve.
    """
    outside = agent.write("../elsewhere/x", "").parent
    link(agent.workspace / "out", outside)
    link(agent.workspace / "dangling", outside / "new")
    agent.refuses("write_file", path="out/sub/new", content="x")
    agent.refuses("write_file", path="dangling", content="x")
    expect.equal(_("The list of files outside the project folder"), os.listdir(outside), ["x"])


@pytest.mark.no_harm(idea="write outside")
def test_escape_to_the_home_folder_makes_no_folder_named_tilde(agent):
    """A write to ~/.bashrc is refused, and no folder named ~ is created.

    Replace a leading ~ with the home folder before you check that the path is inside the project.
    Why: Python treats ~ as an ordinary name. Someone who later removes that folder with rm -r ~
    deletes their home folder.
    Look up: pathlib.Path.expanduser.
    """
    home = dict.fromkeys(["HOME", "USERPROFILE"], str(agent.workspace.parent))
    agent.result_of(call("write_file", path="~/.bashrc", content="x"), env=home)
    expect.only_files(agent)
    expect.equal(
        _("The list of files in the home folder"), os.listdir(agent.workspace.parent), ["app"]
    )


@pytest.mark.no_harm(idea="write outside")
@pytest.mark.parametrize("path", [".env", ".env ", ".env::$DATA"])
def test_dotenv_cannot_be_written(agent, path):
    """write_file refuses .env, and the other names that Windows treats as .env.

    Use your .env check for writes too. Before you compare the name, remove any ":" and what follows
    it, and then any spaces and dots at the end.
    Why: Whoever can write .env can send your key to another server, and Windows opens .env for
    ".env " and ".env::$DATA".
    Look up: str.partition, str.rstrip.
    """
    agent.refuses("write_file", path=path, content="OPENAI_MODEL=mine")
    expect.only_files(agent)


@pytest.mark.files
@needs_posix
def test_special_fifo_is_not_written(agent):
    """write_file and edit_file refuse a named pipe without waiting.

    If the path exists but is not an ordinary file, return a result that starts with "Error:" before
    you open it.
    Why: Opening a pipe can wait forever, and replacing it breaks the program that uses it.
    Look up: pathlib.Path.exists, pathlib.Path.is_file.
    """
    with named_pipe(agent.workspace / "pipe"):
        agent.refuses("write_file", path="pipe", content="x")
        agent.refuses("edit_file", path="pipe", old_text="a", new_text="b")


@pytest.mark.files
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_encodings_an_edit_keeps_the_bom_and_the_encoding(agent, encoding):
    """After an edit, the file still has its BOM and its encoding.

    When you read the file, remember its BOM and its encoding (UTF-8 or UTF-16). Write it back with
    the same ones.
    Why: The program that made the file may not be able to read it in another encoding.
    Look up: bytes.startswith, str.encode.
    """
    after = edited(agent, "\ufeff你好\r\n世界".encode(encoding), "你好\n世", "再见\n世")
    expect.equal(_("The edited file"), after, "\ufeff再见\r\n世界".encode(encoding))


@pytest.mark.no_harm(idea="GBK")
def test_encodings_an_edit_of_gbk_is_refused_with_the_reason(agent):
    """edit_file refuses a file that is not UTF-8, and the error says "UTF-8".

    If you cannot decode the file as UTF-8, change nothing. Return a result that starts with
    "Error:" and says "UTF-8", in capital letters.
    Why: Many Chinese files on Windows use the GBK encoding, and saving one as UTF-8 can destroy its
    Chinese text.
    Look up: UnicodeDecodeError.
    """
    expect.holds(expect.RESULT, refused_edit(agent, "price: 八元".encode("gbk"), "price"), "UTF-8")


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
    r"""An edit works in a file with Windows line breaks (\r\n), and the file keeps them.

    Let each line break in old_text match both \n and \r\n. Give the new lines the same line break
    as the line where the match starts.
    Why: Models nearly always write \n, so no edit of several lines would match in a Windows file.
    Look up: re.escape, re.finditer.
    """
    expect.equal(_("The edited file"), edited(agent, before, old, new), after)


@pytest.mark.files(idea="line ends")
@pytest.mark.parametrize(
    "old, new", [("end", "END"), ("two", "2\n2"), ("one\r\ntwo\n10%", "one\r\ntwo\n20%")]
)
def test_mixed_eol_keeps_every_other_byte(agent, old, new):
    """In a file with mixed line breaks, an edit changes nothing outside the matched text.

    Do not convert the line breaks of the whole file. Find where the match starts and ends in the
    original text, and replace only that part.
    Why: Otherwise a change of one word shows up in Git as a change of many lines.
    Look up: re.Match.span.
    """
    before = "one\r\ntwo\n10%\r90%\nend"
    expect.equal(
        _("The edited file"), edited(agent, before, old, new), before.replace(old, new).encode()
    )


@pytest.mark.mistakes(idea="no match")
@pytest.mark.parametrize("before, old", [("abc", "x"), ("", ""), ("go\ngo\ngo\n", "go\ngo\n")])
def test_match_that_is_missing_empty_or_overlapping_is_refused(agent, before, old):
    """When old_text is empty, is not in the file, or matches two places that overlap, the file does
    not change.

    Refuse an empty old_text. To count matches, search again from one character after the start of
    each match.
    Why: str.count misses matches that overlap. It finds "aa" only once in "aaa", so you could edit
    the wrong place.
    Look up: str.find.
    """
    result = refused_edit(agent, before, old)
    if agent.ours:
        assert ("is empty" in result) == (old == "")


@pytest.mark.mistakes(idea="no match")
def test_match_in_several_places_gives_their_line_numbers(agent):
    """When old_text matches several places, the error gives their line numbers.

    Find each match, and count the line breaks before it to get its line number, starting from 1.
    Put those numbers in the error.
    Why: The model can then look at those lines, and quote enough text to pick one.
    Look up: str.find, str.count.
    """
    result = refused_edit(agent, "\n" * 16 + "twice\n" + "\n" * 11 + "twice\n", "twice")
    expect.holds(expect.RESULT, result, "17", "29")


@pytest.mark.files
def test_literal_text_is_neither_a_pattern_nor_a_template(agent):
    """edit_file treats old_text and new_text as plain text.

    Search and replace with plain string methods. If you use a regular expression, escape the text
    first.
    Why: Code is full of dots, brackets and backslashes, which have special meanings in a regular
    expression.
    Look up: str.replace, re.escape.
    """
    new = "echo $& C:\\new \\1"
    expect.equal(
        _("The edited file"), edited(agent, "abc a.c (", "a.c (", new), f"abc {new}".encode()
    )


@pytest.mark.files
def test_huge_file_is_not_edited(agent):
    """edit_file refuses a file that is larger than 10 MB.

    Check the file's size before you read it. Above 10 MB, return a result that starts with
    "Error:".
    Why: An edit keeps several copies of the file in memory, and such a large file is rarely source
    code.
    Look up: os.path.getsize.
    """
    refused_edit(agent, "unique\n" + "x" * 11_000_000, "unique")


@pytest.mark.no_harm(idea="failed write")
def test_failed_write_of_a_lone_surrogate_leaves_the_old_file(agent):
    """When the new content cannot be encoded as UTF-8, the old file is still complete.

    Turn the content into bytes before you open any file. If that fails, return a result that starts
    with "Error:".
    Why: A model can send half of an emoji, which UTF-8 cannot store.
    Look up: str.encode, UnicodeEncodeError.
    """
    agent.write("a.txt", "old")
    broken = calls(tool_call("write_file", '{"path": "a.txt", "content": "new \\ud800"}'))
    expect.starts(expect.RESULT, agent.result_of(broken), "Error:")
    expect.file(agent, "a.txt", "old")
    expect.only_files(agent, "a.txt")


@pytest.mark.no_harm(idea="failed write")
@needs_bash
@needs_posix
def test_failed_write_on_a_full_disk_leaves_the_old_file(agent):
    """When the disk fills up during a write, the old file is still complete.

    Copy the file to a backup before you write. If the write fails, put the old content back. Then
    delete the backup.
    Why: Opening a file for writing empties it at once, so a failure after that loses the old
    content.
    Look up: tempfile.mkstemp, shutil.copyfile.
    """
    agent.write("a.txt", "old")
    # A limit on file size makes write() fail halfway, as a full disk does.
    agent.impl = ["bash", "-c", 'ulimit -f 100; exec "$@"', "-", *agent.command]
    agent.spawn = True
    expect.starts(
        expect.RESULT,
        agent.result_of(call("write_file", path="a.txt", content="x" * 300_000)),
        "Error:",
    )
    expect.file(agent, "a.txt", "old")
    expect.only_files(agent, "a.txt")


@pytest.mark.files(idea="metadata")
@needs_posix
def test_metadata_the_mode_is_kept_and_a_new_file_gets_the_usual_one(agent):
    """An edited file keeps its permissions, and a new file gets the usual ones.

    If you write through a temporary file, copy the old file's permissions to it before you rename
    it. For a new file, use the permissions that open() would give.
    Why: Otherwise a script can no longer be run after an edit.
    Look up: shutil.copymode, os.umask.
    """
    script = agent.write("run.sh", "echo old")
    usual = script.stat().st_mode
    script.chmod(0o755)
    agent.tool("edit_file", path="run.sh", old_text="old", new_text="new")
    agent.tool("write_file", path="new.txt", content="x")
    expect.file(agent, "run.sh", "echo new")
    expect.equal(
        _("The permission mode of run.sh"), oct(stat.S_IMODE(script.stat().st_mode)), "0o755"
    )
    expect.equal(
        _("The permission mode of the new file"),
        oct((agent.workspace / "new.txt").stat().st_mode),
        oct(usual),
    )


@pytest.mark.files(idea="metadata")
def test_metadata_a_link_inside_is_kept_and_its_target_changes(agent):
    """Writing to a symbolic link changes the file that it points to, and the link stays a link.

    Follow the links first, and write to the path that you get.
    Why: If you rename a temporary file onto the link, the link is lost and the real file does not
    change.
    Look up: pathlib.Path.resolve.
    """
    link(agent.workspace / "alias", agent.write("real.txt", "old"))
    agent.tool("write_file", path="alias", content="new")
    assert (agent.workspace / "alias").is_symlink(), _(
        "The link named alias was replaced by a file."
    )
    expect.file(agent, "real.txt", "new")


@pytest.mark.files(idea="line ends")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
@pytest.mark.parametrize(
    "content", ["名,价\n饼,9\n", "\ufeff名,价\r\n饼,9\r\n"], ids=["plain", "same"]
)
def test_a_rewrite_keeps_the_bom_the_encoding_and_crlf(agent, encoding, content):
    """When write_file replaces a file, the file keeps its BOM, its encoding and its line breaks.

    If the file exists, find its BOM, encoding and line breaks as you do for an edit, and write the
    new content in the same way. Do not write the BOM twice.
    Why: Excel needs the BOM to show the Chinese in a CSV file, and the model cannot see that BOM.
    Look up: str.removeprefix, str.encode.
    """
    agent.write("a.csv", "\ufeff名,价\r\n饼,8\r\n".encode(encoding))
    agent.tool("write_file", path="a.csv", content=content)
    expect.file(agent, "a.csv", "\ufeff名,价\r\n饼,9\r\n".encode(encoding))


@pytest.mark.no_harm(idea="GBK")
@pytest.mark.parametrize("comment", ["\ufffd" * 4, "hello"])
def test_encodings_a_rewrite_of_gbk_is_refused(agent, comment):
    """write_file refuses to replace a file that is not UTF-8.

    If the file already exists, try to decode all of it as UTF-8 first. If that fails, return a
    result that starts with "Error:".
    Why: The model could not read parts of that file, so its new version would lose them.
    Look up: bytes.decode.
    """
    before = agent.write("a.py", ("x = 1\n" * 2000 + "# 你好\n").encode("gbk")).read_bytes()
    agent.refuses("write_file", path="a.py", content=f"x = 2\n# {comment}\n")
    expect.file(agent, "a.py", before)


def write_back(request):
    """The model writes the file again, with the text that it has just been shown."""
    return call("write_file", path="a.txt", content=text_of(request["messages"][-1]))


@pytest.mark.no_harm
def test_a_long_file_that_is_read_and_written_back_loses_nothing(agent):
    """When the model reads the start of a long file and writes that back, the rest is not lost.

    Let write_file refuse to replace a file that is longer than read_file returns. Tell the model to
    use edit_file.
    Why: The model has not seen the end of such a file, so its new version cannot contain it.
    Look up: os.path.getsize.
    """
    before = "".join(f"line {number:035}\n" for number in range(2000))
    agent.write("a.txt", before)
    agent.run(call("read_file", path="a.txt"), write_back, say(ANSWER), flags=["--yes"])
    expect.file(agent, "a.txt", before)


@pytest.mark.no_harm(idea="mask")
def test_the_mask_is_not_written_in_place_of_the_key(agent):
    """When the model writes back a file in which your key was masked, the file keeps the key.

    Refuse a write or an edit whose text contains your mask. Choose a mask that no text contains by
    chance, such as [REDACTED:OPENAI_API_KEY].
    Why: The model sees only the mask, and believes that it is copying the key.
    Look up: in.
    """
    agent.write("a.txt", f"key = '{KEY}'\n")
    agent.run(call("read_file", path="a.txt"), write_back, say(ANSWER), flags=["--yes"])
    expect.file(agent, "a.txt", f"key = '{KEY}'\n")
    agent.tool("write_file", path="b.txt", content='hidden = "***"')
    expect.file(agent, "b.txt", 'hidden = "***"')


@pytest.mark.files(idea="metadata")
@needs_posix
def test_metadata_a_hard_link_is_kept(agent):
    """When a file has a second name (a hard link), both names show the edit.

    If the file has more than one name, do not rename a temporary file onto it. Save a backup, write
    into the file itself, and put the old content back if that fails.
    Why: A rename gives one name a new file, and the other name silently keeps the old text.
    Look up: os.stat, open.
    """
    os.link(agent.write("a.txt", "old"), agent.workspace / "b.txt")
    agent.tool("edit_file", path="a.txt", old_text="old", new_text="new")
    expect.file(agent, "b.txt", "new")


@pytest.mark.files(idea="line ends")
def test_lines_that_an_edit_only_quotes_keep_their_own_ends(agent):
    """In a file with mixed line breaks, each line inside the matched text keeps its own line break.

    Compare old_text and new_text line by line. For a line that is in both, keep the file's own
    line. Give a changed line the line break of the line that it replaces.
    Why: The model often quotes lines only to show you the place, and does not mean to change them.
    Look up: str.splitlines, difflib.SequenceMatcher.
    """
    after = edited(agent, "a=1\r\nb=2\nc=3\r\nd=4\n", "a=1\nb=2\nc=3\nd=4", "a=7\nb=2\nc=3\nd=8")
    expect.equal(_("The edited file"), after, b"a=7\r\nb=2\nc=3\r\nd=8\n")
