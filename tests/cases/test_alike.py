"""Text and paths that a model copies imperfectly."""

import os

import pytest

from tests import expect
from tests.cases.test_writing import edited, refused_edit
from tests.harness import link

pytestmark = [pytest.mark.since("ch04"), pytest.mark.mistakes(idea="looks alike")]
NOTE, SPACED = "第1章/笔记v2.md", "第 1 章/笔记 v2.md"


@pytest.mark.parametrize(
    "real, old",
    [
        ("提示：点“保存”（必填）", '提示:点"保存"(必填)'),
        ("//共3个订单", "// 共 3 个订单"),
        ("// 共 3 个订单", "//共3个订单"),
        ("a = 1  \r\nb = 2", "a = 1\nb = 2"),
        ("a = 1\nb = 2", "a = 1 \nb = 2 "),
        ("等等……it’s 1–2", "等等......it's 1-2"),
        ("x: 'y'", "x： ‘y’"),
    ],
)
def test_an_edit_takes_the_one_place_that_looks_alike(agent, real, old):
    """With no exact match, match Unicode compatibility forms, quotes, dashes, and spaces beside
    Chinese or at line ends; change only that span."""
    after = edited(agent, f"“…ﬁ” \n{real}\n（完） \n", old, "new")
    expect.equal("the file", after.decode(), "“…ﬁ” \nnew\n（完） \n")


def test_an_exact_match_wins_over_one_that_looks_alike(agent):
    """Look for text that looks alike only if there is no exact match."""
    expect.equal("the file", edited(agent, "甲：1\n甲:1\n", "甲:1", "x").decode(), "甲：1\nx\n")


@pytest.mark.parametrize(
    "before, old",
    [
        ("甲：1\n甲: 1 甲 :1\n", "甲:1"),
        ("if a:\n  中 = 1\n", "if a:\n    中 = 1"),
        ("if a:\n    中 = 1\n", "if a:\n中 = 1"),
        ("rm -r f\n", "rm -rf"),
        ("名\t1\n", "名 1"),
        ("x = 10\n", "x = 1 "),
        ("等…\n", "等.."),
    ],
    ids=["twice", "indented", "dedented", "english", "column", "prefix", "half-a-character"],
)
def test_looking_alike_stops_where_it_would_be_a_guess(agent, before, old):
    """Refuse a loose match that is not unique, or that differs in indentation or other spaces."""
    refused_edit(agent, before, old)


def test_a_tab_for_spaces_is_refused_with_the_real_lines(agent):
    """When old_text differs only in white space, refuse it, and quote the file's real lines."""
    result = refused_edit(agent, "top\nif a:\n\treturn 1\n", "if a:\n    return 1")
    expect.holds("the result", result, "if a:\n\treturn 1")


def test_a_path_that_looks_alike_is_taken_and_named(agent):
    """Take the one existing path that looks like a missing one, and name it in the result."""
    agent.write(NOTE, "旧的")
    expect.holds("the result", agent.tool("read_file", path=SPACED), "旧的", NOTE)
    result = agent.tool("edit_file", path=SPACED, old_text="旧", new_text="新")
    expect.holds("the result", result, NOTE)
    expect.equal("the file", agent.read(NOTE).decode(), "新的")


@pytest.mark.ours
def test_a_write_joins_a_folder_that_looks_alike_but_replaces_no_file_on_a_guess(agent):
    agent.write(NOTE, "old")
    assert NOTE in agent.refuses("write_file", path=SPACED, content="new")
    assert "第1章/b.md" in agent.tool("write_file", path="第 1 章/b.md", content="new")
    assert os.listdir(agent.workspace) == ["第1章"] and agent.read(NOTE) == b"old"


def test_a_path_that_looks_like_two_is_refused(agent):
    """Refuse a missing path that looks like more than one."""
    agent.write("第1章.md", "a")
    agent.write("第1 章.md", "b")
    agent.refuses("read_file", path="第 1 章.md")


@pytest.mark.parametrize("path", ["．ｅｎｖ", "外 1/密 1", "钥 1"])
def test_a_path_that_looks_alike_passes_the_same_checks(agent, path):
    """Put a path that was found by looking alike through the boundary and the .env check."""
    link(agent.workspace / "外1", agent.write("../out/密1", "hunter2").parent)
    link(agent.workspace / "钥1", agent.write(".env", "PASSWORD=hunter2"))
    expect.lacks("the result", agent.refuses("read_file", path=path), "hunter2", "密1")


@pytest.mark.ours
def test_the_model_is_told_when_an_edit_only_looked_alike(agent):
    agent.write("a.txt", "甲：1\n乙：2\n")
    assert "looks alike" in agent.tool("edit_file", path="a.txt", old_text="甲:1", new_text="x")
    assert "alike" not in agent.tool("edit_file", path="a.txt", old_text="乙：2", new_text="y")
