"""changes shows what a chapter adds, and copy gives the reader a program of their own."""

import pytest

from agent_tutor import course
from agent_tutor.language.programs import translate


def test_changes_counts_back_and_diff_counts_on(tutor):
    out = tutor("changes", "ch03").out
    assert out.startswith("--- ch02_single_tool/main.py\n+++ ch03_agent_loop/main.py\n")
    assert "\n+    for _ in range(25):" in out and "README" not in out and "\x1b" not in out
    assert out == tutor("diff", "ch02").out == tutor("diff", "ch02_single_tool/", "ch03").out


def test_an_extra_is_set_against_ch03_with_all_its_files(tutor):
    out = tutor("changes", "mcp").out
    assert out.startswith("--- ch03_agent_loop/main.py\n+++ mcp/main.py\n")
    assert "+++ mcp/mcp_client.py" in out and out == tutor("diff", "mcp").out
    assert tutor("diff", "mcp", "--file", "mcp_client").out.count("\n+++ ") == 1
    assert tutor("diff", "ch02", "ch02").out == "Unchanged: main.py\n"


def test_changes_are_coloured_on_a_terminal(tutor, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[32m+    for _ in range" in tutor("changes", "ch03").out


@pytest.mark.parametrize(
    "words, name, source",
    [
        (["ch03"], "my_ch03.py", "ch03_agent_loop/main.py"),
        (["ch03_agent_loop", "练习"], "练习.py", "ch03_agent_loop/main.py"),
        (["mcp"], "my_mcp/mcp_client.py", "extras/mcp/mcp_client.py"),
        (["kit"], "my_kit/agent_kit/coding/shell.py", "kit/agent_kit/coding/shell.py"),
    ],
)
def test_copy_copies_and_never_replaces(tutor, tmp_path, words, name, source):
    tutor("copy", *words)
    assert (tmp_path / name).read_bytes() == (course.ROOT / source).read_bytes()
    (tmp_path / name).write_text("my work")
    assert "already exists" in tutor("copy", *words, status=2).err
    assert (tmp_path / name).read_text() == "my work"


def test_a_copy_has_no_lesson_no_dotenv_and_nothing_of_an_editor(tutor, tmp_path, monkeypatch):
    folder = tmp_path / "mcp"
    names = ["main.py", "b.py", "run.jsonl", "README.md", ".env", ".#main.py", "__pycache__/c.py"]
    course.write(dict.fromkeys(names, b""), folder)
    monkeypatch.setitem(course.FOLDERS, "mcp", folder)
    tutor("copy", "mcp")
    assert {file.name for file in (tmp_path / "my_mcp").iterdir()} == set(names[:3])


def test_in_chinese_a_chapter_is_chinese_and_the_kit_is_not(tutor, tmp_path):
    english = course.read(course.CHAPTERS["ch03"] / "main.py")
    tutor("copy", "--lang", "zh", "ch03")
    assert course.read(tmp_path / "my_ch03.py") == translate(english, "zh") != english
    assert (
        "+" + translate(english, "zh").splitlines()[0] in tutor("changes", "--lang=zh", "ch03").out
    )
    tutor("copy", "--lang", "zh", "kit")
    assert course.read(tmp_path / "my_kit/main.py") == course.read(course.KIT / "main.py")
