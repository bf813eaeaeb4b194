"""What the grader tells a reader: every test of the ladder has the same parts, in both languages.

A test's docstring has two paragraphs. The first is printed after `Expected:`. The second is printed
after `Next:`, and says what to do, then `Why:`, then `Look up:` with names from Python.
"""

import ast
import keyword
import pydoc
import re

import pytest

from agent_tutor import language
from tests.grader import ladder
from tests.grader.harness import ROOT, needs_posix
from tests.grader.order import ORDER

NEXT = re.compile(r"(?P<action>[A-Z].{20,}\.) Why: (?P<reason>.{20,}\.) Look up: (?P<names>.+)\.")
HAS_A_SUBJECT = r"expect\.(equal|holds|lacks|starts|at_most)"
FILES = sorted(filter(ladder.is_rung, (ROOT / "tests").rglob("test_*.py")))


def functions_for_readers():
    """Tests and their helpers, except the tests that only our own programs take."""
    for file in FILES:
        source = file.read_text("utf-8")
        if re.search(r"(?m)^pytestmark = .*pytest\.mark\.ours", source):
            continue
        for node in ast.parse(source).body:
            if isinstance(node, ast.FunctionDef):
                marks = [ast.unparse(mark) for mark in node.decorator_list]
                if "pytest.mark.ours" not in marks:
                    yield node


TESTS = [node for node in functions_for_readers() if node.name.startswith("test_")]


def paragraphs(test):
    return [" ".join(part.split()) for part in (ast.get_docstring(test) or "").split("\n\n")]


def names_to_look_up(test):
    return NEXT.fullmatch(paragraphs(test)[1])["names"].split(", ")


def test_the_order_has_each_test_once():
    assert len(TESTS) > 100
    assert sorted(ORDER) == sorted(test.name for test in TESTS)


def test_each_says_what_is_expected_what_to_do_why_and_what_to_look_up(monkeypatch):
    monkeypatch.setenv(language.SETTING, "zh")
    for test in TESTS:
        expected, advice = paragraphs(test)
        assert NEXT.fullmatch(advice), test.name
        assert language._(expected) != expected, test.name
        assert "、".join(names_to_look_up(test)) in language._(advice), test.name


@pytest.mark.scores
@needs_posix  # for os.killpg and termios
def test_every_name_to_look_up_exists():
    names = {name for test in TESTS for name in names_to_look_up(test)}
    assert [name for name in names if not keyword.iskeyword(name) and not pydoc.locate(name)] == []


def checks_for_readers(node):
    """The message of each assert, and the subject of each expect.*, outside `if agent.ours`."""
    if isinstance(node, ast.Assert):
        yield node.msg or node.test
    elif isinstance(node, ast.Call) and re.match(HAS_A_SUBJECT, ast.unparse(node.func)):
        yield node.args[0]
    for child in ast.iter_child_nodes(node):
        if not (isinstance(child, ast.If) and ast.unparse(child.test) == "agent.ours"):
            yield from checks_for_readers(child)


def test_every_check_that_a_reader_can_fail_has_a_translated_sentence():
    translated = r"_\(|expect\.[A-Z]+$|\w+\.format\(|agent\.model\.(objections|problems)"
    checks = [check for node in functions_for_readers() for check in checks_for_readers(node)]
    assert len(checks) > 100
    assert [text for text in map(ast.unparse, checks) if not re.match(translated, text)] == []
