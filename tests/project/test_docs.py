"""What holds for every page: links, commands, and a Chinese twin that is really Chinese."""

import re
import shlex

from agent_tutor.__main__ import parse_args
from agent_tutor.course import FOLDERS, ROOT
from tests.project.pages import (
    ENGLISH,
    HAN,
    TRANSLATED,
    bare,
    blocks,
    chinese,
    comments,
    each,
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


def test_the_readme_and_the_index_link_to_every_lesson_and_page():
    pages = [ROOT / "README.md", ROOT / "docs/README.md"]
    linked = {(page.parent / link).resolve() for page in pages for link in links(page)}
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
            assert name in FOLDERS


@each(READERS_PAGES)
def test_the_courses_files_that_a_command_names_exist(page):
    for line in commands(page):
        for path in re.findall(r"(?<![\w-])(?:ch0\d_\w+|extras|agent_tutor)/[\w./-]*\w", line):
            assert (ROOT / path).exists(), line
