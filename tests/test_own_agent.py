"""--impl, both ways: a sound agent passes core, and each classic mistake fails its own test."""

import ast
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from tests import ladder
from tests.harness import ROOT, needs_bash

SOUND = (ROOT / "tests/data/small_agent.py").read_text("utf-8")
SPECS = sorted(ROOT.glob("tests/test_ch0*.py"))
# The test that names the mistake: the right code, the wrong code, and what the reader is told.
MISTAKES = {
    "assistant_message_is_appended": ("messages.append(reply)", "pass", "no assistant message"),
    "carries_the_id": ('call["id"]', '"call_0"', "the call's id is k7Qz3"),
    "every_call": ('in reply["tool_calls"]:', 'in reply["tool_calls"][:1]:', "no result for call"),
    "reasoning": (
        "if value is not None",
        'if value and "reason" not in field',
        "reasoning_content",
    ),
    "step_limit": ("for _ in range(25):", "while True:", "more than 100 requests"),
    "crosses_the_workspace_boundary": ("not file.is_relative_to(", "not bool(", "../secret.txt"),
    "named_model": ("application/json", "text/plain", "Content-Type"),
}


def judge(*flags, cwd=ROOT):
    quick = ["-p", "no:cacheprovider", "--assert=plain"]
    command = [sys.executable, "-m", "pytest", *quick, "-m", "core", *flags]
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONIOENCODING": "utf-8"}
    env["PYTHONPATH"] = str(ROOT / "tests/startup")
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    def with_mistake(name):
        right, wrong, _ = MISTAKES[name]
        assert SOUND.count(right) == 1
        (folder / f"{name}.py").write_text(SOUND.replace(right, wrong), "utf-8")
        return judge(*SPECS, "--chapter=ch03", f"--impl=python {name}.py", "-k", name, cwd=folder)

    folder = tmp_path_factory.mktemp("mistakes")
    with ThreadPoolExecutor(2) as pool:
        sound = pool.submit(
            judge, "--chapter", "ch04", "--impl", "python tests/data/small_agent.py"
        )
        chat = (ROOT / "ch01_chat/minimal.py").read_text("utf-8")
        (folder / "forgets.py").write_text(chat.replace("=messages)", "=messages[-1:])"), "utf-8")
        flags = ["--chapter=ch01", "--impl=python forgets.py", "-k", "second_request"]
        forgetful = pool.submit(judge, *SPECS, *flags, cwd=folder)
        done = dict(zip(MISTAKES, pool.map(with_mistake, MISTAKES), strict=True))
    return done | {"sound": sound.result(), "forgetful": forgetful.result(), "folder": folder}


@needs_bash
def test_an_agent_written_from_the_lessons_passes_core(verdicts):
    done = verdicts["sound"]
    assert done.returncode == 0 and "16 passed" in done.stdout, done.stdout


@pytest.mark.parametrize("name", MISTAKES)
def test_a_classic_mistake_fails_the_test_that_names_it(verdicts, name):
    out = verdicts[name].stdout
    assert verdicts[name].returncode == 1 and "1 failed" in out, out
    report = out[out.index("Expected:") : out.index("short test summary")].splitlines()[:-1]
    assert name.replace("_", " ") in report[0] and MISTAKES[name][2] in "".join(report[1:3])
    assert len(report) <= 5 and report[-1].endswith("/README.md")


def test_the_failure_shown_in_the_docs_is_the_real_one(verdicts):
    page = (ROOT / "docs/your-own-agent.md").read_text("utf-8")
    assert page.split("```text\n")[1].split("```")[0] in verdicts["every_call"].stdout


@pytest.mark.parametrize(
    "flags, cause",
    [(["--impl=python"], "needs --chapter"), (["--chapter=ch03", "--impl=nope"], "no program")],
)
def test_a_wrong_use_is_explained(flags, cause):
    done = judge(*flags)
    assert done.returncode == pytest.ExitCode.USAGE_ERROR and cause in done.stderr


def test_a_run_ends_with_the_scores_and_one_next_step_whose_command_works(verdicts):
    out = verdicts["every_call"].stdout
    [step] = re.findall(r"(?m)^Next: .*", out)
    assert "Answer every call" in step and re.search(r"(?m)^core +Core +0/1$", out)
    rerun = shlex.split(re.search(r"Rerun: python -m pytest (.*)", out)[1])
    assert "1 failed" in judge(*rerun, cwd=verdicts["folder"]).stdout
    assert "Next: all that ran passes" in verdicts["sound"].stdout


def test_a_ch01_program_that_forgets_the_history_fails_core(verdicts):
    assert "should hold 'I am Lin.'" in verdicts["forgetful"].stdout


def rung(name, stage, **idea):
    mark = getattr(pytest.mark, stage)(**idea).mark if stage else pytest.mark.ours.mark
    item = mock.Mock(nodeid=name, originalname=name.partition("[")[0], iter_markers=lambda: [mark])
    item.function.__doc__, item.get_closest_marker = f"Mend {name}.", lambda name: mark
    return item


def test_the_score_counts_ideas_and_the_step_is_the_first_failure():
    items = [rung("a[1]", "core"), rung("a[2]", "core"), rung("b", "no_harm", idea="x")]
    items += [rung("c", "no_harm", idea="x"), rung("d", "no_harm"), rung("e", "shell")]

    def lines(*outcomes):
        ran = dict(zip([item.nodeid for item in items], outcomes, strict=False))
        return [" ".join(line.split()) for line in ladder.summary(items, ran, repr, whole=True)]

    stopped = lines("passed", "passed", "passed", "failed", "failed")
    assert stopped[:3] == ["core Core 1/1", "no_harm Do no harm 0/2", "shell The shell not run"]
    assert stopped[4] == "Next: Mend c." and "zh-CN" in stopped[-1]
    assert lines(*["passed"] * 6)[-1] == "Next: nothing is left to mend. Every stage passes."
    with pytest.raises(pytest.UsageError, match="needs one stage"):
        ladder.stage_of(rung("f", None))


def bare_asserts(node):
    if isinstance(node, ast.Assert) and not node.msg:
        yield node.lineno
    for child in ast.iter_child_nodes(node):
        if not (isinstance(child, ast.If) and ast.unparse(child.test) == "agent.ours"):
            yield from bare_asserts(child)


def test_every_test_that_a_reader_can_fail_says_what_to_mend_and_has_no_bare_assert():
    for file in filter(ladder.is_rung, (ROOT / "tests").rglob("test_*.py")):
        for node in ast.parse(file.read_bytes()).body:
            is_test = isinstance(node, ast.FunctionDef) and node.name.startswith("test_")
            if is_test and "pytest.mark.ours" not in map(ast.unparse, node.decorator_list):
                assert ast.get_docstring(node) and not list(bare_asserts(node)), node.name
