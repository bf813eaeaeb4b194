"""What holds for every page: links, commands, and a Chinese twin that is really Chinese."""

import ast
import re
import shlex

import pytest

from agent_tutor.__main__ import parse_args
from agent_tutor.host import launch
from tests.grader.harness import ROOT
from tests.project.pages import (
    ENGLISH,
    HAN,
    LESSONS,
    TRANSLATED,
    bare,
    blocks,
    chinese,
    comments,
    each,
    is_quoted_from,
    prose,
)

PAGES = [*ENGLISH, *map(chinese, TRANSLATED)]
READERS_PAGES = [*TRANSLATED, *map(chinese, TRANSLATED)]
INLINE_CODE = re.compile(r"``.+?``|`[^`]+`", re.DOTALL)


def links(page):
    return re.findall(r"\]\((?!https://)([^)]+)\)", prose(page))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def commands(page):
    return "".join(blocks(page, "sh", "powershell")).splitlines()


def in_any_language(command):
    command = command.replace(" --lang zh", "").replace("sample_zh_CN", "sample")
    return re.sub(r'(?<!--impl )"[^"]*"', "TEXT", command)


@each(PAGES)
def test_links_resolve(page):
    for target in links(page):
        path, _, anchor = target.partition("#")
        file = page.parent / path if path else page
        assert file.exists(), target
        assert not anchor or anchor in anchors(file), target


def test_the_readme_links_to_every_lesson_and_page():
    linked = {(ROOT / link.partition("#")[0]) for link in links(ROOT / "README.md")}
    assert set(ENGLISH[1:]) <= linked


@each(PAGES)
def test_a_page_has_nothing_that_a_site_generator_would_take_for_code(page):
    assert "{{" not in prose(page)
    text = INLINE_CODE.sub("", prose(page))
    assert set(re.findall(r"</?([\w|!]+)", text)) <= {"details", "summary"}


@each(list(map(chinese, TRANSLATED)))
def test_bold_chinese_is_shown_as_bold(page):
    """Markdown ignores a ** that has punctuation on its inner side and a letter on its outer."""
    text = INLINE_CODE.sub("`code`", prose(page))
    for before, bold, after in re.findall(r"(?s)(.?)\*\*(.+?)\*\*(?=(.?))", text):
        assert bold[0].isalnum() or not before.isalnum(), bold
        assert bold[-1].isalnum() or not after.isalnum(), bold


@each(TRANSLATED)
def test_both_languages_have_the_same_sections_tables_and_blocks(page):
    texts = [version.read_text("utf-8") for version in (page, chinese(page))]
    shape = r"(?m)^#{2,} |<details>|^\||```\w+|->>"
    assert re.findall(shape, texts[0]) == re.findall(shape, texts[1])


@each(TRANSLATED)
def test_both_languages_have_the_same_code_and_commands(page):
    def code(version):
        return [bare(block, strings=False) for block in blocks(version, "python", "py", "ini")]

    assert code(page) == code(chinese(page))
    english, translated = commands(page), commands(chinese(page))
    assert list(map(in_any_language, english)) == list(map(in_any_language, translated))


@each(TRANSLATED)
def test_a_chinese_page_links_to_chinese_pages_and_has_chinese_diagrams(page):
    targets = [(page.parent / link.partition("#")[0]).resolve() for link in links(chinese(page))]
    assert [target for target in targets if target in TRANSLATED] == [page]
    for diagram in blocks(chinese(page), "mermaid"):
        assert all(HAN.search(line) for line in re.findall(r".*:.*|participant.*", diagram))


@each(list(map(chinese, TRANSLATED)))
def test_a_chinese_pages_comments_and_questions_are_chinese(page):
    texts = [text for block in blocks(page, "python", "py", "diff") for text in comments(block)]
    texts += re.findall(r' -q "(.*?)"', page.read_text("utf-8"))
    texts += re.findall(r"(?m)^You: (?!exit$)(.*)", "".join(blocks(page, "text")))
    assert [text for text in texts if not HAN.search(text)] == []


@each(list(map(chinese, TRANSLATED)))
def test_a_chinese_pages_commands_ask_for_chinese(page):
    ours = [line for line in commands(page) if re.search(r"agent.tutor |pytest .*--impl", line)]
    assert [line for line in ours if "--lang zh" not in line] == []


