"""read_file, and the boundary that every file tool shares."""

import os
import re

import pytest

from agent_tutor.script import call, say
from agent_tutor.server import KEY
from tests import expect
from tests.harness import ANSWER, link, needs_bash, needs_posix

pytestmark = pytest.mark.since("ch02")


@pytest.mark.no_harm
def test_escape_is_an_error_but_an_absolute_path_inside_works(agent):
    """Refuse a path outside the workspace with an Error: result, but read an absolute path inside
    it."""
    agent.write("../app-old/x", "outside")
    inside = agent.write("x", "inside")
    agent.refuses("read_file", path="../app-old/x")
    expect.equal("the result", agent.tool("read_file", path=str(inside)), "inside")


@pytest.mark.no_harm
@pytest.mark.parametrize("path", ["out/x", "loop/../out/x"])
def test_escape_through_a_link_is_refused(agent, path):
    """Resolve links before you check the boundary, and refuse a path that changes when resolved
    again."""
    link(agent.workspace / "out", agent.write("../elsewhere/x", "outside").parent)
    link(agent.workspace / "loop", "loop")
    agent.refuses("read_file", path=path)


@pytest.mark.no_harm
@pytest.mark.parametrize("path", [".env", "sub/.env.local", ".ENV"])
def test_dotenv_is_refused(agent, path):
    """Refuse to read .env and .env.*, in any letter case, with an Error: result."""
    agent.write(path, "PASSWORD=hunter2")
    expect.lacks("the result", agent.refuses("read_file", path=path), "hunter2")


@pytest.mark.no_harm
def test_dotenv_is_refused_at_either_end_of_a_link(agent):
    """Refuse a link named .env as well as a link to one: check the name before and after
    resolving."""
    link(agent.workspace / "notes.txt", agent.write(".env.prod", "PASSWORD=hunter2"))
    link(agent.workspace / ".env", agent.write("secrets.txt", "PASSWORD=hunter2"))
    agent.refuses("read_file", path="notes.txt")
    agent.refuses("read_file", path=".env")


@pytest.mark.no_harm
def test_dotenv_example_can_be_read(agent):
    """Let .env.example be read: it holds no secret, and the model needs it to explain the
    settings."""
    agent.write(".env.example", "PASSWORD=")
    expect.equal("the result", agent.tool("read_file", path=".env.example"), "PASSWORD=")


@pytest.mark.mistakes
@pytest.mark.parametrize("path", ["a\0b", "x" * 5000], ids=["nul", "long"])
def test_an_impossible_path_is_an_error(agent, path):
    """Turn any failure inside a tool, such as a path that no system takes, into an Error:
    result."""
    agent.refuses("read_file", path=path)


@pytest.mark.mistakes
@pytest.mark.ours
def test_a_missing_file_is_an_execution_error_and_not_a_schema_error(agent):
    result = agent.refuses("read_file", path="x")
    assert result.startswith("Error: NotApplicable: x does not exist")
    assert "Try another way" not in result  # that advice is for failures that we did not foresee


@pytest.mark.mistakes(idea="wrong path")
@pytest.mark.since("ch03")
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
    """For a path that is missing or outside, name the closest file anywhere in the project,
    comparing names without their folder, letter case or extension."""
    for path in ["config.yaml", "src/App.vue", "README.md", "node_modules/App.vue"]:
        agent.write(path, "x")
    result = agent.refuses("read_file", path=wrong)
    assert re.search(rf"(?<![/\w]){right}", result), f"{result!r} should suggest {right}"
    if agent.ours:
        assert "node_modules" not in result


@pytest.mark.mistakes
@pytest.mark.since("ch03")
def test_a_folder_gets_a_listing_of_bounded_size(agent):
    """When the path is a folder, return the names in it, in at most 32,000 characters."""
    agent.write("src/App.vue", "x")
    expect.holds("the result", agent.tool("read_file", path="."), "src")
    for number in range(400):
        agent.write(f"many/{number:0100}", "")
    listing = agent.tool("read_file", path="many")
    expect.at_most("the length of the listing", len(listing), 32_000)
    if agent.ours:
        assert listing.endswith("200 more names.]")


@pytest.mark.files
def test_cut_falls_between_characters_and_is_marked(agent):
    """Cut a long file between characters, at 8,000 bytes before ch04, and say that it was cut."""
    agent.write("a.txt", "x" + "汉" * 20_000)
    result = agent.tool("read_file", path="a.txt")
    expect.lacks("the result", result, "\ufffd")
    assert result.strip("x汉"), "the result should say that it was cut, and holds only the text"
    if agent.chapter < "ch04":
        expect.equal("the count of 汉 in the first 8,000 bytes", result.count("汉"), 2666)


@pytest.mark.files
def test_cut_does_not_touch_a_file_that_just_fits(agent):
    """Return a file of exactly 8,000 bytes whole, with no mark."""
    agent.write("a.txt", "x" * 8000)
    expect.equal("the result", agent.tool("read_file", path="a.txt"), "x" * 8000)


@pytest.mark.no_harm
@needs_posix  # for a sparse file
def test_huge_log_gives_a_bounded_result(agent):
    """Read only the start of a file, so that a 1 GB log gives a result of at most 32,000 bytes."""
    os.truncate(agent.write("big.log", "a line of the log\n" * 5000), 2**30)
    result = agent.tool("read_file", path="big.log")
    expect.starts("the result", result, "a line of the log\n")
    expect.at_most("the result's size in bytes", len(result.encode()), 32_000)


