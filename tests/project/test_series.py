"""What holds the five chapters together. That each runs alone is shown by every other test,
because they all run a copy of one folder."""

import ast
import re
import sys

import pytest
from scripts.share import FOLDERS, OWN, copies_of

from agent_tutor.host.launch import CHAPTERS, EXTRAS, sources
from tests.grader.harness import ROOT


def imports(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_a_chapter_differs_from_the_one_before_in_its_own_files_alone():
    before = {}
    for folder, own in zip(FOLDERS, OWN, strict=True):
        now = {file.stem: file.read_bytes() for file in sources(folder)}
        changed = {name for name in now.keys() | before if now.get(name) != before.get(name)}
        assert changed == set(own.split()), f"{folder.name}: see docs/contributing.md"
        before = now


def test_share_copies_a_file_only_to_chapters_with_the_same_version():
    assert copies_of(FOLDERS[3] / "tools.py") == [FOLDERS[2] / "tools.py"]
    assert copies_of(FOLDERS[3] / "main.py") == []


def test_the_loop_of_ch04_and_of_the_mcp_extra_is_the_loop_of_ch03():
    def loop(file):
        return re.search(r"(?s)def answer.*?\n\n\n", file.read_text("utf-8"))[0]

    ch03, ch04 = CHAPTERS["ch03"], CHAPTERS["ch04"]
    assert loop(ch03 / "main.py") == loop(ch04 / "main.py")
    assert loop(ch03 / "minimal.py") == loop(ch04 / "minimal.py") == loop(EXTRAS["mcp"] / "main.py")


@pytest.mark.parametrize("folder", [*FOLDERS, *EXTRAS.values()], ids=[*CHAPTERS, *EXTRAS])
def test_a_chapter_imports_only_its_own_files_and_two_packages(folder):
    files = [file for file in sources(folder) if not file.name.startswith("test_")]
    used = {name for file in files for name in imports(file)}
    sdk = "anthropic" if folder.name == "anthropic" else "openai"
    assert used - sys.stdlib_module_names - {file.stem for file in files} == {sdk, "dotenv"}


def test_requirements_and_pyproject_agree():
    lines = (ROOT / "requirements.txt").read_text().split()
    assert [re.split("[<>=]", line)[0] for line in lines] == ["openai", "python-dotenv", "pytest"]
    assert all(f'"{line}"' in (ROOT / "pyproject.toml").read_text() for line in lines)
