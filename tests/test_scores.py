"""`pytest --scores`: the table in docs/your-own-agent.md, from whole runs of the ladder."""

import os
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent_tutor.launch import CHAPTERS
from tests.harness import ROOT, needs_posix
from tests.ladder import STAGES
from tests.test_own_agent import judge

pytestmark = pytest.mark.scores
COLUMNS = [(chapter, file) for chapter in ["ch03", "ch04"] for file in ["minimal.py", "main.py"]]


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    def climb(column):
        chapter, file = column
        copy = shutil.copytree(
            CHAPTERS[chapter], here / chapter / file, ignore=shutil.ignore_patterns(".*")
        )
        flags = ["--chapter", chapter, f"--impl=python {copy / file}", f"--basetemp={copy}.tmp"]
        command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "-k", "test_", *flags]
        env = os.environ | {"PYTHONIOENCODING": "utf-8", "PYTHONPATH": str(ROOT / "tests/startup")}
        done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, encoding="utf-8")
        copy.with_suffix(".log").write_text(done.stdout, "utf-8")  # to read when a score is wrong
        return done.stdout

    here = tmp_path_factory.mktemp("scores")
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(climb, COLUMNS))


@pytest.mark.parametrize("page", ["your-own-agent.md", "your-own-agent.zh-CN.md"])
def test_the_scores_in_the_docs_are_the_real_ones(outputs, page):
    rows = []
    for stage in STAGES:
        found = [re.search(rf"(?m)^{stage} .* (\d+/\d+)$", output) for output in outputs]
        rows.append(
            " | ".join([f"| `{stage}`", *(each[1] if each else "-" for each in found)]) + " |"
        )
    assert "\n".join(rows) in (ROOT / "docs" / page).read_text("utf-8"), "\n".join(rows)


def test_every_failure_of_minimal_py_is_a_sentence(outputs):
    lines = re.findall(r"(?m)^Got: +(.*)", "".join(outputs))
    assert len(lines) > 50
    assert [
        line for line in lines if re.match(r"assert|AssertionError|requests or output", line)
    ] == []


@needs_posix
@pytest.mark.parametrize("hangup", [signal.SIG_DFL, signal.SIG_IGN], ids=["plain", "nohup"])
def test_an_agent_that_leaves_sigterm_alone_fails_however_the_suite_is_started(hangup, tmp_path):
    copy = shutil.copy(CHAPTERS["ch04"] / "minimal.py", tmp_path)
    flags = ["--chapter=ch04", f"--impl=python {copy}", "-m", "shell", "-k", "dies_with_the_agent"]
    before = signal.signal(signal.SIGHUP, hangup)
    try:
        out = judge(*flags).stdout
    finally:
        signal.signal(signal.SIGHUP, before)
    assert "1 failed, 1 passed" in out and "the command is still running" in out, out
    assert re.search(r"(?m)^FAILED .*SIGTERM", out), out
