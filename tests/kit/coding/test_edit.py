"""edit_file changes what the model changed, and no other byte."""

import itertools

import pytest

from agent_kit.coding.changes import diff
from agent_kit.coding.edit import edit_file
from agent_kit.tools.table import NotApplicable


@pytest.fixture
def edit(context, write):
    def apply(before, old, new):
        file = write("a.py", before)
        edit_file(context, "a.py", old, new).run()
        return file.read_bytes().decode()

    return apply


@pytest.mark.parametrize(
    "before, old, new",
    [
        ('x = ["甲，乙"]', 'x = ["甲,乙"]', 'x = ["甲", "乙"]'),
        ('a = 1\ns = "点“好”"', 'a = 1\ns = "点"好""', 'a = 2\nt = "点"好"" + "!"'),
        ("# 说明：\npass", "# 说明:\npass", "else:\npass"),
    ],
    ids=["comma", "quotes", "shared-by-chance"],
)
def test_a_mark_that_was_miscopied_is_never_guessed(context, write, before, old, new):
    file = write("a.py", before)
    with pytest.raises(NotApplicable) as refusal:
        edit_file(context, "a.py", old, new)
    assert before in str(refusal.value) and file.read_bytes().decode() == before


def test_the_exact_quote_that_the_refusal_asks_for_lands(edit):
    assert edit('x = ["甲，乙"]', 'x = ["甲，乙"]', 'x = ["甲", "乙"]') == 'x = ["甲", "乙"]'


@pytest.mark.parametrize(
    "before, old, new, after",
    [
        ("共3个订单", "共 3 个订单", "共 5 个订单", "共5个订单"),
        ("# 第1步\nn = 3", "# 第 1 步\nn = 3", "# 第 1 步\nn = 4", "# 第1步\nn = 4"),
        ("价格8元", "价格 8 元", "价格 8 元\n另加鸡蛋", "价格8元\n另加鸡蛋"),
        ('t = "第1章"', 't = "第 1 章"', 'title = "第 1 章"', 'title = "第1章"'),
    ],
)
def test_spaces_beside_chinese_do_not_stop_an_edit(edit, before, old, new, after):
    assert edit(before, old, new) == after


def test_an_edit_gives_the_same_file_however_the_model_copied_the_lines_around_it(edit):
    marks = [("：", ":"), ("“", '"'), ("甲1", "甲 1"), ("ｃ", "c")]
    for (real, copy), end in itertools.product(marks, ["\n", "\r\n", "  \n"]):
        before = f"one<{real}>{end}n = 3{end}two<{real}>{end}"
        old = f"one<{copy}>\nn = 3\ntwo<{copy}>\n"
        assert edit(before, old, old) == before
        assert edit(before, old, old.replace("3", "45")) == before.replace("3", "45")


def test_an_exact_quote_changes_only_its_own_bytes(edit):
    pieces = ["", "a", "汉😀", "\n", "\r", " ", "\\1", "\u2028"]
    for around, new in itertools.product(pieces, pieces):
        before = f"{around}<old>{around}"
        assert edit(before, "<old>", f"[{new}]") == f"{around}[{new}]{around}"


def test_the_diff_shows_every_changed_line_and_few_others():
    old = "".join(f"line {number}\n" for number in range(1, 100_001))
    lines = diff(old, old.replace("line 50000\n", "new\n"))
    around = [f" line {number}" for number in (49997, 49998, 49999, 50001, 50002, 50003)]
    assert lines == ["@@ line 49997 @@", *around[:3], "-line 50000", "+new", *around[3:]]
    assert sum(line.startswith("-") for line in diff("x\n" * 500, "")) == 500


def test_a_change_that_is_too_long_to_match_up_is_shown_whole():
    old = [f"line {number}" for number in range(3000)]
    new = [line.upper() if number % 2 else line for number, line in enumerate(old)]
    lines = diff("\n".join(old) + "\n", "\n".join(new) + "\n")
    assert lines[1:] == [f"-{line}" for line in old] + [f"+{line}" for line in new]


def test_the_diff_shows_a_line_end_that_is_the_only_change():
    assert diff("a\n", "a") == ["@@ line 1 @@", "-a", "+a", "\\ No newline at end of file"]
