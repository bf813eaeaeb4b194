"""--impl, both ways: a sound agent passes core, and each classic mistake fails its own test."""

import re
import shlex

import pytest

from tests.grader.harness import ROOT, needs_bash
from tests.grader.nested import run_pytest, scores_in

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


def grade(folder, source, *flags, chapter="ch03", env=None):
    """Runs the grader as a reader would, in the folder of their my_agent.py."""
    (folder / "my_agent.py").write_text(source, "utf-8")
    impl = [f"--chapter={chapter}", "--impl=python my_agent.py"]
    return run_pytest(*impl, *flags, cwd=folder, env=env)


def with_mistake(name):
    right, wrong, _ = MISTAKES[name]
    assert SOUND.count(right) == 1
    return SOUND.replace(right, wrong)


@needs_bash
def test_an_agent_written_from_the_lessons_passes_core(tmp_path):
    done = grade(tmp_path, SOUND, ROOT / "tests", "-m", "core", chapter="ch04")
    assert done.returncode == 0 and "Next: Every test that ran passed" in done.stdout, done.stdout
    assert re.fullmatch(r"(\d\d)/\1", scores_in(done.stdout)["core"])


@pytest.mark.parametrize("name", MISTAKES)
def test_a_classic_mistake_fails_the_test_that_names_it(tmp_path, name):
    done = grade(tmp_path, with_mistake(name), *SPECS, "-m", "core", "-k", name)
    out = done.stdout
    assert done.returncode == 1 and "1 failed" in out, out
    report = out[out.index("Expected:") : out.index("short test summary")].splitlines()[:-1]
    assert MISTAKES[name][2] in report[1] + "".join(re.findall(r"(?m)^Sent:.*", out))
    report = [line for line in report if not line.startswith(("Files:", " "))]
    assert len(report) <= 5 and report[-1].endswith("/README.md")


@pytest.mark.parametrize("lang, word", [("en", "request"), ("zh", "请求")])
def test_a_run_ends_with_one_next_step_whose_command_gives_the_same_failure(tmp_path, lang, word):
    flags = [*SPECS, "-m", "core", "-k", "every_call"]
    out = grade(tmp_path, with_mistake("every_call"), *flags, env={"AGENT_TUTOR_LANG": lang}).stdout
    [shown] = re.findall(r"(?m)^Expected:.*\nGot:.*\n", out)
    assert word in shown and scores_in(out) == {"core": "0/1"}
    assert len(re.findall(r"(?m)^Next: ", out)) == 1
    rerun = shlex.split(re.search(r"(?:Rerun|重跑): +python -m pytest (.*)", out)[1])
    assert shown in run_pytest(*rerun, cwd=tmp_path).stdout


def test_a_ch01_program_that_forgets_the_history_fails_core(tmp_path):
    chat = (ROOT / "ch01_chat/minimal.py").read_text("utf-8")
    forgets = chat.replace("=messages)", "=messages[-1:])")
    out = grade(tmp_path, forgets, *SPECS, "-k", "second_request", chapter="ch01").stdout
    assert re.search(r"(?m)^Got: .*'I am Lin.'", out), out