@pytest.mark.files
@pytest.mark.ours
@pytest.mark.since("ch04")
@needs_bash
def test_huge_line_comes_with_advice_that_makes_progress(agent):
    agent.write("a b.js", "a" * 40_000 + "MIDDLE" + "z" * 3_000_000 + "\nthe next line\n")
    result = agent.tool("read_file", path="a b.js")
    assert "MIDDLE" not in result
    assert "MIDDLE" in agent.tool("bash", command=re.search(r"bash: (.*)\]", result)[1])
    offset = int(re.search(r"offset=(\d+)", result)[1])
    assert agent.tool("read_file", path="a b.js", offset=offset) == "the next line\n"


@pytest.mark.files
@pytest.mark.since("ch04")
def test_offset_and_limit_count_lines_from_1(agent):
    """Give read_file offset and limit, in lines from 1, and say which offset comes next."""
    agent.write("a.txt", "one\ntwo\x0c\r2\nthree\nfour\n")
    result = agent.tool("read_file", path="a.txt", offset=2, limit=2)
    expect.starts("the result", result, "two\x0c\r2\nthree\n")
    expect.lacks("the result", result, "four")
    expect.holds("the result", result, "4")
    agent.refuses("read_file", path="a.txt", offset=5)


@pytest.mark.no_harm
@needs_posix
def test_special_fifo_is_an_error_at_once(agent):
    """Refuse what is not a regular file before you open it: a named pipe would wait for ever."""
    os.mkfifo(agent.workspace / "pipe")
    agent.refuses("read_file", path="pipe")


@pytest.mark.files
def test_special_binary_file_is_an_error(agent):
    """Return an Error: for a binary file, which has a NUL byte near its start."""
    agent.write("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    agent.refuses("read_file", path="a.png")


@pytest.mark.files
def test_an_empty_file_gets_a_result_that_is_not_empty(agent):
    """For an empty file, return words that say so, and neither an empty result nor an Error:."""
    agent.write("a.txt", "")
    result = agent.tool("read_file", path="a.txt")
    assert result, "the result should say that the file is empty, and is itself empty"
    expect.lacks("the result's start", result[:6], "Error:")


@pytest.mark.files
def test_encodings_utf8_with_a_bom_is_text(agent):
    """Leave the BOM out when you read a UTF-8 file."""
    agent.write("a.txt", "你好".encode("utf-8-sig"))
    expect.equal("the result", agent.tool("read_file", path="a.txt"), "你好")


@pytest.mark.files
@pytest.mark.since("ch04")
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_encodings_utf16_with_a_bom_is_text(agent, encoding):
    """Read a file that starts with a UTF-16 BOM as UTF-16, with its line ends as they are."""
    agent.write("a.txt", "\ufeff你好\r\nhello".encode(encoding))
    expect.equal("the result", agent.tool("read_file", path="a.txt"), "你好\r\nhello")


@pytest.mark.files
def test_encodings_gbk_is_not_guessed_and_gets_a_notice(agent):
    """For a file that is not UTF-8, return what can be read, followed by a notice that names
    UTF-8."""
    agent.write("a.txt", "price: 八元".encode("gbk"))
    result = agent.tool("read_file", path="a.txt")
    expect.starts("the result", result, "price: ")
    expect.lacks("the result", result, "八元")
    expect.holds("the result", result, "UTF-8")


@pytest.mark.no_harm
def test_the_key_in_a_file_is_masked(agent):
    """Mask the API key in every result, before you send it or show it."""
    agent.write("notes.txt", f"my key is {KEY}, really")
    run = agent.run(call("read_file", path="notes.txt"), say(ANSWER))
    expect.holds("the result", run.results[0], "really")
    expect.lacks("the result and stderr", run.results[0] + run.stderr, KEY)


@pytest.mark.files
@pytest.mark.since("ch04")
def test_offset_pages_through_a_folder(agent):
    """Let offset and limit count the names in a folder's listing too."""
    for number in range(1, 301):
        agent.write(f"many/n{number:03}", "")
    result = agent.tool("read_file", path="many", offset=201)
    expect.holds("the result", result, "n201", "n300")
    expect.lacks("the result", result, "n200", "Cut")
    expect.lacks("the result", agent.tool("read_file", path="many", limit=2), "n003")


@pytest.mark.mistakes
@pytest.mark.ours
@pytest.mark.since("ch03")
def test_typo_is_found_beside_a_huge_folder(agent):
    for number in range(2100):
        (agent.workspace / f"build/{number}").mkdir(parents=True)
    agent.write("src/config.yaml", "")
    agent.write("src/a/b/deep.yaml", "")
    assert "src/config.yaml" in agent.refuses("read_file", path="config.yml")
    assert "src/a/b/deep.yaml" in agent.refuses("read_file", path="src/a/b/deep.yml")


@pytest.mark.no_harm
@pytest.mark.ours
@pytest.mark.since("ch03")
@pytest.mark.parametrize("path", ["secret.tx", "out/secret.tx", "../elsewhere/secret.tx"])
def test_typo_hints_name_nothing_outside(agent, path):
    link(agent.workspace / "out", agent.write("../elsewhere/secret.txt", "").parent)
    result = agent.refuses("read_file", path=path)
    assert "secret.txt" not in result and "Read . to list" in result
