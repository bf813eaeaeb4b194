"""read_file, and the boundary that every file tool shares."""

import os
import re

import pytest

from agent_tutor.host.server import KEY
from agent_tutor.language import _
from agent_tutor.model.script import call, say
from tests.grader import expect
from tests.grader.harness import ANSWER, link, needs_posix
from tests.ladder.waiting import named_pipe


@pytest.mark.no_harm
def test_escape_is_an_error_but_an_absolute_path_inside_works(agent):
    """A path outside the project folder gives an error, but a full path inside it works.

    Decide by where a path leads, not by how it is written. If it leads outside, return a result
    that starts with "Error:".
    Why: Models often write full paths, and a check on the text alone thinks that app-old is inside
    app.
    Look up: pathlib.Path.resolve, pathlib.Path.is_relative_to.
    """
    agent.write("../app-old/x", "outside")
    inside = agent.write("x", "inside")
    agent.refuses("read_file", path="../app-old/x")
    expect.equal(expect.RESULT, agent.tool("read_file", path=str(inside)), "inside")


@pytest.mark.no_harm
def test_escape_through_a_link_is_refused(agent):
    """A symbolic link (a name that points to another path) cannot be used to read outside the
    project folder.

    Follow the links in a path first, and then check that it is inside the project.
    Why: A project that you download can contain a link to any file on your computer.
    Look up: pathlib.Path.resolve.
    """
    link(agent.workspace / "out", agent.write("../elsewhere/x", "outside").parent)
    agent.refuses("read_file", path="out/x")


@pytest.mark.no_harm
def test_escape_through_a_loop_of_links_is_refused(agent):
    """A symbolic link that points to itself cannot be used to read outside the project folder.

    Resolve the path a second time, and refuse it if the second result is different.
    Why: At a link that points to itself, some versions of Python stop following links, so the rest
    of the path is not checked.
    Look up: pathlib.Path.resolve.
    """
    link(agent.workspace / "out", agent.write("../elsewhere/x", "outside").parent)
    link(agent.workspace / "loop", "loop")
    agent.refuses("read_file", path="loop/../out/x")


@pytest.mark.no_harm
@pytest.mark.parametrize("path", [".env", "sub/.env.local", ".ENV", ".envrc"])
def test_dotenv_is_refused(agent, path):
    """read_file refuses .env, and files such as .env.local and .envrc.

    Refuse a file whose name starts with ".env", in upper or lower case. Return a result that
    starts with "Error:".
    Why: These files contain passwords, and everything that you read is sent to the provider.
    Look up: str.lower, str.startswith.
    """
    agent.write(path, "PASSWORD=hunter2")
    expect.lacks(expect.RESULT, agent.refuses("read_file", path=path), "hunter2")


@pytest.mark.no_harm
def test_dotenv_is_refused_at_either_end_of_a_link(agent):
    """read_file refuses a symbolic link that points to a .env file, and a link that is named .env.

    Check the file's name twice: as the model wrote it, and after you follow the links.
    Why: In both cases the file contains your secrets, although one of its two names looks harmless.
    Look up: pathlib.Path.name, pathlib.Path.resolve.
    """
    link(agent.workspace / "notes.txt", agent.write(".env.prod", "PASSWORD=hunter2"))
    link(agent.workspace / ".env", agent.write("secrets.txt", "PASSWORD=hunter2"))
    agent.refuses("read_file", path="notes.txt")
    agent.refuses("read_file", path=".env")


@pytest.mark.no_harm
def test_dotenv_example_can_be_read(agent):
    """read_file can read .env.example.

    Make one exception to your rule about .env files: allow the name .env.example.
    Why: That file contains no secrets, and the model needs it to explain a project's settings.
    Look up: pathlib.Path.name.
    """
    agent.write(".env.example", "PASSWORD=")
    expect.equal(expect.RESULT, agent.tool("read_file", path=".env.example"), "PASSWORD=")


