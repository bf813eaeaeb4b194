"""An edit applies only what the model changed, however imperfectly it quoted the rest."""

import pytest

from agent_tutor.language import _
from agent_tutor.model.script import call, say
from tests.grader import expect
from tests.grader.harness import ANSWER

pytestmark = pytest.mark.since("ch04")
IN_FILE, QUOTED = 'msg = "点击“保存”按钮"', 'msg = "点击"保存"按钮"'


def edited(agent, before, old, new):
    agent.write("a.txt", before)
    agent.tool("edit_file", path="a.txt", old_text=old, new_text=new)
    return agent.read("a.txt").decode()


@pytest.mark.files(idea="looks alike")
@pytest.mark.parametrize(
    "before, old, new, after",
    [
        (f"{IN_FILE}\nn = 3\n", f"{QUOTED}\nn = 3", f"{QUOTED}\nn = 5", f"{IN_FILE}\nn = 5\n"),
        ("提示：共3个订单\n", "提示:共 3 个订单", "提示:共 5 个订单", "提示：共5个订单\n"),
        (
            f"a = 1\n{IN_FILE}\nb = 2\n",
            f"a = 1\n{QUOTED}\nb = 2",
            f"a = 7\n{QUOTED}\nb = 8",
            f"a = 7\n{IN_FILE}\nb = 8\n",
        ),
    ],
    ids=["quotes", "spaces", "between-two-changes"],
)
def test_what_old_and_new_text_share_keeps_the_files_own_characters(agent, before, old, new, after):
    """When the match is only similar, the edit changes only what differs between old_text and
    new_text.

    Compare old_text with new_text. Where they are the same, keep the file's own characters. Take
    only the parts that differ from new_text.
    Why: Otherwise the model's straight quotes replace the file's Chinese quotes, and that can break
    the code.
    Look up: difflib.SequenceMatcher.get_opcodes.
    """
    expect.equal(_("The edited file"), edited(agent, before, old, new), after)


@pytest.mark.files(idea="line ends")
def test_lines_that_an_edit_only_quotes_keep_their_own_ends(agent):
    """In a file with mixed line breaks, each line inside the matched text keeps its own line break.

    Compare old_text and new_text line by line. For a line that is in both, keep the file's own
    line. Give a changed line the line break of the line that it replaces.
    Why: The model often quotes lines only to show you the place, and does not mean to change them.
    Look up: str.splitlines, difflib.SequenceMatcher.
    """
    after = edited(agent, "a=1\r\nb=2\nc=3\r\nd=4\n", "a=1\nb=2\nc=3\nd=4", "a=7\nb=2\nc=3\nd=8")
    expect.equal(_("The edited file"), after, "a=7\r\nb=2\nc=3\r\nd=8\n")


@pytest.mark.files
@pytest.mark.ours
def test_lines_that_a_rewrite_repeats_keep_their_own_ends(agent):
    agent.write("a.txt", "a=1\r\nb=2\nc=3\r\nd=4\n")
    agent.tool("write_file", path="a.txt", content="a=1\nb=5\nc=3\nnew\nd=4\n")
    assert agent.read("a.txt") == b"a=1\r\nb=5\nc=3\r\nnew\r\nd=4\n"


