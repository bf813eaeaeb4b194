"""What holds the chapters and the extras together."""

import ast
import re
import sys

import pytest

from agent_tutor.course import CHAPTERS, EXTRAS, ROOT

PROGRAMS = {name: folder / "main.py" for name, folder in (CHAPTERS | EXTRAS).items()}

# A function is the same as in ch03, or else as in the first program that has it. These programs
# have their own, because the difference is what they teach.
INTENDED = {
    "answer": (
        "ch00 ch01 ch02 anthropic compaction responses "
        "streaming structured subagent support testing"
    ),
    "approve": "support",
    "chat": "ch00 anthropic responses streaming structured",
    "connect": "anthropic responses",
    "execute": "ch04 anthropic mcp responses subagent support",
    "get_order": "testing tool_design",
    "message_of": "ch00 ch01 mcp subagent support",
    "read_file": "ch02",
    "reason_for": "anthropic",
    "refund": "testing",
    "show": "streaming",
}


def functions_in(file):
    source = file.read_text("utf-8")
    nodes = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    lines = source.splitlines()
    return {node.name: lines[node.lineno - 1 : node.end_lineno] for node in nodes}


def imports(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_a_function_of_the_same_name_is_the_same_in_every_program():
    usual, different = {}, {}
    for program in ["ch03", *PROGRAMS]:
        for name, lines in functions_in(PROGRAMS[program]).items():
            if usual.setdefault(name, lines) != lines:
                different.setdefault(name, set()).add(program)
    assert different == {name: set(programs.split()) for name, programs in INTENDED.items()}


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_is_one_program_and_two_lessons(name):
    names = {file.name for file in CHAPTERS[name].glob("[!._]*")}
    assert names == {"main.py", "README.md", "README.zh-CN.md"}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_is_plain_functions_and_has_one_divider(name):
    source = PROGRAMS[name].read_text("utf-8")
    assert source.count("\n# ------") == 1
    clever = ast.Lambda | ast.Yield | ast.GeneratorExp | ast.NamedExpr
    for node in ast.walk(ast.parse(source)):
        assert not isinstance(node, clever) and not getattr(node, "decorator_list", None)


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_imports_only_its_own_files_and_two_packages(name):
    files = [file for file in PROGRAMS[name].parent.glob("[!.]*.py") if "test_" not in file.name]
    used = {module for file in files for module in imports(file)}
    sdk = "anthropic" if name == "anthropic" else "openai"
    assert used - sys.stdlib_module_names - {file.stem for file in files} == {sdk, "dotenv"}


def test_requirements_and_pyproject_agree():
    lines = (ROOT / "requirements.txt").read_text().split()
    assert [re.split("[<>=]", line)[0] for line in lines] == ["openai", "python-dotenv", "pytest"]
    assert all(f'"{line}"' in (ROOT / "pyproject.toml").read_text() for line in lines)
