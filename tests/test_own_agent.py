"""--impl, both ways: a sound agent passes core, and each classic mistake fails its own test."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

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
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "-m", "core", *flags]
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONIOENCODING": "utf-8"}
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
        done = dict(zip(MISTAKES, pool.map(with_mistake, MISTAKES), strict=True))
    return done | {"sound": sound.result()}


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
