"""`pytest --scores`: the table in docs/your-own-agent.md, from whole runs of the ladder."""

import re
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent_tutor.host.launch import CHAPTERS
from tests.grader.harness import ROOT, needs_posix
from tests.grader.ladder import STAGES
from tests.grader.nested import run_pytest, scores_in
from tests.grader.test_grader import outcomes_in

pytestmark = pytest.mark.scores
COLUMNS = [(chapter, file) for chapter in ["ch03", "ch04"] for file in ["minimal.py", "main.py"]]
# The tests in which a fork is most likely to differ: signals, terminals, encodings and settings.
SAMPLE = "locale or interrupt or dies_with or typed_before or stdin or proxy or env_shadow"


def grade(folder, chapter, file, *flags):
    """Grades a copy of one of our programs. The log is to read when a score is wrong."""
    copy = shutil.copytree(CHAPTERS[chapter], folder / chapter, ignore=shutil.ignore_patterns(".*"))
    impl = ["--chapter", chapter, f"--impl=python {copy / file}", f"--basetemp={folder / 'tmp'}"]
    output = run_pytest(ROOT / "tests", *impl, "-v", *flags, cwd=folder).stdout
    (folder / "run.log").write_text(output, "utf-8")
    return output


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """Each run has one worker. They go side by side, so that a hang leaves no core idle."""
    flags = ["--jobs=1", "--all-variants", "-k", "test_"]  # with -k, every failure is shown
    with ThreadPoolExecutor(len(COLUMNS)) as pool:
        runs = [
            pool.submit(grade, tmp_path_factory.mktemp("-".join(column)), *column, *flags)
            for column in COLUMNS
        ]
    return {column: run.result() for column, run in zip(COLUMNS, runs, strict=True)}


@pytest.mark.parametrize("page", ["your-own-agent.md", "your-own-agent.zh-CN.md"])
def test_the_scores_in_the_docs_are_the_real_ones(outputs, page):
    columns = [scores_in(output) for output in outputs.values()]
    rows = [[f"`{stage}`", *(column.get(stage, "-") for column in columns)] for stage in STAGES]
    table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    is_there = table in (ROOT / "docs" / page).read_text("utf-8")
    assert is_there, f"The table should be:\n{table}"


@pytest.mark.parametrize("name", ["ch03", "ch04"])
def test_main_py_passes_every_stage(outputs, name):
    output = outputs[name, "main.py"]
    assert {verdict for _, verdict in outcomes_in(output)} == {"PASSED"}, output[-5000:]


def test_every_failure_of_minimal_py_is_a_sentence(outputs):
    lines = re.findall(r"(?m)^Got: +(.*)", "".join(outputs.values()))
    assert len(lines) > 50
    assert [line for line in lines if re.match(r"assert|Assertion|The test could not", line)] == []


@pytest.mark.parametrize("file", ["minimal.py", "main.py"])
def test_real_processes_get_the_verdicts_that_forks_get(outputs, tmp_path, file):
    flags = ["--spawn", "--all-variants", "-k", SAMPLE]
    real = dict(outcomes_in(grade(tmp_path, "ch04", file, *flags)))
    forks = dict(outcomes_in(outputs["ch04", file]))
    assert len(real) >= 10 and real == {test: forks[test] for test in real}


@needs_posix
@pytest.mark.parametrize("how", [[], ["--spawn"]], ids=["fork", "spawn"])
def test_an_agent_that_leaves_sigterm_alone_fails_under_nohup_too(outputs, tmp_path, how):
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        flags = ["--all-variants", "-k", "dies_with_the_agent", *how]
        nohup = dict(outcomes_in(grade(tmp_path, "ch04", "minimal.py", *flags)))
    finally:
        signal.signal(signal.SIGHUP, before)
    assert {"SIGTERM" in test: nohup[test] for test in nohup} == {True: "FAILED", False: "PASSED"}
    assert nohup.items() <= dict(outcomes_in(outputs["ch04", "minimal.py"])).items()
