"""A Chinese program is the English one, with other comments and strings."""

import ast
import shutil
import subprocess
import sys

import pytest

from agent_tutor import course
from agent_tutor.host import launch
from agent_tutor.language import programs
from scripts import translate_programs
from tests.grader.harness import PATIENCE, clean_environment

FILES = [f for folder in (course.CHAPTERS | course.EXTRAS).values() for f in course.sources(folder)]
CATALOG = {
    "# One.\n# Two.": "# 一。\n# 二。",
    "# why": "# 为什么",
    "f\"No {path!r} in {place['name']}\"": "f\"{place['name']} 里没有 {path!r}\"",
    '"""First.\n\nSecond."""': '"""第一。\n\n第二。"""',
    '"SELECT a"': programs.SAME,
    '"a b"': '"甲乙"',
}


def skeleton(source):
    """Each name, number and operator with its line. An f-string's fields may change places."""
    nodes = [n for n in ast.walk(ast.parse(source)) if hasattr(n, "lineno")]
    nodes = [n for n in nodes if not isinstance(getattr(n, "value", None), str)]

    def own(node):
        return [value for _, value in ast.iter_fields(node) if isinstance(value, str | int)]

    return sorted((node.lineno, type(node).__name__, str(own(node))) for node in nodes)


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_only_comments_and_strings_differ(file):
    english = course.read(file)
    chinese = programs.translate(english, "zh")
    assert chinese != english == programs.translate(english, "en")
    assert skeleton(chinese) == skeleton(english)


@pytest.mark.parametrize("name", translate_programs.CATALOGS)
def test_nothing_is_left_untranslated(name):
    entries = translate_programs.updated_catalog(name)
    assert translate_programs.problems(entries) == [], "run: python -m scripts.translate_programs"
    assert programs.read_catalog(translate_programs.file_of(name)) == entries


@pytest.mark.parametrize(
    "english, chinese",
    [
        ("    # One.\n    # Two.\n    x = 1  # why", "    # 一。\n    # 二。\n    x = 1  # 为什么"),
        ("if (f\"No {path!r} in {place['name']}\"", "if (f\"{place['name']} 里没有 {path!r}\""),
        ('  """First.\n\n  Second."""', '  """第一。\n\n  第二。"""'),
        ('x = "open\ny = "a b"', 'x = "open\ny = "甲乙"'),
        ('"SELECT a", "# why", b"a b", \'"a b"\'  # it\'s "a b"', None),
    ],
    ids=["comments", "f-string", "docstring", "broken", "left alone"],
)
def test_a_fragment(english, chinese):
    assert programs.translate_with(english, CATALOG) == (chinese or english)


def test_a_catalog_reads_back_as_it_was_written(tmp_path):
    entries = CATALOG | {'"not yet"': ""}
    (tmp_path / "a.txt").write_text(
        translate_programs.as_text(entries), "utf-8-sig", newline="\r\n"
    )
    assert programs.read_catalog(tmp_path / "a.txt") == entries
    (tmp_path / "a.txt").write_text('en: "a b"\nzh："甲"', "utf-8")
    with pytest.raises(ValueError, match="line 2"):
        programs.read_catalog(tmp_path / "a.txt")


@pytest.mark.parametrize(
    "english, chinese, problem",
    [
        ('"a b"', "", "no translation"),
        ('"a b"', "甲乙", "one string"),
        ('"a b"', '"甲" + run()', "one string"),
        ('f"a {b}"', '"甲 {b}"', "same {fields}"),
        ('f"a {b!r}"', 'f"甲 {b}"', "same {fields}"),
        ("# a\n# b", "# 甲", "as many lines"),
    ],
)
def test_a_slip_in_a_catalog_is_named(english, chinese, problem):
    assert problem in translate_programs.problem_with(english, chinese)


def test_the_chinese_program_finds_the_english_ones_dotenv(tmp_path, monkeypatch, dead_end):
    folder = shutil.copytree(course.CHAPTERS["ch01"], tmp_path / "clone/ch01_chat")
    (tmp_path / "clone/.env").write_text("OPENAI_BASE_URL=x\nOPENAI_API_KEY=y\n")
    monkeypatch.setitem(course.FOLDERS, "ch01", folder)
    monkeypatch.setenv("AGENT_TUTOR_LANG", "zh")
    file = launch.folder_to_run("ch01") / "main.py"
    assert file.read_bytes() == course.files("ch01")["main.py"]
    env = clean_environment(dead_end)
    done = subprocess.run(
        [sys.executable, file], env=env, cwd=tmp_path, capture_output=True, timeout=PATIENCE
    )
    assert done.stderr.startswith(b"OPENAI_MODEL")  # the first that the file lacks