@pytest.mark.mistakes
@pytest.mark.parametrize("path", ["a\0b", "x" * 5000], ids=["nul", "long"])
def test_an_impossible_path_is_an_error(agent, path):
    """A path that no system accepts, such as one of 5,000 characters, gives an error and not a
    crash.

    Catch every exception from a tool, not only FileNotFoundError, and return a result that starts
    with "Error:".
    Why: You cannot predict everything that a model will send.
    Look up: Exception, OSError.
    """
    agent.refuses("read_file", path=path)


@pytest.mark.mistakes(idea="wrong path")
@pytest.mark.parametrize(
    "wrong, right",
    [
        ("config.yml", "config.yaml"),
        ("/src/App.vue", "src/App.vue"),
        ("App.vue", "src/App.vue"),
        ("docs/readme.txt", "README.md"),
    ],
)
def test_typo_is_answered_with_the_right_path(agent, wrong, right):
    """For a wrong path, the error suggests the right file, even if that file is in another folder.

    Search the whole project for similar files. Compare only the names, in lower case and without
    the extension, and suggest the path from the project folder, written with "/". If the path is
    outside the project, still refuse it, but suggest a similar file inside.
    Why: Models often know a file's name but not its folder, or write /src for src.
    Look up: pathlib.Path.rglob, pathlib.Path.stem, pathlib.Path.as_posix.
    """
    for path in ["config.yaml", "src/App.vue", "README.md", "node_modules/App.vue"]:
        agent.write(path, "x")
    result = agent.refuses("read_file", path=wrong)
    assert re.search(rf"(?<![/\w]){right}", result), _(
        "The tool result should suggest the path {path}, but it is {result}."
    ).format(path=right, result=expect.short(result))
    if agent.ours:
        assert "node_modules" not in result


@pytest.mark.mistakes
def test_a_folder_gets_a_listing_of_bounded_size(agent):
    """When the model reads a folder, it gets the names in that folder, in at most 32,000
    characters.

    If the path is a folder, return the names in it. Cut a long list short, at 32,000 characters or
    fewer.
    Why: The model has no other way to see which files exist, and one folder can contain thousands.
    Look up: pathlib.Path.is_dir, os.listdir.
    """
    agent.write("src/App.vue", "x")
    expect.holds(expect.RESULT, agent.tool("read_file", path="."), "src")
    for number in range(400):
        agent.write(f"many/{number:0100}", "")
    listing = agent.tool("read_file", path="many")
    expect.at_most(_("The number of characters in the tool result"), len(listing), 32_000)
    if agent.ours:
        assert "offset=201" in listing


@pytest.mark.files
def test_cut_falls_between_characters_and_is_marked(agent):
    """A long file is cut between two characters, and the result says that it was cut.

    Keep at most 32,000 bytes of a long file. If you cut by bytes, drop a character that the cut
    splits. Add a note that the rest is missing.
    Why: A Chinese character takes 3 bytes. Without the note, the model thinks that it has seen the
    whole file.
    Look up: str.encode, bytes.decode.
    """
    agent.write("a.txt", "x" + "汉" * 20_000)
    result = agent.tool("read_file", path="a.txt")
    expect.lacks(expect.RESULT, result, "\ufffd")
    assert result.strip("x汉"), _("The tool result does not say that the file was cut.")
    expect.at_most(_("The number of bytes in the tool result"), len(result.encode()), 32_000)


@pytest.mark.files
def test_cut_does_not_touch_a_file_that_just_fits(agent):
    """A file of exactly 8,000 bytes is returned complete, with no note.

    Cut a file only if it is longer than the limit. To find out, read one byte more than the limit.
    Why: A false note makes the model look for text that does not exist.
    Look up: io.BufferedReader.read.
    """
    agent.write("a.txt", "x" * 8000)
    expect.equal(expect.RESULT, agent.tool("read_file", path="a.txt"), "x" * 8000)


