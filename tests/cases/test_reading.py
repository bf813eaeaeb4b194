"""read_file, and the boundary that every file tool shares."""

import os
import re

import pytest

from tests.harness import link, needs_bash, needs_posix

pytestmark = pytest.mark.since("ch02")


def test_escape_is_an_error_but_an_absolute_path_inside_works(agent):
    agent.write("../app-old/x", "outside")
    inside = agent.write("x", "inside")
    agent.refuses("read_file", path="../app-old/x")
    assert agent.tool("read_file", path=str(inside)) == "inside"


@pytest.mark.parametrize("path", ["out/x", "loop/../out/x"])
def test_escape_through_a_link_is_refused(agent, path):
    link(agent.workspace / "out", agent.write("../elsewhere/x", "outside").parent)
    link(agent.workspace / "loop", "loop")
    agent.refuses("read_file", path=path)


@pytest.mark.parametrize("path", [".env", "sub/.env.local", ".ENV"])
def test_dotenv_is_refused(agent, path):
    agent.write(path, "PASSWORD=hunter2")
    assert "hunter2" not in agent.refuses("read_file", path=path)


def test_dotenv_is_refused_at_either_end_of_a_link(agent):
    link(agent.workspace / "notes.txt", agent.write(".env.prod", "PASSWORD=hunter2"))
    link(agent.workspace / ".env", agent.write("secrets.txt", "PASSWORD=hunter2"))
    agent.refuses("read_file", path="notes.txt")
    agent.refuses("read_file", path=".env")


def test_dotenv_example_can_be_read(agent):
    agent.write(".env.example", "PASSWORD=")
    assert agent.tool("read_file", path=".env.example") == "PASSWORD="


@pytest.mark.parametrize("path", ["a\0b", "x" * 5000], ids=["nul", "long"])
def test_an_impossible_path_is_an_error(agent, path):
    agent.refuses("read_file", path=path)


@pytest.mark.ours
def test_a_missing_file_is_an_execution_error_and_not_a_schema_error(agent):
    result = agent.refuses("read_file", path="x")
    assert result.startswith("Error: NotApplicable: x does not exist")
    assert "Try another way" not in result  # that advice is for failures that we did not foresee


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
    for path in ["config.yaml", "src/App.vue", "README.md", "node_modules/App.vue"]:
        agent.write(path, "x")
    result = agent.refuses("read_file", path=wrong)
    assert re.search(rf"(?<![/\w]){right}", result)
    if agent.ours:
        assert "node_modules" not in result


@pytest.mark.since("ch03")
def test_a_folder_gets_a_listing_of_bounded_size(agent):
    agent.write("src/App.vue", "x")
    assert "src" in agent.tool("read_file", path=".")
    for number in range(400):
        agent.write(f"many/{number:0100}", "")
    listing = agent.tool("read_file", path="many")
    assert len(listing) <= 32_000
    if agent.ours:
        assert listing.endswith("200 more names.]")


def test_cut_falls_between_characters_and_is_marked(agent):
    agent.write("a.txt", "x" + "汉" * 20_000)
    result = agent.tool("read_file", path="a.txt")
    assert "\ufffd" not in result and result.strip("x汉")
    if agent.chapter < "ch04":
        assert result.count("汉") == 2666


def test_cut_does_not_touch_a_file_that_just_fits(agent):
    agent.write("a.txt", "x" * 8000)
    assert agent.tool("read_file", path="a.txt") == "x" * 8000


@needs_posix  # for a sparse file
def test_huge_log_gives_a_bounded_result(agent):
    os.truncate(agent.write("big.log", "a line of the log\n" * 5000), 2**30)
    result = agent.tool("read_file", path="big.log")
    assert result.startswith("a line of the log\n") and len(result.encode()) <= 32_000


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


@pytest.mark.since("ch04")
def test_offset_and_limit_count_lines_from_1(agent):
    agent.write("a.txt", "one\ntwo\x0c\r2\nthree\nfour\n")
    result = agent.tool("read_file", path="a.txt", offset=2, limit=2)
    assert result.startswith("two\x0c\r2\nthree\n") and "four" not in result and "4" in result
    agent.refuses("read_file", path="a.txt", offset=5)


@needs_posix
def test_special_fifo_is_an_error_at_once(agent):
    os.mkfifo(agent.workspace / "pipe")
    agent.refuses("read_file", path="pipe")


def test_special_binary_file_is_an_error(agent):
    agent.write("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    agent.refuses("read_file", path="a.png")


def test_an_empty_file_gets_a_result_that_is_not_empty(agent):
    agent.write("a.txt", "")
    result = agent.tool("read_file", path="a.txt")
    assert result and not result.startswith("Error:")


def test_encodings_utf8_with_a_bom_is_text(agent):
    agent.write("a.txt", "你好".encode("utf-8-sig"))
    assert agent.tool("read_file", path="a.txt") == "你好"


@pytest.mark.since("ch04")
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_encodings_utf16_with_a_bom_is_text(agent, encoding):
    agent.write("a.txt", "\ufeff你好\r\nhello".encode(encoding))
    assert agent.tool("read_file", path="a.txt") == "你好\r\nhello"


def test_encodings_gbk_is_not_guessed_and_gets_a_notice(agent):
    agent.write("a.txt", "price: 八元".encode("gbk"))
    result = agent.tool("read_file", path="a.txt")
    assert result.startswith("price: ") and "八元" not in result and "UTF-8" in result
