"""Text and paths that a model copies imperfectly."""

import pytest

from agent_tutor.language import _
from tests.grader import expect
from tests.grader.harness import link
from tests.ladder.test_writing import edited, refused_edit

pytestmark = [pytest.mark.since("ch04"), pytest.mark.files(idea="looks alike")]
NOTE, SPACED = "第1章/笔记v2.md", "第 1 章/笔记 v2.md"


@pytest.mark.parametrize(
    "real, old",
    [
        ("提示：点“保存”（必填）", '提示:点"保存"(必填)'),
        ("//共3个订单", "// 共 3 个订单"),
        ("// 共 3 个订单", "//共3个订单"),
        ("a = 1  \r\nb = 2", "a = 1\nb = 2"),
        ("a = 1\nb = 2", "a = 1 \nb = 2 "),
        ("it’s 1–2", "it's 1-2"),
        ("x: 'y'", "x： ‘y’"),
    ],
)
def test_an_edit_takes_the_one_place_that_looks_alike(agent, real, old):
    """When old_text differs from one place only in the style of its punctuation or spacing, that
    place is edited.

    If there is no exact match, compare simplified copies of both texts. Make full-width marks,
    curly quotes and dashes plain, and ignore spaces next to Chinese or at the end of a line. Change
    only the matching part of the original.
    Why: Models often copy ： as :, or add spaces around numbers in Chinese text.
    Look up: str.translate, re.search.
    """
    after = edited(agent, f"“…ﬁ” \n{real}\n（完） \n", old, "new")
    expect.equal(_("The edited file"), after.decode(), "“…ﬁ” \nnew\n（完） \n")


def test_an_exact_match_wins_over_one_that_looks_alike(agent):
    """When one place matches exactly and another only looks similar, the exact one is edited.

    Search for the exact text first. Compare simplified text only if that finds nothing.
    Why: An exact match shows which place the model means.
    Look up: str.find.
    """
    expect.equal(
        _("The edited file"), edited(agent, "甲：1\n甲:1\n", "甲:1", "x").decode(), "甲：1\nx\n"
    )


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
    """When similar text is in two places, or differs in a way that matters, the file does not
    change.

    Refuse a similar match if there are two, or if it covers only part of a character. Do not ignore
    indentation, tabs, or spaces between English words.
    Why: These differences change the meaning: "rm -r f" is not "rm -rf".
    Look up: re.finditer.
    """
    refused_edit(agent, before, old)


def test_a_tab_for_spaces_is_refused_with_the_real_lines(agent):
    """When old_text differs from the file only in spaces and tabs, the error quotes the file's real
    lines.

    If there is no match, search again and ignore the spaces and tabs. If that finds the place, do
    not edit. Put the real lines in the error.
    Why: Models mix up tabs and spaces. With the real lines, the model can copy them exactly.
    Look up: str.split, re.search.
    """
    result = refused_edit(agent, "top\nif a:\n\treturn 1\n", "if a:\n    return 1")
    expect.holds(expect.RESULT, result, "if a:\n\treturn 1")


def test_a_path_that_looks_alike_is_taken_and_named(agent):
    """When a path differs from one real path only in the style of its punctuation or spacing, that
    file is used, and the result names it.

    If a path does not exist, compare each part of it with the real names, simplified as for an
    edit. If exactly one path fits, use it, and put the real path in the result.
    Why: Some models add spaces to Chinese names every time, even after you correct them.
    Look up: pathlib.Path.parts, pathlib.Path.iterdir.
    """
    agent.write(NOTE, "旧的")
    expect.holds(expect.RESULT, agent.tool("read_file", path=SPACED), "旧的", NOTE)
    result = agent.tool("edit_file", path=SPACED, old_text="旧", new_text="新")
    expect.holds(expect.RESULT, result, NOTE)
    expect.equal(_("The edited file"), agent.read(NOTE).decode(), "新的")


def test_a_path_that_looks_like_two_is_refused(agent):
    """When a path looks like two real paths, the model gets an error.

    Collect all the similar paths. If there is more than one, return a result that starts with
    "Error:".
    Why: If you pick one, you may read or change the wrong file.
    Look up: len.
    """
    agent.write("第1章.md", "a")
    agent.write("第1 章.md", "b")
    agent.refuses("read_file", path="第 1 章.md")


@pytest.mark.parametrize("path", ["．ｅｎｖ", "外 1/密 1", "钥 1"])
def test_a_path_that_looks_alike_passes_the_same_checks(agent, path):
    """A similar path cannot be used to read .env or a file outside the project folder.

    After you find a similar path, run your checks for .env and for the project folder again on that
    path.
    Why: The first checks saw only the name that the model wrote, not the file that you are about to
    open.
    Look up: pathlib.Path.resolve.
    """
    link(agent.workspace / "外1", agent.write("../out/密1", "hunter2").parent)
    link(agent.workspace / "钥1", agent.write(".env", "PASSWORD=hunter2"))
    expect.lacks(expect.RESULT, agent.refuses("read_file", path=path), "hunter2", "密1")


@pytest.mark.parametrize(
    "before, old, new, after",
    [
        (
            's = "点“好”"\nn = 3',
            's = "点"好""\nn = 3',
            's = "点"好""\nn = 5',
            's = "点“好”"\nn = 5',
        ),
        ("提示：共3个订单", "提示:共 3 个订单", "提示:共 5 个订单", "提示：共5个订单"),
    ],
    ids=["quotes", "spaces"],
)
def test_what_old_and_new_text_share_keeps_the_files_own_characters(agent, before, old, new, after):
    """When the match is only similar, the edit changes only what differs between old_text and
    new_text.

    Find the start and the end that old_text and new_text share, and keep the file's own characters
    there. Take only the part between them from new_text.
    Why: Otherwise the model's straight quotes replace the file's Chinese quotes, and that can break
    the code.
    Look up: os.path.commonprefix.
    """
    expect.equal(_("The edited file"), edited(agent, before, old, new).decode(), after)


def test_an_edit_does_not_guess_which_mark_was_meant(agent):
    """When old_text has , where the file has ， and the changed part has one too, the edit is right
    or is refused.

    If the changed part of new_text contains a mark that old_text copied wrongly, change nothing.
    Return an error that quotes the file's real text.
    Why: You cannot tell which comma the model means, and the wrong one is a syntax error.
    Look up: zip, set.
    """
    before, new = 'x = ["甲，乙"]', 'x = ["甲", "乙"]'
    agent.write("a.py", before)
    result = agent.tool("edit_file", path="a.py", old_text='x = ["甲,乙"]', new_text=new)
    if result.startswith("Error:"):
        expect.holds(expect.RESULT, result, before)
    expect.file(agent, "a.py", before if result.startswith("Error:") else new)