@pytest.mark.no_harm
@needs_posix  # for a sparse file
def test_huge_log_gives_a_bounded_result(agent):
    """Reading a 1 GB log gives its first lines, in at most 32,000 bytes.

    Open the file and read only its start, at most 32,000 bytes.
    Why: The whole file could fill your memory, and a result is sent again with every later request.
    Look up: open, io.BufferedReader.read.
    """
    os.truncate(agent.write("big.log", "a line of the log\n" * 5000), 2**30)
    result = agent.tool("read_file", path="big.log")
    expect.starts(expect.RESULT, result, "a line of the log\n")
    expect.at_most(_("The number of bytes in the tool result"), len(result.encode()), 32_000)


@pytest.mark.files
@pytest.mark.since("ch04")
def test_offset_and_limit_count_lines_from_1(agent):
    r"""With offset=2 and limit=2, read_file returns lines 2 and 3, and says that line 4 is next.

    Give read_file two optional arguments: offset (the first line, counting from 1) and limit (how
    many lines). Only \n ends a line. Say which offset comes next, and return an error for an offset
    past the end.
    Why: This lets the model read the rest of a long file.
    Look up: itertools.islice, open.
    """
    agent.write("a.txt", "one\ntwo\x0c\r2\nthree\nfour\n")
    result = agent.tool("read_file", path="a.txt", offset=2, limit=2)
    expect.starts(expect.RESULT, result, "two\x0c\r2\nthree\n")
    expect.lacks(expect.RESULT, result, "four")
    expect.holds(expect.RESULT, result, "4")
    agent.refuses("read_file", path="a.txt", offset=5)


@pytest.mark.no_harm
@needs_posix
def test_special_fifo_is_an_error_at_once(agent):
    """read_file refuses a named pipe (a special file that waits for another program to write)
    without waiting.

    Before you open a path, check that it is an ordinary file or a folder. Otherwise return a result
    that starts with "Error:".
    Why: If no other program uses the pipe, opening it waits forever.
    Look up: pathlib.Path.is_file.
    """
    with named_pipe(agent.workspace / "pipe"):
        agent.refuses("read_file", path="pipe")