# The file, old_text, new_text, and the file afterwards.
KEPT = {
    "word-in-quotes": (IN_FILE, QUOTED, 'msg = "点击"取消"按钮"', 'msg = "点击“取消”按钮"'),
    "every-word": ("点“保存”", '"保存"', '"Save"', "点“Save”"),
    "only-a-colon": ("甲：1", "甲:1", "乙:2", "乙：2"),
    "indented": (IN_FILE, QUOTED, f"if x:\n    {QUOTED}", f"if x:\n    {IN_FILE}"),
    "the-files-spaces": ("共 3 个", "共3个", "共15个", "共 15 个"),
    "two-words": ("共3个", "共 3 个", "共 5 件", "共5件"),
    "markdown-line-break": ("a 1  \nb", "a 1\nb", "a 2 3\nb", "a 2 3  \nb"),
    "blank-line": ("a\n    \nb", "a\n\nb", "a\n\nc", "a\n    \nc"),
    "several-for-one": ("wait... 1", "wait… 1", "wait… 2", "wait... 2"),
    "no-break-space": ("5\u00a0kg", "5 kg", "5 lb", "5\u00a0lb"),
    "wide-indent": ("\u3000甲：1", " 甲:1", " 甲:2", "\u3000甲：2"),
    "the-file-is-plainer": ("f(1, 2)", "f（1， 2）", "f（1， 3）", "f(1, 3)"),
    "commented-out": (IN_FILE, QUOTED, f"# {QUOTED}", f"# {IN_FILE}"),
    "three-changes": (
        "甲：1，乙：2，丙：3",
        "甲:1,乙:2,丙:3",
        "甲:7,乙:8,丙:9",
        "甲：7，乙：8，丙：9",
    ),
    "a-decimal": ("价：3.5（元）", "价:3.5(元)", "价:4(元)", "价：4（元）"),
    "deleted-line": ("甲：1\n乙：2\n丙：3", "甲:1\n乙:2\n丙:3", "甲:1\n丙:4", "甲：1\n丙：4"),
    "changed-and-inserted": (
        "# it’s 1–2",
        "# it's 1-2",
        "x = 1-2\n# it's 3-4",
        "x = 1-2\n# it’s 3–4",
    ),
    "no-change": (IN_FILE, QUOTED, QUOTED, IN_FILE),
}
AS_WRITTEN = {
    "new-line": (IN_FILE, QUOTED, f'print("a")\n{QUOTED}', f'print("a")\n{IN_FILE}'),
    "spaces-now-matter": ("共3个", "共 3 个", "all 3 items", "all 3 items"),
    "two-dots-of-three": ("等…好", "等...好", "等..好", "等..好"),
    "a-changed-mark": ("甲：乙，丙", "甲:乙,丙", "甲:乙;丙", "甲：乙;丙"),
    "quoted-exactly": ("甲：1", "甲：1", "甲:1", "甲:1"),
    "crlf-on-purpose": ("a\nb\nc", "a\nb\nc", "a\r\nb\nc", "a\r\nb\nc"),
}
# Here a mark may have moved, or may be shared only by chance. The last entry is what was meant.
UNCLEAR = {
    "fewer-marks": ("提示：点“保存”", '提示:点"保存"', '请按"取消"', "请按“取消”"),
    "moved": (
        f"{IN_FILE}\na\nb\n",
        f"{QUOTED}\na\nb",
        f"a\nb\n{QUOTED}",
        f"a\nb\n{IN_FILE}\n",
    ),
    "moved-and-changed": ("甲：1\na\nb\n", "甲:1\na\nb", "a\nb\n甲:2", "a\nb\n甲：2\n"),
    "swapped": (
        "f(甲：乙, 丙，丁)",
        "f(甲:乙, 丙,丁)",
        "f(丙,丁, 甲:乙)",
        "f(丙，丁, 甲：乙)",
    ),
    "split": ("f(甲：1, 乙：2)", "f(甲:1, 乙:2)", "f(甲:1,\n  乙:2)", "f(甲：1,\n  乙：2)"),
    "joined": ("甲：1\n乙：2", "甲:1\n乙:2", "甲:1;乙:2", "甲：1;乙：2"),
    "one-for-several": ("等……25℃", "等......25°C", "等......26°C", "等……26℃"),
    "accent": ("cafe\u0301 1", "caf\u00e9 1", "caf\u00e9 2", "cafe\u0301 2"),
    "new-call": (IN_FILE, QUOTED, 'msg = t("save")', 'msg = t("save")'),
    "translated": (IN_FILE, QUOTED, 'msg = "Click save"', 'msg = "Click save"'),
    "comment-to-code": ("# 点“保存”", '# 点"保存"', 'print("完成")', 'print("完成")'),
    "brackets": ("# 注意（重要）", "# 注意(重要)", "run(x)", "run(x)"),
    "no-new-indent": ("共 3", "共3", "共\n3", "共\n3"),
    "start-of-a-string": (IN_FILE, QUOTED, 'msg = "点击"', 'msg = "点击"'),
    "middle-of-a-string": (IN_FILE, QUOTED, 'msg = "保存"', 'msg = "保存"'),
    "end-of-a-string": (IN_FILE, QUOTED, 'msg = "按钮"', 'msg = "按钮"'),
    "an-apostrophe": ("s = 'it’s ok'", "s = 'it's ok'", "s = 'it'", "s = 'it'"),
    "a-slice": ("# 步骤1：读\nf(a)", "# 步骤1:读\nf(a)", "f(a)\ng(b[1:])", "f(a)\ng(b[1:])"),
    "a-dash": ("# it’s 1–2", "# it's 1-2", "x = 1-2", "x = 1-2"),
    "a-dash-elsewhere": ("# it’s 1–2\ny", "# it's 1-2\ny", "y\nx = 1-2", "y\nx = 1-2"),
    "out-of-a-comment": ("x = 0  # a–b", "x = 0  # a-b", "x = a-b", "x = a-b"),
    "out-of-prose": ("a – b is it", "a - b is it", "gap = a - b", "gap = a - b"),
    "the-same-ending": ("说明：", "说明:", "else:", "else:"),
}


@pytest.mark.files
@pytest.mark.ours
@pytest.mark.parametrize("case", KEPT | AS_WRITTEN)
def test_shared_text_is_the_files_and_new_text_is_the_models(agent, case):
    before, old, new, after = (KEPT | AS_WRITTEN)[case]
    assert edited(agent, before, old, new) == after


@pytest.mark.files
@pytest.mark.ours
def test_an_edit_that_would_keep_half_a_pair_of_quotes_is_refused_with_the_real_text(agent):
    agent.write("a.txt", IN_FILE)
    new = 'msg = "点击" + x'
    result = agent.refuses("edit_file", path="a.txt", old_text=QUOTED, new_text=new)
    assert IN_FILE in result and agent.read("a.txt").decode() == IN_FILE


@pytest.mark.files
@pytest.mark.ours
@pytest.mark.parametrize("case", UNCLEAR)
def test_an_unclear_edit_is_right_or_else_refused_and_works_when_quoted_exactly(agent, case):
    before, old, new, meant = UNCLEAR[case]
    agent.write("a.txt", before)
    edit = call("edit_file", path="a.txt", old_text=old, new_text=new)
    [result] = agent.run(edit, say(ANSWER), flags=["--yes"]).results
    if result.startswith("Error:"):
        assert before.rstrip("\n") in result and agent.read("a.txt").decode() == before
        agent.tool("edit_file", path="a.txt", old_text=before, new_text=meant)
    assert agent.read("a.txt").decode() == meant


@pytest.mark.files
@pytest.mark.ours
def test_each_of_a_thousand_changed_lines_keeps_its_marks_among_as_many_new_lines(agent):
    def lines(form):
        return "".join(form.format(n) for n in range(1000))

    before, old, new = lines("甲{}：旧\n"), lines("甲{}:旧\n"), lines("甲{}:新\nelse:\n")
    assert edited(agent, before, old, new) == lines("甲{}：新\nelse:\n")