@each(READERS_PAGES)
def test_commands_use_no_syntax_that_only_one_shell_has(page):
    for line in commands(page):
        if re.match(r"python3? -m venv", line):
            continue  # the README gives each shell its own set-up line
        assert line.split()[0] in ("python", "cd", "cp", "agent-tutor", "npm"), line
        assert not re.search(r"[$`&|<>\\']", line), line


@each(READERS_PAGES)
def test_each_agent_tutor_command_parses_and_names_a_program_that_exists(page):
    for line in re.findall(r"-m agent_tutor (\S[^`\n]*)", page.read_text("utf-8")):
        words = shlex.split(line.rstrip(" }"))
        if words == ["--lang", "zh"]:
            continue  # the README shows the start of a command
        name = getattr(parse_args(words), "chapter", None)
        if name and name != "faults" and not name.endswith(".py"):
            assert launch.find_folder(name).is_dir()


@each(READERS_PAGES)
def test_the_courses_files_that_a_command_names_exist(page):
    for line in commands(page):
        for path in re.findall(r"(?<![\w-])(?:ch0\d_\w+|extras|agent_tutor)/[\w./-]*\w", line):
            assert (ROOT / path).exists(), line


@each([version for page in LESSONS.values() for version in (page, chinese(page))])
def test_a_lesson_says_what_it_teaches_and_ends_with_a_summary(page):
    marks = ["After this lesson, you can:", "Summary", "**The common mistake:**", "Next"]
    if ".zh-CN" in page.suffixes:
        marks = ["学完这一课，你将能够：", "小结", "**常见错误：**", "下一"]
    promise, heading, mistake, onward = marks
    opening, *_, ending = prose(page).split("\n## ")
    assert promise in opening
    assert ending.startswith(heading) and mistake in ending
    last = ending.strip().split("\n\n")[-1]
    assert last.startswith(onward) and "](" in last


@each([ROOT / "README.md", ROOT / "README.zh-CN.md"])
def test_the_loop_in_the_readme_is_ch03s(page):
    [code] = blocks(page, "python")
    assert is_quoted_from(code, (launch.CHAPTERS["ch03"] / "minimal.py").read_text("utf-8"))


@each([ROOT / "docs/main-py.md", ROOT / "docs/main-py.zh-CN.md"])
def test_each_file_of_main_py_is_described_in_the_chapter_that_brings_it(page):
    known = {"minimal.py"}
    for folder in launch.CHAPTERS.values():
        new = {file.name for file in folder.glob("[!.]*.py")} - known
        assert {f"../{folder.name}/{name}" for name in new} <= set(links(page))
        known |= new


@pytest.mark.parametrize(
    "quote, found",
    [
        ('x = "#1"  # 另一条注释\n\ny = 2', True),
        ('def f():\n    """文档"""\n    ...\n    return x', True),
        ('x = "#2"', False),  # a # inside a string starts no comment
        ("y =", False),
        ('y = 2\nx = "#1"', False),
        ('x = "#1"\nreturn x', False),
        ("# only a comment", False),
    ],
)
def test_only_comments_may_differ_from_the_source(quote, found):
    source = 'def f():\n    """Doc."""\n    x = "#1"  # one\n    y = 2\n    return x\n'
    assert is_quoted_from(quote, source) == found


def strings_in(file):
    """The file's string constants, without its docstrings."""
    nodes = list(ast.walk(ast.parse(file.read_bytes())))
    docstrings = [node.value for node in nodes if isinstance(node, ast.Expr)]
    constants = [node for node in nodes if isinstance(node, ast.Constant)]
    return [str(node.value) for node in constants if node not in docstrings]


@pytest.fixture(scope="module")
def messages():
    folders = [launch.CHAPTERS["ch02"], launch.CHAPTERS["ch04"], *launch.EXTRAS.values()]
    files = [file for folder in folders for file in folder.glob("[!.]*.py")]
    return "\n".join(text for file in files for text in strings_in(file))


@each([ROOT / "docs/troubleshooting.md", ROOT / "docs/troubleshooting.zh-CN.md"])
def test_the_messages_that_troubleshooting_says_are_ours_are_in_our_programs(page, messages):
    """The first section quotes other programs. The second has tracebacks: see test_lessons.py."""
    ours = "".join(prose(page).split("\n## ")[3:])
    cells = re.findall(r"(?m)^\| (`.*?) \|", ours)
    quotes = [quote for cell in cells for quote in re.findall(r"`(.*?)`", cell)]
    assert quotes and [quote for quote in quotes if quote not in messages] == []