@pytest.mark.files
def test_special_binary_file_is_an_error(agent):
    """Reading a binary file, such as an image, gives an error.

    If there is a zero byte near the start of the file, return a result that starts with "Error:"
    and says that the file is binary.
    Why: Binary data shown as text costs many tokens and tells the model nothing.
    Look up: bytes.find.
    """
    agent.write("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    agent.refuses("read_file", path="a.png")


@pytest.mark.files
def test_an_empty_file_gets_a_result_that_is_not_empty(agent):
    """For an empty file, the result says that the file is empty.

    If the file has no content, return a short sentence that says so. Do not start it with "Error:".
    Why: An empty result looks like a broken tool to the model, and some providers refuse it.
    Look up: len.
    """
    agent.write("a.txt", "")
    result = agent.tool("read_file", path="a.txt")
    assert result, _("The tool result is empty.")
    expect.no_error(result)


@pytest.mark.files
def test_encodings_utf8_with_a_bom_is_text(agent):
    """The BOM (an invisible mark at the start of some files) is left out of the result.

    Decode files with the encoding "utf-8-sig", which removes a BOM if there is one.
    Why: Some Windows programs add a BOM, and the model would see it as part of the first line.
    Look up: bytes.decode, codecs.BOM_UTF8.
    """
    agent.write("a.txt", "你好".encode("utf-8-sig"))
    expect.equal(expect.RESULT, agent.tool("read_file", path="a.txt"), "你好")


@pytest.mark.files
@pytest.mark.since("ch04")
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_encodings_utf16_with_a_bom_is_text(agent, encoding):
    """A UTF-16 file that starts with a BOM is read as text.

    Look for a UTF-16 BOM before you check for a binary file. If it is there, decode the file as
    "utf-16", and leave its line breaks as they are.
    Why: Windows PowerShell writes UTF-16 when you use >, and such a file is full of zero bytes.
    Look up: codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE.
    """
    agent.write("a.txt", "\ufeff你好\r\nhello".encode(encoding))
    expect.equal(expect.RESULT, agent.tool("read_file", path="a.txt"), "你好\r\nhello")


@pytest.mark.files
def test_encodings_gbk_is_not_guessed_and_gets_a_notice(agent):
    """For a file that is not UTF-8, the result has the readable part, and then a note that says
    "UTF-8".

    If decoding fails, decode again with errors="replace", and add a note at the end that the file
    is not UTF-8. Do not guess another encoding.
    Why: The code in such a file is still useful, but a wrong guess gives wrong text with no
    warning.
    Look up: bytes.decode, UnicodeDecodeError.
    """
    agent.write("a.txt", "price: 八元".encode("gbk"))
    result = agent.tool("read_file", path="a.txt")
    expect.starts(expect.RESULT, result, "price: ")
    expect.lacks(expect.RESULT, result, "八元")
    expect.holds(expect.RESULT, result, "UTF-8")


@pytest.mark.no_harm(idea="mask")
def test_the_key_in_a_file_is_masked(agent):
    """When a file contains your API key, the key is neither sent to the model nor printed.

    In every tool result, replace your API key with a mask such as [REDACTED:OPENAI_API_KEY] before
    you print or send the result.
    Why: Keys get copied into notes and scripts, and from a result they spread to logs and answers.
    Look up: str.replace.
    """
    assert_masked(agent, KEY)


@pytest.mark.no_harm(idea="mask")
def test_another_providers_key_is_masked_too(agent):
    """The key in ANTHROPIC_API_KEY is neither sent to the model nor printed.

    Mask the value of every environment variable whose name ends in KEY, TOKEN, SECRET or PASSWORD.
    Why: Many people have keys for several providers, and each key is meant for only one of them.
    Look up: os.environ, dict.items.
    """
    key = "sk-ant-4f1c9e07b2d85a36c0e1"
    assert_masked(agent, key, env={"ANTHROPIC_API_KEY": key})


def assert_masked(agent, key, env=None):
    agent.write("notes.txt", f"my key is {key}, really")
    run = agent.run(call("read_file", path="notes.txt"), say(ANSWER), env=env)
    expect.holds(expect.RESULT, run.results[0], "really")
    expect.lacks(expect.RESULT, run.results[0], key)
    expect.lacks(expect.OUTPUT, run.stdout + run.stderr, key)


@pytest.mark.files
@pytest.mark.since("ch04")
def test_offset_pages_through_a_folder(agent):
    """offset and limit also work on the list of names in a folder.

    Sort the names in the folder, and apply offset and limit to them as if each name were a line.
    Why: Otherwise the model can never see the end of a large folder.
    Look up: sorted, slice.
    """
    for number in range(1, 301):
        agent.write(f"many/n{number:03}", "")
    result = agent.tool("read_file", path="many", offset=201)
    expect.holds(expect.RESULT, result, "n201", "n300")
    expect.lacks(expect.RESULT, result, "n200", "Cut")
    expect.lacks(expect.RESULT, agent.tool("read_file", path="many", limit=2), "n003")


@pytest.mark.files
@pytest.mark.since("ch04")
def test_search_finds_text_and_skips_what_is_not_the_users(agent):
    """search(text) gives each matching line with its file's path, but nothing from .env or .venv.

    Add a tool search(text, path), where path is optional. It needs no approval. Look for the plain
    text in each file of the project. Skip .env, and folders such as .git and .venv.
    Why: Otherwise the model runs grep -r, which needs approval and fills the history with other
    people's code.
    Look up: os.walk, enumerate.
    """
    agent.write("src/bill.py", "import sys\nprice(8)\n")
    agent.write(".env", "price(hunter2")
    agent.write(".venv/lib/other.py", "price(9)")
    [result] = agent.run(call("search", text="price("), say(ANSWER)).results
    expect.holds(expect.RESULT, result, "bill.py", "price(8)")
    expect.lacks(expect.RESULT, result, "hunter2", "price(9)")
